import * as Effect from "effect/Effect"
import type { Quote } from "../../../events/finding-events.ts"
import { type ThreadId, turnDigest } from "../../../events/ids.ts"
import { exists } from "../../../events/platform/files.ts"
import { type Entry, isTurn } from "../../../events/transcript-events.ts"
import { type JudgeProgress, progressOf } from "../../../projections/jobs/progress.ts"
import { isWithheld, type UnreadThread } from "../../../projections/jobs/queue.ts"
import { type ThreadSource, withThreadSource } from "../packet/thread-source.ts"
import { buildWindow, nextWindow } from "../packet/window.ts"
import type { Queue } from "../queue.ts"
import type { Waiting } from "../stage.ts"
import { type ThreadWindow, windowRead } from "./read-answer.ts"

/** Enough for the default catch-up, in some tens of megabytes. */
const TEXTS_HELD = 200

/** Indexes into a thread's entries. */
interface UnreadRange {
  /** Nothing before it may be sent, even as context. */
  readonly floor: number
  readonly from: number
  readonly to: number
  /** No unjudged turn follows it. */
  readonly isLast: boolean
}

/** For each entry, whether it may not be sent. One with no time of its own goes with the entry before it. */
const barredEntries = (entries: ReadonlyArray<Entry>, { withheld }: UnreadThread): ReadonlyArray<boolean> => {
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
const unreadRange = (entries: ReadonlyArray<Entry>, judged: ReadonlySet<string>, unread: UnreadThread): UnreadRange => {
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

/** A fork has no constraints of its own at first, and takes those that were quoted from the part it copied. */
const standingFor = (judge: JudgeProgress, thread: ThreadId, before: ReadonlyArray<Entry>): ReadonlyArray<Quote> => {
  let { standing } = progressOf(judge, thread)
  if (standing.length > 0 || before.length === 0) return standing
  const rows = new Set(before.map(({ uuid }) => uuid))
  for (const other of judge.threads.values()) {
    if (other.standing.length <= standing.length) continue
    const inherited = other.standing.filter(({ uuid }) => rows.has(uuid))
    if (inherited.length > standing.length) standing = inherited
  }
  return standing
}

const unreadWindow = ({ state, judged }: Queue, unread: UnreadThread, source: ThreadSource) => {
  const { thread, reading, turns } = unread
  const range = unreadRange(source.entries, judged, unread)
  const { floor, from, to } = range
  const entries = source.entries.slice(0, to)
  // What an earlier window carried may come from turns that this pass may not send.
  const isBarred = barredEntries(source.entries, unread)
  const barredRows = new Set(source.entries.flatMap(({ uuid }, index) => (isBarred[index] ? uuid : [])))
  const standing = standingFor(state.judge, thread, entries.slice(floor, from)).filter(
    ({ uuid }) => !barredRows.has(uuid),
  )
  const problems = isBarred.slice(0, from).includes(true) ? [] : progressOf(state.judge, thread).problems
  const window = nextWindow({ ...source, entries }, { thread, floor, from, standing, problems })
  const isLast = window.isLast && range.isLast
  // Turns can be missing from the log, after damage or an erasure: the end is the end all the same.
  return { window: { ...window, isLast, through: isLast ? turns : window.through, reading }, range }
}

/** With no word or deed of the agent's in it or before it, such as a lone `/clear`, there is nothing to judge. */
const needsModel = ({ earlier, lines }: ThreadWindow): boolean =>
  lines.length > 0 && [...earlier, ...lines].some(({ speaker }) => speaker === "agent" || speaker === "call")

/** A window's place and size, without its text. */
export interface PlannedWindow extends Omit<ThreadWindow, "earlier" | "lines"> {
  /** How far the thread had been read, and what was withheld, when the window was planned. */
  readonly plannedFrom: string
  readonly load: Waiting<ThreadWindow>["load"]
}

/** What a pass remembers of each thread's next window. */
export interface Planned {
  readonly windows: Map<ThreadId, PlannedWindow>
  /** Only of the windows planned last. Any other is read from its transcript again when it is sent. */
  readonly texts: Map<PlannedWindow, ThreadWindow>
}

const remember = (planned: Planned, whole: ThreadWindow, { to }: UnreadRange, plannedFrom: string): PlannedWindow => {
  const { earlier, lines, ...outline } = whole
  const { thread } = outline.recipe
  const window: PlannedWindow = {
    ...outline,
    plannedFrom,
    load: Effect.suspend(() => {
      const held = planned.texts.get(window)
      if (held) return Effect.succeed(held)
      return withThreadSource(thread, (source): ThreadWindow => {
        const rebuilt = buildWindow({ ...source, entries: source.entries.slice(0, to) }, outline.recipe)
        // A scan may have read the file again since, and then the recipe would point at other turns.
        if (rebuilt.keys.join() !== outline.keys.join()) throw new Error("its transcript was read again")
        return { ...rebuilt, ...outline }
      }).pipe(Effect.tapError(() => Effect.sync(() => planned.windows.delete(thread))))
    }),
  }
  planned.windows.set(thread, window)
  planned.texts.set(window, whole)
  const [oldest = window] = planned.texts.keys()
  if (planned.texts.size > TEXTS_HELD) planned.texts.delete(oldest)
  return window
}

/**
 * A thread's next window, which `planned` keeps so that a pass measures each only once. If it needs no model, or its
 * transcript is gone, that is settled and there is none.
 */
export const planWindow = Effect.fnUntraced(function* (queue: Queue, unread: UnreadThread, planned: Planned) {
  const { thread, reading, turns, notBefore, withheld } = unread
  const { catalog, judge } = queue.state
  const plannedFrom = JSON.stringify([reading, progressOf(judge, thread).through, notBefore, withheld])
  const known = planned.windows.get(thread)
  const isStillNext = known?.plannedFrom === plannedFrom && !known.keys.some((key) => queue.judged.has(key))
  if (isStillNext && exists(catalog.threads.get(thread)?.path ?? "")) return known

  const next = yield* withThreadSource(thread, (source) => unreadWindow(queue, unread, source)).pipe(
    Effect.catchTag("TranscriptUnavailable", Effect.succeed),
  )
  if ("message" in next) {
    queue.settled.push({ _tag: "TranscriptUnavailable", thread, reading, turns, cause: next.message })
    return undefined
  }
  if (!next.window.isLast) queue.readToEnd(thread)
  if (!needsModel(next.window)) {
    queue.settled.push(windowRead(next.window))
    return undefined
  }
  return remember(planned, next.window, next.range, plannedFrom)
})
