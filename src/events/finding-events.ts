import * as Schema from "effect/Schema"
import { FindingId, ProblemId, SessionId, ThreadId } from "./ids.ts"
import { Kind } from "./kinds.ts"
import { Diagnostic, Failure, RefusalReason } from "./transcript-events.ts"

const Text = Schema.String

export const QuoteRole = Schema.Literals(["expectation", "action", "claim", "contradiction", "pushback"])
export type QuoteRole = typeof QuoteRole.Type

export const Speaker = Schema.Literals(["developer", "agent", "call", "result", "instructions", "harness"])
export type Speaker = typeof Speaker.Type

export const Citation = Schema.Struct({
  turn: Schema.Int,
  uuid: Text,
  block: Schema.Int,
  role: Schema.Literals(["attempt", "refusal", "retry", "call", ...QuoteRole.literals]),
})
export type Citation = typeof Citation.Type

/** Words kept with a finding, so that it outlives its transcript. Loaded instructions have the turn they follow. */
export const Quote = Schema.Struct({
  turn: Schema.Int,
  uuid: Text,
  block: Schema.Int,
  speaker: Speaker,
  role: Schema.Literals(["request", ...QuoteRole.literals]),
  text: Text,
  /** The instruction file, or the target of the call. */
  path: Schema.optional(Text),
  /** The row is a subagent's. `turn` is then the next turn of the conversation, and `startedAt` the call that started it. */
  subagent: Schema.optional(
    Schema.Struct({ thread: ThreadId, startedAt: Schema.Struct({ turn: Schema.Int, uuid: Text, block: Schema.Int }) }),
  ),
  /** The developer said it in another session, and `turn` is 0. */
  earlierSession: Schema.optional(Schema.Struct({ thread: ThreadId, at: Schema.Int })),
})
export type Quote = typeof Quote.Type

/** What a finding teaches for other tasks. A `preference` or a `project_fact` is worth a rule before it repeats. */
export const Lesson = Schema.Literals(["preference", "project_fact", "habit", "one_off"])
export type Lesson = typeof Lesson.Type

/** What a fix will need, as the judge read it. Code validates each field before building anything from it. */
export const Remedy = Schema.Struct({
  forbiddenCommand: Schema.optional(Text),
  forbiddenPath: Schema.optional(Text),
  /** Version 0.1.0 did not log it. */
  lesson: Schema.optional(Lesson),
  rule: Schema.optional(Text),
  rulePaths: Schema.optional(Schema.Array(Text)),
  /** A few words that name the problem the same way in any session. */
  topic: Schema.optional(Text),
  /** Work was called done without running the project's check. */
  unchecked: Schema.optional(Schema.Boolean),
  oneSessionPrompt: Schema.optional(Text),
})
export type Remedy = typeof Remedy.Type

/** What got a failed command through. */
export const WayRound = Schema.Struct({
  /** The failed command's shape as it was when it worked. */
  shape: Schema.Array(Text),
  /** A command that came first, where the shape is unchanged. */
  after: Schema.optional(Schema.Array(Text)),
})
export type WayRound = typeof WayRound.Type

export const Answer = Schema.Literals(["wrong", "not-agent", "hide", "undo"])
export type Answer = typeof Answer.Type

export const FindingEvent = Schema.TaggedUnion({
  /** A later one with the same id and thread replaces the earlier. */
  FindingRaised: {
    thread: ThreadId,
    id: FindingId,
    kind: Kind,
    also: Schema.Array(Kind),
    method: Schema.Literals(["free", "model"]),
    confidence: Schema.Literals(["certain", "high", "medium"]),
    /** The judge found it true, and too small to deserve attention by itself. */
    minor: Schema.optional(Schema.Literal(true)),
    at: Schema.Int,
    origin: Schema.optional(SessionId),
    headline: Text,
    turns: Schema.Array(Citation),
    quotes: Schema.Array(Quote),
    target: Schema.optional(Text),
    reasons: Schema.optional(Schema.Array(RefusalReason)),
    otherLabel: Schema.optional(Text),
    /** The judge's record that this finding came from. */
    record: Schema.optional(Text),
    remedy: Schema.optional(Remedy),
  },
  FindingWithdrawn: { thread: ThreadId, id: FindingId },
  FindingAnswered: { id: FindingId, answer: Answer },
  /** It holds for the findings that join the problem later. Those that it already has are each answered too. */
  ProblemAnswered: { id: ProblemId, answer: Answer },
  /** The user took a finding out of its problem, or with `undo` put it back. */
  FindingUngrouped: { id: FindingId, undo: Schema.optional(Schema.Literal(true)) },
  /** The user looked at the findings of a project, or of all projects. */
  FindingsViewed: { project: Schema.optional(Text) },
  /** A failure that was no ordinary work. It becomes the finding `id` once three sessions have hit the same wall. */
  WallHit: {
    thread: ThreadId,
    id: FindingId,
    at: Schema.Int,
    origin: Schema.optional(SessionId),
    /** The call and its result, and then what worked. */
    turns: Schema.Array(Citation),
    failure: Failure,
    diagnostic: Diagnostic,
    command: Text,
    wayRound: Schema.optional(WayRound),
  },
  WallHitWithdrawn: { thread: ThreadId, id: FindingId },
  CacheRebuilt: {
    thread: ThreadId,
    uuid: Text,
    at: Schema.Int,
    origin: Schema.optional(SessionId),
    tokensWritten: Schema.Int,
    pauseMs: Schema.Int,
    modelChanged: Schema.Boolean,
  },
  CacheRebuildWithdrawn: { thread: ThreadId, uuid: Text },
})
export type FindingEvent = typeof FindingEvent.Type
export type FindingRaised = typeof FindingEvent.cases.FindingRaised.Type
export type CacheRebuilt = typeof FindingEvent.cases.CacheRebuilt.Type
export type WallHit = typeof FindingEvent.cases.WallHit.Type
