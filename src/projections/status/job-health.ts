import * as Schema from "effect/Schema"
import type { ControlEvent } from "../../events/control-events.ts"

const Text = Schema.String

const PAID_FAILURES_TO_HOLD = 3
/** The backoff stops growing after five failures, so older ones no longer matter. */
const FAILURES_KEPT = 6

export const Holder = Schema.Struct({
  pass: Text,
  pid: Schema.Int,
  processStart: Schema.optional(Text),
  deadline: Schema.Int,
  startedAt: Schema.Int,
  heartbeatAt: Schema.Int,
  /** Cleared by the next heartbeat. */
  suspectedAt: Schema.NullOr(Schema.Int),
  /** Calls that were billed, or may have been. */
  billedCalls: Schema.Int,
})
export type Holder = typeof Holder.Type

export const JobHealth = Schema.Struct({
  holder: Schema.NullOr(Holder),
  launched: Schema.NullOr(Schema.Struct({ pass: Text, at: Schema.Int })),
  finishedAt: Schema.NullOr(Schema.Int),
  /** Since the last success, oldest first. */
  failures: Schema.Array(Schema.Struct({ at: Schema.Int, cause: Text })),
  paidFailures: Schema.Int,
  retryAt: Schema.NullOr(Schema.Int),
  planLimit: Schema.optional(Schema.Struct({ detail: Text, resetsAt: Schema.Int })),
  /** The last pass was cut short, so its work is still due. */
  unfinished: Schema.Boolean,
})
export type JobHealth = typeof JobHealth.Type

const noStreak = { failures: [], paidFailures: 0, retryAt: null } as const

export const idleJob: JobHealth = { holder: null, launched: null, finishedAt: null, unfinished: false, ...noStreak }

export const isHeld = (health: JobHealth): boolean => health.paidFailures >= PAID_FAILURES_TO_HOLD

/** The subscription's limit that the job is waiting out, if any. */
export const planLimitAt = ({ planLimit }: JobHealth, now: number): JobHealth["planLimit"] =>
  planLimit && now < planLimit.resetsAt ? planLimit : undefined

const withFailure = (health: JobHealth, at: number, cause: string, paid: boolean): JobHealth => ({
  ...health,
  holder: null,
  unfinished: true,
  failures: [...health.failures, { at, cause }].slice(-FAILURES_KEPT),
  paidFailures: health.paidFailures + (paid ? 1 : 0),
})

export const evolveJob = (
  health: JobHealth,
  event: Extract<ControlEvent, { readonly job: string }>,
  at: number,
): JobHealth => {
  const holder = "pass" in event && health.holder?.pass === event.pass ? health.holder : undefined
  switch (event._tag) {
    case "PassLaunched": {
      // A worker that cannot start logs nothing, so the next launch is the only sign of it.
      const isRelaunch = health.launched !== null && health.launched.pass !== event.pass
      const before = isRelaunch ? withFailure(health, at, "its process never began work", false) : health
      return { ...before, launched: { pass: event.pass, at } }
    }
    case "PassClaimed": {
      const { pass, pid, processStart, deadline } = event
      const times = { startedAt: at, heartbeatAt: at, suspectedAt: null }
      return { ...health, launched: null, holder: { pass, pid, processStart, deadline, ...times, billedCalls: 0 } }
    }
    case "HeartbeatSent":
      return holder ? { ...health, holder: { ...holder, heartbeatAt: at, suspectedAt: null } } : health
    case "PassSuspected":
      return holder ? { ...health, holder: { ...holder, suspectedAt: holder.suspectedAt ?? at } } : health
    case "PassReclaimed": {
      const cause = event.why === "dead" ? "its process was killed" : "its process stopped responding"
      return holder ? { ...withFailure(health, at, cause, holder.billedCalls > 0), retryAt: null } : health
    }
    case "PassFinished":
      return holder ? { ...health, ...noStreak, holder: null, finishedAt: at, unfinished: false } : health
    case "PassFailed": {
      if (!holder) return health
      // A plan's limit passes by itself, so it never leads to a hold.
      const limit = planLimitAt(health, at)
      const failed = withFailure(health, at, event.cause, event.paid && !limit)
      return { ...failed, retryAt: limit?.resetsAt ?? event.retryAt }
    }
    case "PlanLimitReached":
      return { ...health, planLimit: { detail: event.detail, resetsAt: event.resetsAt } }
    case "PassInterrupted":
      return { ...health, holder: null, launched: null, unfinished: health.unfinished || health.holder !== null }
    case "JobResumed":
      return { ...health, ...noStreak, planLimit: undefined }
  }
}
