import { type Entry, isTurn } from "../../events/transcript-events.ts"
import { turnDigest } from "../../events/turn-digest.ts"

/** Indexes into a thread's entries. */
export interface Stretch {
  /** Nothing before it may be sent, even as context. */
  readonly floor: number
  readonly from: number
  readonly to: number
  /** No unjudged turn follows it. */
  readonly isLast: boolean
}

/**
 * The first run of entries that the judge has not read in any file. Judged turns can follow it, since a fork that was
 * read first may have copied only the end of this thread.
 */
export const nextStretch = (entries: ReadonlyArray<Entry>, judged: ReadonlySet<string>, notBefore: number): Stretch => {
  const isJudged = entries.map((entry) => "block" in entry && judged.has(turnDigest(entry)))
  const isOld = ({ at }: Entry): boolean => at < notBefore
  // A fork's old part may serve as context when all of it has been sent already.
  const holdsUnsent = entries.some((entry, index) => "block" in entry && isOld(entry) && !isJudged[index])
  const floor = holdsUnsent ? entries.findLastIndex(isOld) + 1 : 0
  const nextTurn = (start: number, wasJudged: boolean): number => {
    const found = entries.findIndex((entry, index) => index >= start && isTurn(entry) && isJudged[index] === wasJudged)
    return found < 0 ? entries.length : found
  }

  const first = nextTurn(floor, false)
  if (first === entries.length) return { floor, from: first, to: first, isLast: true }
  const to = nextTurn(first, true)
  const from = Math.max(floor, isJudged.lastIndexOf(true, first) + 1)
  return { floor, from, to, isLast: nextTurn(to, false) === entries.length }
}
