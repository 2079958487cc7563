// A minor finding is true, and too small to deserve attention by itself. It is kept and listed, but decides nothing.
import type { SessionId } from "../../events/ids.ts"
import { isRepeat, occurrencesOf } from "./repeat.ts"

interface Marked {
  readonly minor?: true | undefined
}

export const matters = ({ minor }: Marked): boolean => !minor

export const countMinor = (findings: ReadonlyArray<Marked>): number => findings.filter(({ minor }) => minor).length

/** For a stable sort, which leaves each half in the order that it had. */
export const minorLast = (a: Marked, b: Marked): number => Number(matters(b)) - Number(matters(a))

const SESSIONS_FOR_A_PATTERN = 3

/** More than a slip or two: what matters has repeated, or it was seen in three sessions, however small. */
export const isPattern = (findings: ReadonlyArray<Marked & { readonly sessionId: SessionId }>): boolean =>
  isRepeat(occurrencesOf(findings.filter(matters))) || occurrencesOf(findings).sessions >= SESSIONS_FOR_A_PATTERN
