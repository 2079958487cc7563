import { digest } from "./digest.ts"
import type { Kind } from "./kinds.ts"
import { turnKey } from "./transcript-events.ts"

/** Never made from a session, path or turn number, so that a rescan and a fork both give the same id. */
export const findingId = (kind: Kind, firstCited: Parameters<typeof turnKey>[0], quote = ""): string =>
  digest(`${kind}\n${turnKey(firstCited)}\n${quote}`, 12)
