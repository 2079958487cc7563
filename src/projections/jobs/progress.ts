import * as Schema from "effect/Schema"
import { ControlEvent } from "../../events/control-events.ts"
import { Quote } from "../../events/finding-events.ts"
import { ThreadId } from "../../events/ids.ts"
import { FailureCause, Gate, JudgeEvent, LastingRule, type RecordDescribed } from "../../events/judge-events.ts"
import { selectEvents } from "../../events/select-events.ts"
import type { Projection } from "../projection.ts"
import { byThread } from "../sessions/catalog.ts"
import { isOfUnknownReach } from "./causes.ts"
import { Shortfall } from "./due.ts"

/** Enough for a session of days. Each is cut to a line when it is sent. */
const PROBLEMS_CARRIED = 40
const LASTING_KEPT = 20

const ThreadProgress = Schema.Struct({
  thread: ThreadId,
  reading: Schema.Int,
  through: Schema.Int,
  reachedEnd: Schema.Boolean,
  /** When a model first read any of it. */
  judgedAt: Schema.NullOr(Schema.Int),
  standing: Schema.Array(Quote),
  lasting: Schema.Array(Schema.Struct({ ...LastingRule.fields, namedAt: Schema.Int })),
  problems: Schema.Array(Schema.String),
  /** The pass that last read some of it. */
  readIn: Schema.String,
  /** Since its last success: 1 once a shared request has failed, then one more for each that failed alone. */
  strikes: Schema.Int,
  /** Since its last success: requests that met an error which may be the API's, the account's or the session's. */
  setbacks: Schema.Int,
  failure: Schema.NullOr(Schema.Struct({ cause: FailureCause, detail: Schema.String })),
  unavailable: Schema.NullOr(JudgeEvent.cases.TranscriptUnavailable),
})
export type ThreadProgress = typeof ThreadProgress.Type

const CatchUp = Schema.NullOr(Schema.Struct({ since: Schema.Int, members: Schema.Array(ThreadId) }))

/** How far the judge has read each thread, and the records that still await their second stage. */
export interface JudgeProgress {
  catchUp: typeof CatchUp.Type
  shortfall: Shortfall | undefined
  /** The latest to be claimed. */
  pass: string
  /** The latest pass to ask for a reading of rules. */
  rulesAskedIn: string | undefined
  readonly threads: Map<string, ThreadProgress>
  readonly pending: Map<string, RecordDescribed>
  /** How many records each gate has rejected. */
  readonly rejected: Map<Gate, number>
}

const unblamed = { strikes: 0, setbacks: 0, failure: null }

export const progressOf = (progress: JudgeProgress, thread: ThreadId): ThreadProgress =>
  progress.threads.get(thread) ?? {
    thread,
    reading: 0,
    through: 0,
    reachedEnd: false,
    judgedAt: null,
    standing: [],
    lasting: [],
    readIn: "",
    problems: [],
    unavailable: null,
    ...unblamed,
  }

/** Whether the judge has read any of a session. */
export const wasJudged = (
  progress: JudgeProgress,
  { threads }: { readonly threads: ReadonlyArray<ThreadId> },
): boolean => threads.some((thread) => progress.threads.get(thread)?.judgedAt != null)

const evolve = (progress: JudgeProgress, event: JudgeEvent, at: number): void => {
  const update = (thread: ThreadId, change: (before: ThreadProgress) => Partial<ThreadProgress>): void => {
    const before = progressOf(progress, thread)
    progress.threads.set(thread, { ...before, ...change(before) })
  }
  switch (event._tag) {
    case "CatchUpFrozen":
      progress.catchUp ??= { since: event.since ?? at, members: event.members }
      break
    case "BudgetReached":
      progress.shortfall = { day: event.day, tokens: event.tokens }
      break
    case "RequestFailed": {
      if (event.stage !== undefined) break
      const subjects = event.subjects ?? event.threads
      const wasAlone = subjects.length === 1 && !event.erasedInPart
      for (const thread of subjects) {
        update(thread, ({ strikes, setbacks }) => ({
          strikes: event.strike ? Math.max(strikes, 1) + (wasAlone ? 1 : 0) : strikes,
          setbacks: setbacks + (!event.strike && isOfUnknownReach(event.cause) ? 1 : 0),
          failure: { cause: event.cause, detail: event.detail },
        }))
      }
      break
    }
    case "WindowRead":
      update(event.thread, ({ reachedEnd, judgedAt }) => ({
        reading: event.reading,
        through: event.through,
        readIn: progress.pass,
        unavailable: null,
        ...unblamed,
        reachedEnd: reachedEnd || event.isLast,
        judgedAt: judgedAt ?? at,
      }))
      break
    case "ConstraintsCarried":
      update(event.thread, ({ lasting }) => ({
        standing: event.standing,
        lasting: [...lasting, ...(event.lasting ?? []).map((rule) => ({ ...rule, namedAt: at }))].slice(-LASTING_KEPT),
      }))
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
      if (event._tag === "RecordRejected")
        progress.rejected.set(event.gate, (progress.rejected.get(event.gate) ?? 0) + 1)
      break
    case "TranscriptUnavailable":
      update(event.thread, () => ({ unavailable: event }))
      break
    case "RequestPrepared":
      if (event.recipe.stage === "compile") progress.rulesAskedIn = progress.pass
      break
    case "ModelAnswered":
    case "FindingsGrouped":
      break
  }
}

const HOW_THE_MODEL_IS_ASKED = ["judge.model", "judge.transport", "judge.timeoutSeconds"]

/** After these, whatever could not be read deserves another try. */
export const isFreshStart = (event: unknown): boolean =>
  (ControlEvent.guards.JobResumed(event) && event.job === "judge") ||
  (ControlEvent.guards.SettingChanged(event) && HOW_THE_MODEL_IS_ASKED.includes(event.key))

export const judgeEvents = selectEvents(JudgeEvent)

const isSnapshot = Schema.is(
  Schema.Struct({
    catchUp: CatchUp,
    shortfall: Schema.optional(Shortfall),
    pass: Schema.String,
    rulesAskedIn: Schema.optional(Schema.String),
    threads: Schema.Array(ThreadProgress),
    pending: Schema.Array(JudgeEvent.cases.RecordDescribed),
    rejected: Schema.Array(Schema.Tuple([Gate, Schema.Int])),
  }),
)

export const judgeProgressProjection: Projection<JudgeProgress> = {
  name: "judge",
  version: 6,
  empty: () => ({
    catchUp: null,
    shortfall: undefined,
    pass: "",
    rulesAskedIn: undefined,
    threads: new Map(),
    pending: new Map(),
    rejected: new Map(),
  }),
  fold: (progress, commit) => {
    // The history stream is most of the log, and holds nothing of the judge's.
    if (commit.stream === "history") return progress
    for (const event of commit.events()) if (ControlEvent.guards.PassClaimed(event)) progress.pass = event.pass
    for (const event of judgeEvents(commit.events())) evolve(progress, event, commit.at)
    if (!commit.events().some(isFreshStart)) return progress
    for (const [thread, before] of progress.threads)
      progress.threads.set(thread, { ...before, ...unblamed, unavailable: null })
    progress.shortfall = undefined
    return progress
  },
  toSnapshot: ({ catchUp, shortfall, pass, rulesAskedIn, threads, pending, rejected }) => ({
    catchUp,
    shortfall,
    pass,
    rulesAskedIn,
    threads: [...threads.values()],
    pending: [...pending.values()],
    rejected: [...rejected],
  }),
  fromSnapshot: (json) =>
    isSnapshot(json)
      ? {
          catchUp: json.catchUp,
          shortfall: json.shortfall,
          pass: json.pass,
          rulesAskedIn: json.rulesAskedIn,
          rejected: new Map(json.rejected),
          threads: byThread(json.threads),
          pending: new Map(json.pending.map((record) => [record.record, record])),
        }
      : undefined,
}
