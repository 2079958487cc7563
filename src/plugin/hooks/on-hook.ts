import { realpathSync, statSync } from "node:fs"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { ControlEvent, HookName, Job } from "../../events/control-events.ts"
import { EventLog, newId } from "../../events/log/event-log.ts"
import { isHistoryStale, mayLaunch } from "../../pipeline/supervise/decide.ts"
import { takeOver } from "../../pipeline/supervise/take-over.ts"
import { threadId } from "../../pipeline/transcripts/discover.ts"
import { type Briefing, readBriefing } from "../../projections/briefing.ts"
import { isJudgeDue } from "../../projections/judge/due.ts"
import { settingsOf } from "../../projections/settings.ts"
import { type Status, statusProjection } from "../../projections/status.ts"
import { Store } from "../../projections/store.ts"
import { loadSnapshot } from "../../projections/view.ts"
import { judgeNotice } from "../text/notice.ts"
import { Launcher } from "./launcher.ts"
import { REBUILDING, summaryOf } from "./summary.ts"

/** A hook reads no more of the log than this, so it costs the same however long the history. */
const MAX_TAIL_BYTES = 1_000_000

export interface HookCall {
  readonly hook: HookName
  readonly transcript?: string | undefined
  /** Whether a person will see what the hook says: not in `claude -p`, nor after a compaction. */
  readonly isSeen: boolean
  readonly wantsSummary: boolean
  readonly presetOverride?: string | undefined
}

const isWithinReach = Effect.gen(function* () {
  const log = yield* EventLog
  const start = yield* log.start
  const behind = (yield* loadSnapshot(log, statusProjection, start))?.behind ?? (yield* log.bytesAfter(start))
  return (behind ?? 0) <= MAX_TAIL_BYTES
})

const hasGrown = (transcript: string | undefined, briefing: Briefing): Effect.Effect<boolean> =>
  Effect.try(() => {
    if (transcript === undefined) return false
    const thread = threadId(realpathSync.native(transcript))
    return briefing.transcripts.find((read) => read.thread === thread)?.size !== statSync(transcript).size
  }).pipe(Effect.orElseSucceed(() => false))

/** Of any number of hooks at once, the one whose launch wins in the job's stream starts the worker. */
const launch = Effect.fnUntraced(function* (job: Job, isDue: (status: Status, now: number) => boolean) {
  const pass = newId()
  const { outcome } = yield* takeOver(job, (status, now) =>
    mayLaunch(status.jobs[job], now) && isDue(status, now) ? { _tag: "PassLaunched", job, pass } : undefined,
  )
  return { pass: outcome === "taken" ? pass : undefined, isNewer: outcome === "newer_release" }
})

const supervise = Effect.fnUntraced(function* (call: HookCall) {
  const { hook, transcript } = call
  const store = yield* Store
  const { state: status, cursor } = yield* store.viewed(statusProjection)
  const briefing = yield* readBriefing(store.home, cursor)
  const settings = settingsOf(status)

  const showsNotice = call.wantsSummary && call.isSeen && settings["judge.enabled"] && !status.noticeShown
  const notice: ReadonlyArray<ControlEvent> = showsNotice ? [{ _tag: "NoticeShown" }] : []
  yield* store.commit({ stream: "hooks", events: [{ _tag: "HookRan", hook }, ...notice] })

  const isBehind = !briefing || (hook === "Stop" && (yield* hasGrown(transcript, briefing)))
  const history = yield* launch("history", ({ jobs }, now) => isBehind || isHistoryStale(jobs.history, now))
  // A worker that Stop starts for the history goes on to the judge, with the new turns counted.
  const judge =
    hook === "Stop"
      ? yield* launch(
          "judge",
          (current, now) => !history.pass && !!briefing && isJudgeDue(current, briefing.backlog, now),
        )
      : undefined
  if (history.pass || judge?.pass)
    yield* (yield* Launcher)({ hook, transcript, history: history.pass, judge: judge?.pass })
  yield* store.saveSnapshots

  if (!call.wantsSummary) return []
  return [
    ...summaryOf(status, briefing, yield* Clock.currentTimeMillis, call.presetOverride),
    ...(history.isNewer
      ? ["vibesenpai: a newer release has used this store, so this one reads nothing. Upgrade the plugin."]
      : []),
    ...(showsNotice ? [judgeNotice(settings, "/vibesenpai:judge off")] : []),
  ]
})

const leaveItToWorker = Effect.fnUntraced(function* ({ hook, transcript, wantsSummary }: HookCall) {
  yield* (yield* Launcher)({ hook, transcript })
  return wantsSummary ? [REBUILDING] : []
})

/** Starts what is due and gives the lines to show the user. It never waits for analysis, and never fails. */
export const onHook = (call: HookCall): Effect.Effect<ReadonlyArray<string>, never, Store | EventLog> =>
  Effect.flatMap(isWithinReach, (isNear) => (isNear ? supervise(call) : leaveItToWorker(call))).pipe(
    Effect.catchTags({
      LogMoved: () => leaveItToWorker(call),
      StoreFailed: ({ message }) => Effect.succeed(call.wantsSummary ? [`vibesenpai: ${message}`] : []),
    }),
  )
