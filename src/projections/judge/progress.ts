import * as Schema from "effect/Schema"
import { ControlEvent } from "../../events/control-events.ts"
import { Quote } from "../../events/finding-events.ts"
import { FailureCause, JudgeEvent, type RecordDescribed } from "../../events/judge-events.ts"
import { selectEvents } from "../../events/select-events.ts"
import { byThread } from "../catalog.ts"
import type { Projection } from "../projection.ts"

const PROBLEMS_CARRIED = 6

/** These can be a session's own fault, so they count against it. The rest would fail any request. */
const BLAMED_ON_SESSION: ReadonlyArray<FailureCause> = [
  "timeout",
  "refusal",
  "cut_off",
  "malformed",
  "rejected",
  "unredacted",
]
export const isBlamedOnSession = (cause: FailureCause): boolean => BLAMED_ON_SESSION.includes(cause)

const ThreadProgress = Schema.Struct({
  thread: Schema.String,
  reading: Schema.Int,
  through: Schema.Int,
  reachedEnd: Schema.Boolean,
  /** When a model first read any of it. */
  judgedAt: Schema.NullOr(Schema.Int),
  standing: Schema.Array(Quote),
  problems: Schema.Array(Schema.String),
  /** Failed requests since one about this thread last succeeded. */
  strikes: Schema.Int,
  failure: Schema.NullOr(Schema.Struct({ cause: FailureCause, detail: Schema.String })),
  unavailable: Schema.NullOr(JudgeEvent.cases.TranscriptUnavailable),
})
export type ThreadProgress = typeof ThreadProgress.Type

const CatchUp = Schema.NullOr(Schema.Struct({ frozenAt: Schema.Int, members: Schema.Array(Schema.String) }))

/** How far the judge has read each thread, and the records that still await their second stage. */
export interface JudgeProgress {
  catchUp: typeof CatchUp.Type
  readonly threads: Map<string, ThreadProgress>
  readonly pending: Map<string, RecordDescribed>
}

const unblamed = { strikes: 0, failure: null }

export const progressOf = (progress: JudgeProgress, thread: string): ThreadProgress =>
  progress.threads.get(thread) ?? {
    ...{ thread, reading: 0, through: 0, reachedEnd: false, judgedAt: null },
    ...{ standing: [], problems: [], unavailable: null, ...unblamed },
  }

const evolve = (progress: JudgeProgress, event: JudgeEvent, at: number): void => {
  const update = (thread: string, change: (before: ThreadProgress) => Partial<ThreadProgress>): void => {
    const before = progressOf(progress, thread)
    progress.threads.set(thread, { ...before, ...change(before) })
  }
  switch (event._tag) {
    case "CatchUpFrozen":
      progress.catchUp ??= { frozenAt: at, members: event.members }
      break
    case "RequestFailed":
      for (const thread of isBlamedOnSession(event.cause) ? event.threads : []) {
        update(thread, ({ strikes }) => ({
          strikes: strikes + 1,
          failure: { cause: event.cause, detail: event.detail },
        }))
      }
      break
    case "WindowRead":
      update(event.thread, ({ reachedEnd, judgedAt }) => ({
        ...{ reading: event.reading, through: event.through, unavailable: null, ...unblamed },
        reachedEnd: reachedEnd || event.isLast,
        judgedAt: judgedAt ?? at,
      }))
      break
    case "ConstraintsCarried":
      update(event.thread, () => ({ standing: event.standing }))
      break
    case "RecordDescribed":
      progress.pending.set(event.record, event)
      update(event.thread, ({ problems }) => ({
        problems: [...new Set([...problems, event.summary])].slice(-PROBLEMS_CARRIED),
      }))
      break
    case "RecordAccepted":
    case "RecordRejected":
      if (progress.pending.delete(event.record)) update(event.thread, () => unblamed)
      break
    case "TranscriptUnavailable":
      update(event.thread, () => ({ unavailable: event }))
      break
    case "RequestPrepared":
    case "ModelAnswered":
      break
  }
}

export const judgeEvents = selectEvents(JudgeEvent)

const isSnapshot = Schema.is(
  Schema.Struct({
    catchUp: CatchUp,
    threads: Schema.Array(ThreadProgress),
    pending: Schema.Array(JudgeEvent.cases.RecordDescribed),
  }),
)

export const judgeProgressProjection: Projection<JudgeProgress> = {
  name: "judge",
  version: 1,
  empty: () => ({ catchUp: null, threads: new Map(), pending: new Map() }),
  fold: (progress, commit) => {
    // The history stream is most of the log, and holds nothing of the judge's.
    if (commit.stream === "history") return progress
    for (const event of judgeEvents(commit.events())) evolve(progress, event, commit.at)
    const isResumed = commit.events().some((event) => ControlEvent.guards.JobResumed(event) && event.job === "judge")
    for (const [thread, before] of isResumed ? progress.threads : [])
      progress.threads.set(thread, { ...before, ...unblamed })
    return progress
  },
  toSnapshot: ({ catchUp, threads, pending }) => ({
    catchUp,
    threads: [...threads.values()],
    pending: [...pending.values()],
  }),
  fromSnapshot: (json) =>
    isSnapshot(json)
      ? {
          catchUp: json.catchUp,
          threads: byThread(json.threads),
          pending: new Map(json.pending.map((record) => [record.record, record])),
        }
      : undefined,
}
