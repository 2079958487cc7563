import * as Schema from "effect/Schema"
import { FixId } from "./ids.ts"

const Text = Schema.String

export const Job = Schema.Literals(["history", "judge"])
export type Job = typeof Job.Type

export const AnnouncedVerdict = Schema.Struct({ fix: FixId, verdict: Schema.Literals(["fewer", "still_happening"]) })
export type AnnouncedVerdict = typeof AnnouncedVerdict.Type

export const HookName = Schema.Literals(["SessionStart", "Stop"])
export type HookName = typeof HookName.Type

/** What a hook met and worked around. */
export const HookSnag = Schema.Literals(["no_input", "garbled_input", "missing_transcript", "damaged_snapshot"])
export type HookSnag = typeof HookSnag.Type

export const SettingValue = Schema.Union([Text, Schema.Int, Schema.Boolean, Schema.Array(Text), Schema.Null])
export type SettingValue = typeof SettingValue.Type

const pass = { job: Job, pass: Text }

/** Leases, spend and settings: all that a hook needs, kept apart so that hooks load no other schema. */
export const ControlEvent = Schema.TaggedUnion({
  HookRan: { hook: HookName, snag: Schema.optional(HookSnag) },
  /** A session opened, in front of a person, with a count of the findings found up to this time. */
  FindingsAnnounced: { through: Schema.Int },
  /** A session opened, in front of a person, with word of how a fix is doing. */
  VerdictAnnounced: AnnouncedVerdict.fields,
  /** A hook is about to start a worker, which will claim this pass. */
  PassLaunched: pass,
  PassClaimed: { ...pass, pid: Schema.Int, processStart: Schema.optional(Text), deadline: Schema.Int },
  HeartbeatSent: pass,
  PassSuspected: pass,
  PassReclaimed: { ...pass, why: Schema.Literals(["dead", "hung"]) },
  PassFinished: pass,
  PassFailed: { ...pass, paid: Schema.Boolean, cause: Text, retryAt: Schema.Int },
  /** The pass was stopped through no fault of its own: by the user, or by an erasure. */
  PassInterrupted: { job: Job },
  /** A subscription's limit is used up or nearly so, and paid overage would follow. No call starts until it resets. */
  PlanLimitReached: { job: Job, detail: Text, resetsAt: Schema.Int },
  JobResumed: { job: Job },
  /** `day` is the user's local date. Until settled, the whole reservation counts as spent. */
  TokensReserved: { reservation: Text, request: Text, tokens: Schema.Int, day: Text },
  TokensSettled: { reservation: Text, tokens: Schema.Int },
  /** `null` restores the default. */
  SettingChanged: { key: Text, value: SettingValue },
  /** Release 0.1.0 showed the first edition, and logged no number. */
  NoticeShown: { edition: Schema.optional(Schema.Int) },
})
export type ControlEvent = typeof ControlEvent.Type

/** Raise the edition when the judge begins to send a new kind of text. It then waits until the notice is shown again. */
export const NOTICE_SHOWN = { _tag: "NoticeShown", edition: 2 } as const
