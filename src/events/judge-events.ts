import * as Schema from "effect/Schema"
import { Lesson, Quote } from "./finding-events.ts"
import { FindingId, SessionId, ThreadId } from "./ids.ts"

const Text = Schema.String
const Texts = Schema.Array(Text)

export const Transport = Schema.Literals(["sdk", "claude", "exchange"])
export type Transport = typeof Transport.Type

/** The lines of one version of an instruction file, counted from 0, that hold rules with and without a check. */
export const KnownRules = Schema.Struct({
  contentHash: Text,
  checked: Schema.Array(Schema.Int),
  unchecked: Schema.Array(Schema.Int),
})
export type KnownRules = typeof KnownRules.Type

/** Indexes into a subagent's entries. */
export const SubagentRange = Schema.Struct({ thread: ThreadId, from: Schema.Int, to: Schema.Int })
export type SubagentRange = typeof SubagentRange.Type

/** Words that the developer meant for all future work, and when they were said. */
export const LastingRule = Schema.Struct({ quote: Quote, at: Schema.Int })

/** Which entries of a thread a window shows, and what it carries from earlier ones. */
export const WindowRecipe = Schema.Struct({
  thread: ThreadId,
  /** Indexes into the thread's entries. Nothing before `floor` may be shown, even as context. */
  floor: Schema.Int,
  from: Schema.Int,
  to: Schema.Int,
  standing: Schema.Array(Quote),
  problems: Texts,
  rules: Schema.optional(Schema.Array(KnownRules)),
  subagents: Schema.optional(Schema.Array(SubagentRange)),
  /** Rules that the developer gave in the project's earlier sessions. */
  remembered: Schema.optional(Schema.Array(Quote)),
})
export type WindowRecipe = typeof WindowRecipe.Type

/** With its thread, so that `forget` can take it out of an event that others share. */
const NamedFinding = Schema.Struct({ thread: ThreadId, id: FindingId })

/** A finding as a grouping request shows it. */
export const ShownFinding = Schema.Struct({
  ...NamedFinding.fields,
  /** Sessions are numbered within the request. */
  session: Schema.Int,
  headline: Text,
  /** What it quotes: of the developer, of instruction files, and of plans and commands' texts. */
  said: Texts,
  rules: Texts,
  steps: Texts,
  lesson: Schema.optional(Lesson),
  rule: Schema.optional(Text),
})
export type ShownFinding = typeof ShownFinding.Type

/** An earlier group, by a few of its findings and sessions. */
export const ShownGroup = Schema.Struct({
  findings: Schema.Array(ShownFinding),
  sessions: Schema.Array(Schema.Int),
  title: Schema.optional(Text),
  rule: Schema.optional(Text),
})
export type ShownGroup = typeof ShownGroup.Type

/** It holds its text, since groups and instruction files go on changing. */
export const GroupRecipe = Schema.Struct({
  stage: Schema.Literal("group"),
  prompts: Schema.Int,
  findings: Schema.Array(ShownFinding),
  groups: Schema.Array(ShownGroup),
  instructions: Texts,
})
export type GroupRecipe = typeof GroupRecipe.Type

/** Some sections of one instruction file, with what is known of its project. It holds its text, as the file may change. */
export const CompileRecipe = Schema.Struct({
  stage: Schema.Literal("compile"),
  prompts: Schema.Int,
  file: Text,
  /** It lies outside the project, and so holds in others too. */
  isShared: Schema.Boolean,
  scope: Texts,
  headings: Texts,
  scripts: Texts,
  commands: Texts,
  edits: Texts,
  sections: Schema.Array(Schema.Struct({ hash: Text, under: Text, lines: Texts })),
})
export type CompileRecipe = typeof CompileRecipe.Type

/** A few breaks of one rule, each among its surroundings. It holds its text, as the rule and the sessions may change. */
export const ConfirmRecipe = Schema.Struct({
  stage: Schema.Literal("confirm"),
  prompts: Schema.Int,
  file: Text,
  under: Text,
  rule: Text,
  /** The lines around the rule, which may hold its exceptions. */
  passage: Texts,
  /** The check's hash, and the check in words. */
  check: Text,
  checkWords: Texts,
  scripts: Texts,
  breaks: Schema.Array(Schema.Struct({ id: FindingId, charge: Text, lines: Texts })),
})
export type ConfirmRecipe = typeof ConfirmRecipe.Type

/** One rule for a whole group, and what it does in a few words. */
export const GroupFix = Schema.Struct({ title: Text, rule: Text })
export type GroupFix = typeof GroupFix.Type

/** Enough to build a request again, word for word, from the log and the transcripts. */
export const Recipe = Schema.Union([
  Schema.Struct({ stage: Schema.Literal("describe"), prompts: Schema.Int, windows: Schema.Array(WindowRecipe) }),
  Schema.Struct({ stage: Schema.Literal("label"), prompts: Schema.Int, records: Texts }),
  GroupRecipe,
  CompileRecipe,
  ConfirmRecipe,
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
  // Version 0.1.0 gave this for the next two, and for what was true but small.
  "weak",
  "untrue",
  "no_fault",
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
  RequestFailed: {
    ...fromModel,
    cause: FailureCause,
    detail: Text,
    /** The fault may lie in these sessions, and not in every request. */
    strike: Schema.Boolean,
    /** The threads that it was about, where others only lent it some context. */
    subjects: Schema.optional(Schema.Array(ThreadId)),
    /** Set for a stage whose failure says nothing of its sessions. */
    stage: Schema.optional(Schema.Literals(["group", "compile", "confirm"])),
  },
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
  ConstraintsCarried: {
    thread: ThreadId,
    standing: Schema.Array(Quote),
    /** Those of this window that the project's later sessions are shown too. */
    lasting: Schema.optional(Schema.Array(LastingRule)),
  },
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
  /** The third stage's answer for the new `findings` of one project. */
  FindingsGrouped: {
    ...fromModel,
    findings: Schema.Array(NamedFinding),
    groups: Schema.Array(
      Schema.Struct({
        /** Some of the group that it adds to, if any, and then the new ones, earliest-found first. */
        findings: Schema.Array(NamedFinding),
        title: Text,
        reasons: Text,
        fix: Schema.optional(GroupFix),
      }),
    ),
  },
  /** Its transcript is gone or changed. It is tried again once a scan has read more of it. */
  TranscriptUnavailable: { thread: ThreadId, reading: Schema.Int, turns: Schema.Int, cause: Text },
})
export type JudgeEvent = typeof JudgeEvent.Type
export type RecordDescribed = typeof JudgeEvent.cases.RecordDescribed.Type
export type RequestPrepared = typeof JudgeEvent.cases.RequestPrepared.Type
export type FindingsGrouped = typeof JudgeEvent.cases.FindingsGrouped.Type
