import { existsSync } from "node:fs"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { Quote } from "../../events/finding-events.ts"
import type { ThreadId } from "../../events/ids.ts"
import type { JudgeEvent } from "../../events/judge-events.ts"
import type { Entry } from "../../events/transcript-events.ts"
import { isIdle } from "../../projections/jobs/due.ts"
import { type JudgeState, readJudgeState } from "../../projections/jobs/judge-state.ts"
import { judgedTurnsProjection } from "../../projections/jobs/judged-turns.ts"
import { progressOf } from "../../projections/jobs/progress.ts"
import { isSetAside, pendingRecords, type UnreadThread, unreadThreads } from "../../projections/jobs/queue.ts"
import type { PassRoute } from "../../projections/jobs/routes.ts"
import { Store } from "../../projections/store/store.ts"
import { type ThreadWindow, windowRead } from "./describe/read-answer.ts"
import { barredEntries, nextStretch } from "./describe/unread-window.ts"
import { withThreadSource } from "./packet/thread-source.ts"
import { nextWindow } from "./packet/window.ts"
import { planTasks } from "./plan.ts"

/** What a pass may send. */
export interface Reach {
  /** `due` leaves a busy session's few new turns, and sessions set aside, for later. `everything` is for a typed command. */
  readonly turns: "due" | "everything"
  readonly route: PassRoute | "exchange"
}

/** A fork has no constraints of its own at first, and takes those that were quoted from the part it copied. */
const standingFor = ({ judge }: JudgeState, thread: ThreadId, before: ReadonlyArray<Entry>): ReadonlyArray<Quote> => {
  const { standing } = progressOf(judge, thread)
  if (standing.length > 0 || before.length === 0) return standing
  const rows = new Set(before.map(({ uuid }) => uuid))
  const inherited = Array.from(judge.threads.values(), (other) => other.standing.filter(({ uuid }) => rows.has(uuid)))
  return inherited.reduce((most, quotes) => (quotes.length > most.length ? quotes : most), standing)
}

const unreadWindow = (state: JudgeState, judged: ReadonlySet<string>, unread: UnreadThread) =>
  withThreadSource(unread.thread, (source): ThreadWindow => {
    const { thread, reading } = unread
    const { floor, from, to, isLast: isLastStretch } = nextStretch(source.entries, judged, unread)
    const entries = source.entries.slice(0, to)
    // What an earlier window carried may come from turns that this pass may not send.
    const isBarred = barredEntries(source.entries, unread)
    const barredRows = new Set(source.entries.flatMap(({ uuid }, index) => (isBarred[index] ? uuid : [])))
    const standing = standingFor(state, thread, entries.slice(floor, from)).filter(({ uuid }) => !barredRows.has(uuid))
    const problems = isBarred.slice(0, from).includes(true) ? [] : progressOf(state.judge, thread).problems
    const window = nextWindow({ ...source, entries }, { thread, floor, from, standing, problems })
    const isLast = window.isLast && isLastStretch
    // Turns can be missing from the log, after damage or an erasure: the end is the end all the same.
    const through = isLast ? (state.catalog.readings.get(thread)?.position.turns ?? 0) : window.through
    return { ...window, isLast, through, reading }
  })

/** With no word or deed of the agent's in it or before it, such as a lone `/clear`, there is nothing to judge. */
const needsModel = ({ earlier, lines }: ThreadWindow): boolean =>
  lines.length > 0 && [...earlier, ...lines].some(({ speaker }) => speaker === "agent" || speaker === "call")

/** Plans again and again within one pass, building each thread's next window only once. */
export const makePlanner = (reach: Reach) => {
  const built = new Map<string, { readonly place: string; readonly window: ThreadWindow; readonly isLong: boolean }>()

  return Effect.gen(function* () {
    const now = yield* Clock.currentTimeMillis
    const state = yield* readJudgeState
    const judged = yield* (yield* Store).read(judgedTurnsProjection)
    const { settings, judge } = state
    const isInReach = ({ thread }: { readonly thread: ThreadId }): boolean =>
      reach.turns === "everything" || !isSetAside(state, thread)
    const isDue = (unread: UnreadThread): boolean =>
      reach.turns === "everything" ||
      built.get(unread.thread)?.isLong === true ||
      unread.isCatchingUp ||
      unread.unread >= settings["judge.dueTurns"] ||
      isIdle(unread, settings, now)

    const windows: Array<ThreadWindow> = []
    /** What needs no model: threads with nothing to judge, and those whose transcript is gone. */
    const settled: Array<JudgeEvent> = []
    for (const unread of unreadThreads(state, now, reach.route).filter(isInReach).filter(isDue)) {
      const { thread, reading } = unread
      const place = `${reading} ${progressOf(judge, thread).through}`
      // What the user has deleted since it was planned is not sent.
      const isThere = existsSync(state.catalog.threads.get(thread)?.path ?? "")
      const known = built.get(thread)
      const isStillNext = isThere && known?.place === place && !known.window.keys.some((key) => judged.has(key))
      const window = isStillNext
        ? known.window
        : yield* Effect.catchTag(unreadWindow(state, judged, unread), "TranscriptUnavailable", Effect.succeed)
      if ("message" in window) {
        const turns = state.catalog.readings.get(thread)?.position.turns ?? 0
        settled.push({ _tag: "TranscriptUnavailable", thread, reading, turns, cause: window.message })
        continue
      }
      // A long session is read to its end, however few turns its last window has.
      built.set(thread, { place, window, isLong: !window.isLast || known?.isLong === true })
      if (needsModel(window)) windows.push(window)
      else settled.push(windowRead(window))
    }
    const failuresOf = (thread: ThreadId): number => {
      const { strikes, setbacks } = progressOf(judge, thread)
      return strikes + setbacks
    }
    return { settled, tasks: planTasks(windows, pendingRecords(state, reach.route).filter(isInReach), failuresOf) }
  })
}
