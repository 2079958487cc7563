import type { ControlEvent, Job } from "../../events/control-events.ts"
import { type Holder, isHeld, type JobHealth } from "../../projections/status/job-health.ts"

export const HEARTBEAT_MS = 30_000
export const DEADLINE_MS: Readonly<Record<Job, number>> = { history: 15 * 60_000, judge: 60 * 60_000 }
/** How long a launched worker has to claim its pass before another may be launched. */
export const LAUNCH_GRACE_MS = 30_000
const HISTORY_STALE_MS = 10 * 60_000

type Standing =
  { readonly state: "free" | "running" } | { readonly state: "suspect" | "lost"; readonly event: ControlEvent }

/**
 * Whether a job's lease can be taken. Elapsed time alone never evicts a running process, as the machine may have
 * slept: it must be suspected, and then stay silent for two more heartbeats.
 */
export const standingOf = (job: Job, holder: Holder | null, isRunning: boolean, now: number): Standing => {
  if (!holder) return { state: "free" }
  const { pass, deadline, suspectedAt } = holder
  if (!isRunning) return { state: "lost", event: { _tag: "PassReclaimed", job, pass, why: "dead" } }
  if (now <= deadline) return { state: "running" }
  if (suspectedAt === null) return { state: "suspect", event: { _tag: "PassSuspected", job, pass } }
  return now - suspectedAt >= 2 * HEARTBEAT_MS
    ? { state: "lost", event: { _tag: "PassReclaimed", job, pass, why: "hung" } }
    : { state: "running" }
}

/** Whether a hook may start a job whose lease is free. Distances are absolute, since clocks can be set back. */
export const mayLaunch = (health: JobHealth, now: number): boolean => {
  const isLaunching = health.launched !== null && Math.abs(now - health.launched.at) < LAUNCH_GRACE_MS
  const failedAt = health.failures.at(-1)?.at ?? 0
  const isBackingOff = health.retryAt !== null && now < health.retryAt && now >= failedAt
  return !isLaunching && !isBackingOff && !isHeld(health)
}

export const isHistoryStale = ({ finishedAt, unfinished }: JobHealth, now: number): boolean =>
  finishedAt === null || unfinished || Math.abs(now - finishedAt) >= HISTORY_STALE_MS
