import { turnDigest } from "../../../events/ids.ts"
import { type Entry, isTurn } from "../../../events/transcript-events.ts"
import { isWithheld, type UnreadThread } from "../../../projections/jobs/queue.ts"

/** Indexes into a thread's entries. */
export interface UnreadRange {
  /** Nothing before it may be sent, even as context. */
  readonly floor: number
  readonly from: number
  readonly to: number
  /** No unjudged turn follows it. */
  readonly isLast: boolean
}

/** For each entry, whether it may not be sent. One with no time of its own goes with the entry before it. */
export const barredEntries = (entries: ReadonlyArray<Entry>, { withheld }: UnreadThread): ReadonlyArray<boolean> => {
  let at = 0
  return entries.map((entry) => {
    at = entry.at || at
    return isWithheld(withheld, at)
  })
}

/**
 * The first run of entries that may be sent and that the judge has not read in any file. Judged turns can follow it,
 * since a fork that was read first may have copied only the end of this thread.
 */
export const unreadRange = (
  entries: ReadonlyArray<Entry>,
  judged: ReadonlySet<string>,
  unread: UnreadThread,
): UnreadRange => {
  const isJudged = entries.map((entry) => "block" in entry && judged.has(turnDigest(entry)))
  const isBarred = barredEntries(entries, unread)
  const isOld = ({ at }: Entry): boolean => at < unread.notBefore
  // A fork's old part may serve as context when all of it has been sent already.
  const holdsUnsent = entries.some((entry, index) => "block" in entry && isOld(entry) && !isJudged[index])
  const start = holdsUnsent ? entries.findLastIndex(isOld) + 1 : 0
  const find = (from: number, matches: (entry: Entry, index: number) => boolean | undefined): number => {
    const found = entries.findIndex((entry, index) => index >= from && matches(entry, index))
    return found < 0 ? entries.length : found
  }
  const nextOpenTurn = (from: number): number =>
    find(from, (entry, index) => isTurn(entry) && !isJudged[index] && !isBarred[index])

  const first = nextOpenTurn(start)
  const floor = Math.max(start, isBarred.lastIndexOf(true, first) + 1)
  if (first === entries.length) return { floor, from: first, to: first, isLast: true }
  const to = find(first, (entry, index) => isBarred[index] || (isTurn(entry) && isJudged[index]))
  const from = Math.max(floor, isJudged.lastIndexOf(true, first) + 1)
  return { floor, from, to, isLast: nextOpenTurn(to) === entries.length }
}
