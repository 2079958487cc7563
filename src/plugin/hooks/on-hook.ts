import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { type ControlEvent, type Job, NOTICE_SHOWN } from "../../events/control-events.ts"
import { EventLog, newId } from "../../events/log/event-log.ts"
import { attempt, realPath, stat } from "../../events/platform/files.ts"
import { threadId } from "../../pipeline/claude-code/transcripts/discover.ts"
import { isHistoryStale, mayLaunch } from "../../pipeline/supervise/decide.ts"
import { takeOver } from "../../pipeline/supervise/take-over.ts"
import { isJudgeDue } from "../../projections/jobs/due.ts"
import { type HookSummary, savedHookSummary } from "../../projections/queries/hook-summary.ts"
import { settingsOf } from "../../projections/status/settings.ts"
import { type Status, statusProjection } from "../../projections/status/status.ts"
import { isSnapshotDamaged } from "../../projections/store/snapshots.ts"
import { Store } from "../../projections/store/store.ts"
import { loadSnapshot } from "../../projections/store/view.ts"
import { judgeNotice } from "../views/notice.ts"
import { oneLine } from "../views/plain.ts"
import type { HookCall } from "./hook-call.ts"
import { eventsOfRun } from "./hook-call.ts"
import { Launcher } from "./launcher.ts"
import { REBUILDING, summaryOf } from "./summary.ts"

/** A hook reads no more of the log than this, so it costs the same however long the history. */
const MAX_TAIL_BYTES = 1_000_000

const NEWER_RELEASE = "vibesenpai: a newer release has used this store, so this one reads nothing. Upgrade the plugin."

const lookAtStatus = Effect.gen(function* () {
  const log = yield* EventLog
  const start = yield* log.start
  const snapshot = yield* loadSnapshot(log, statusProjection, start)
  const isDamaged = !snapshot && (yield* isSnapshotDamaged(log.home, statusProjection))
  const behind = snapshot?.behind ?? (yield* log.bytesAfter(start)) ?? 0
  return { isNear: behind <= MAX_TAIL_BYTES, isDamaged }
})

const hasGrown = (transcript: string | undefined, { transcripts }: HookSummary): boolean =>
  attempt(() => {
    if (transcript === undefined) return false
    const thread = threadId(realPath(transcript))
    return transcripts.find((read) => read.thread === thread)?.size !== stat(transcript)?.size
  }) ?? false

/** Of any number of hooks at once, the one whose launch wins in the job's stream starts the worker. */
const launch = Effect.fnUntraced(function* (job: Job, isDue: (status: Status, now: number) => boolean) {
  const pass = newId()
  const { outcome } = yield* takeOver(job, (status, now) =>
    mayLaunch(status.jobs[job], now) && isDue(status, now) ? { _tag: "PassLaunched", job, pass } : undefined,
  )
  return { pass: outcome === "taken" ? pass : undefined, isNewer: outcome === "newer_release" }
})

/** What was said is logged last, and only if a person sees it: the judge's spending waits on that. */
const greet = Effect.fnUntraced(function* (call: HookCall, saved: HookSummary | undefined) {
  const store = yield* Store
  const status = yield* store.read(statusProjection)
  const settings = settingsOf(status)
  const { lines, said } = summaryOf(status, saved, yield* Clock.currentTimeMillis, call.presetOverride)
  if (!call.isSeen) return lines
  const showsNotice = settings["judge.enabled"] && !status.noticeShown
  const events: ReadonlyArray<ControlEvent> = showsNotice ? [NOTICE_SHOWN, ...said] : said
  if (events.length > 0) yield* store.commit({ stream: "hooks", events })
  return showsNotice ? [...lines, judgeNotice(settings, "/vibesenpai:judge off")] : lines
})

const supervise = Effect.fnUntraced(function* (call: HookCall) {
  const { hook, transcript } = call
  const store = yield* Store
  yield* store.commit({ stream: "hooks", events: eventsOfRun(call) })
  const { state: seen, cursor } = yield* store.viewed(statusProjection)
  const saved = savedHookSummary(store.home, cursor)

  const isBehind = !saved || (hook === "Stop" && hasGrown(transcript, saved))
  // A pass that has finished since that look has made it out of date.
  const history = yield* launch(
    "history",
    ({ jobs }, now) =>
      (isBehind && jobs.history.finishedAt === seen.jobs.history.finishedAt) || isHistoryStale(jobs.history, now),
  )
  // A worker that Stop starts for the history goes on to the judge, with the new turns counted.
  const judge =
    hook === "Stop"
      ? yield* launch(
          "judge",
          (current, now) => !history.pass && !!saved?.sessions && isJudgeDue(current, saved.backlog, now),
        )
      : undefined
  if (history.pass || judge?.pass)
    yield* (yield* Launcher)({ hook, transcript, history: history.pass, judge: judge?.pass })

  const lines = !call.wantsSummary ? [] : history.isNewer ? [NEWER_RELEASE] : yield* greet(call, saved)
  yield* store.saveSnapshots
  return lines
})

const leaveItToWorker = Effect.fnUntraced(function* (call: HookCall) {
  const { hook, transcript, snag, routeSeen, wantsSummary } = call
  yield* (yield* Launcher)({ hook, transcript, snag, routeSeen })
  return wantsSummary ? [REBUILDING] : []
})

/** Starts what is due and gives the lines to show the user. It never waits for analysis, and never fails. */
export const onHook = (call: HookCall): Effect.Effect<ReadonlyArray<string>, never, Store | EventLog> =>
  Effect.flatMap(lookAtStatus, ({ isNear, isDamaged }) =>
    (isNear ? supervise : leaveItToWorker)(isDamaged ? { ...call, snag: "damaged_snapshot" } : call),
  ).pipe(
    Effect.catchTags({
      LogMoved: () => leaveItToWorker(call),
      StoreFailed: ({ message }) => Effect.succeed(call.wantsSummary ? [oneLine(`vibesenpai: ${message}`)] : []),
    }),
  )
