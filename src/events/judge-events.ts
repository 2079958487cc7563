import * as Schema from "effect/Schema"
import { Quote } from "./finding-events.ts"
import { FindingId, SessionId, ThreadId } from "./ids.ts"

const Text = Schema.String
const Texts = Schema.Array(Text)

export const Transport = Schema.Literals(["sdk", "claude", "exchange"])
export type Transport = typeof Transport.Type

/** Which entries of a thread a window shows, and what it carries from earlier ones. */
export const WindowRecipe = Schema.Struct({
  thread: ThreadId,
  /** Indexes into the thread's entries. Nothing before `floor` may be shown, even as context. */
  floor: Schema.Int,
  from: Schema.Int,
  to: Schema.Int,
  standing: Schema.Array(Quote),
  problems: Texts,
})
export type WindowRecipe = typeof WindowRecipe.Type

/** Enough to build a request again, word for word, from the log and the transcripts. */
export const Recipe = Schema.Union([
  Schema.Struct({ stage: Schema.Literal("describe"), prompts: Schema.Int, windows: Schema.Array(WindowRecipe) }),
  Schema.Struct({ stage: Schema.Literal("label"), prompts: Schema.Int, records: Texts }),
])
export type Recipe = typeof Recipe.Type

export const FailureCause = Schema.Literals([
  "login",
  "billing",
  "rate_limit",
  "unavailable",
  "setup",
  "timeout",
  "refusal",
  "cut_off",
  "malformed",
  "rejected",
  "unredacted",
  "overage",
  "content",
])
export type FailureCause = typeof FailureCause.Type

export const Gate = Schema.Literals([
  "unknown_session",
  "quote_not_found",
  "nothing_new",
  "too_many",
  "no_agent_evidence",
  "weak",
  "duplicate",
  "no_prior_expectation",
  "no_claim",
])
export type Gate = typeof Gate.Type

const fromModel = {
  request: Text,
  /** Every thread whose text the event may hold, so that `forget` can find it. */
  threads: Schema.Array(ThreadId),
  /** `forget` took other threads out of the event, and emptied the free text that they shared. */
  erasedInPart: Schema.optional(Schema.Literal(true)),
}
const aboutRecord = { ...fromModel, thread: ThreadId, record: Text }

export const JudgeEvent = Schema.TaggedUnion({
  /**
   * The main threads of the newest sessions, newest first. Of any other, nothing is sent from before `since`: the end
   * of the scan they were chosen from, or else the time of this event.
   */
  CatchUpFrozen: { members: Schema.Array(ThreadId), since: Schema.optional(Schema.Int) },
  /** No waiting request fitted in what was left of `day`. The smallest would have reserved `tokens`. */
  BudgetReached: { day: Text, tokens: Schema.Int },
  /** `request` is the hash of its system prompt, prompt and schema. */
  RequestPrepared: { ...fromModel, recipe: Recipe, transport: Transport, model: Text, characters: Schema.Int },
  ModelAnswered: { ...fromModel, answer: Text },
  /** `strike` is set when the fault may lie in these sessions, and not in every request. */
  RequestFailed: { ...fromModel, cause: FailureCause, detail: Text, strike: Schema.Boolean },
  /** Advances the judge's place in a thread. `keys` are hashes of the turns, which forks share. */
  WindowRead: {
    thread: ThreadId,
    request: Schema.optional(Text),
    /** Which reading of the file `through` counts turns in. */
    reading: Schema.Int,
    through: Schema.Int,
    isLast: Schema.Boolean,
    keys: Texts,
  },
  /** Rules and requests that still bind after a window, for the next one to see. */
  ConstraintsCarried: { thread: ThreadId, standing: Schema.Array(Quote) },
  /** A breakdown from the first stage whose quotes were all found, with what the second stage needs to weigh it. */
  RecordDescribed: {
    ...aboutRecord,
    at: Schema.Int,
    origin: Schema.optional(SessionId),
    summary: Text,
    quotes: Schema.Array(Quote),
    context: Schema.Array(Schema.Struct({ uuid: Text, line: Text })),
  },
  RecordRejected: { ...aboutRecord, gate: Gate, detail: Text },
  RecordAccepted: { ...aboutRecord, finding: FindingId, reasons: Text },
  /** Its transcript is gone or changed. It is tried again once a scan has read more of it. */
  TranscriptUnavailable: { thread: ThreadId, reading: Schema.Int, turns: Schema.Int, cause: Text },
})
export type JudgeEvent = typeof JudgeEvent.Type
export type RecordDescribed = typeof JudgeEvent.cases.RecordDescribed.Type
export type RequestPrepared = typeof JudgeEvent.cases.RequestPrepared.Type
