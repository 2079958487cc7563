import type { Job } from "../../events/control-events.ts"
import { isHeld, type JobHealth, planLimitAt } from "../../projections/status/job-health.ts"
import { oneLine } from "./plain.ts"
import { span } from "./words.ts"

export const JOB_NAMES: Readonly<Record<Job, string>> = { history: "The history pass", judge: "The judge" }

/** One plain sentence about a failing job, or nothing for a healthy one. */
export const jobTrouble = (job: Job, health: JobHealth, now: number, howToResume: string): string | undefined => {
  const failure = health.failures.at(-1)
  if (!failure) return undefined
  const cause = oneLine(failure.cause).replace(/\.$/, "")
  if (isHeld(health)) return `${JOB_NAMES[job]} is on hold after three paid failures, until ${howToResume} (${cause}).`
  const limit = planLimitAt(health, now)
  if (limit)
    return `${JOB_NAMES[job]} waits ${span(limit.resetsAt - now)} so as not to spend paid overage (${limit.detail}).`
  if (health.holder || health.launched) return `${JOB_NAMES[job]} failed and is trying again (${cause}).`
  const wait = health.retryAt !== null && health.retryAt > now ? `in ${span(health.retryAt - now)}` : "soon"
  return `${JOB_NAMES[job]} failed and will try again ${wait} (${cause}).`
}
