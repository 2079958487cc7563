import { digest } from "./digest.ts"
import { turnKey } from "./transcript-events.ts"

/** A turn's key in short. Logs hold these, so it never changes. */
export const turnDigest = (turn: Parameters<typeof turnKey>[0]): string => digest(turnKey(turn), 12)
