// Which rows of a session's subagents were written while a part of its conversation took place.
import * as Effect from "effect/Effect"
import type { SubagentRange } from "../../../events/judge-events.ts"
import type { Entry } from "../../../events/transcript-events.ts"
import { isWithheld, type UnreadThread } from "../../../projections/jobs/queue.ts"
import type { Session } from "../../../projections/sessions/sessions.ts"
import { threadEntries } from "../../../projections/sessions/thread-entries.ts"
import { withTimes } from "../packet/subagent-lines.ts"
import type { Queue } from "../queue.ts"

/** A window ends where one more would start, unless they all start together. */
const MOST_SUBAGENTS = 40

const latestIn = (entries: ReadonlyArray<Entry>): number =>
  entries.reduce((latest, { at, sidechain }) => (sidechain ? latest : Math.max(latest, at)), 0)

/** The ranges for the entries `from` up to `to`, and where the window must end if there are too many subagents. */
export const readSubagentRanges = Effect.fnUntraced(function* (
  { state }: Queue,
  session: Session,
  { thread: main, withheld, notBefore }: UnreadThread,
  entries: ReadonlyArray<Entry>,
  { from, to }: { readonly from: number; readonly to: number },
) {
  const { catalog, sessions } = state
  const [after, until] = [latestIn(entries.slice(0, from)), latestIn(entries.slice(0, to))]
  const positionOf = (thread: string) => catalog.readings.get(thread)?.position ?? { firstAt: 0, lastAt: 0 }
  const working = session.threads
    .filter((thread) => catalog.threads.get(thread)?.subagent && !sessions.redundant.has(thread))
    .filter((thread) => positionOf(thread).lastAt > after && positionOf(thread).firstAt <= until)
    .sort((a, b) => positionOf(a).firstAt - positionOf(b).firstAt)

  const isBarred = ({ at }: Entry): boolean => at < notBefore || isWithheld(withheld, at)
  const ranges: Array<SubagentRange> = []
  const inline = entries.some(({ sidechain }) => sidechain) ? [main] : []
  for (const thread of [...inline, ...working.slice(0, MOST_SUBAGENTS)]) {
    const own = withTimes(thread === main ? entries : yield* threadEntries(thread, "current"))
    const end = own.findLastIndex((entry) => entry.at <= until && !isBarred(entry)) + 1
    const start = own.slice(0, end).findLastIndex((entry) => entry.at <= after || isBarred(entry)) + 1
    if (start < end) ranges.push({ thread, from: start, to: end })
  }

  // Those that start together with the first cannot be put off to the next window, but any later one can.
  const opensAt = latestIn(entries.slice(0, from + 1))
  const next = working.slice(MOST_SUBAGENTS).find((thread) => positionOf(thread).firstAt > opensAt)
  const end = next === undefined ? -1 : entries.findIndex(({ at }) => at >= positionOf(next).firstAt)
  return { ranges, to: end > from ? Math.min(end, to) : to }
})
