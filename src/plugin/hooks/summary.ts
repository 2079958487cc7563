import * as Schema from "effect/Schema"
import { Preset } from "../../events/kinds.ts"
import type { Briefing } from "../../projections/briefing.ts"
import { settingsOf } from "../../projections/settings.ts"
import type { Status } from "../../projections/status.ts"
import { jobTrouble } from "../text/job-trouble.ts"
import { oneLine } from "../text/plain.ts"
import { counted } from "../text/words.ts"

export const REBUILDING = "vibesenpai is bringing its views up to date in the background."

const findingsLine = (status: Status, briefing: Briefing | undefined, preset: Preset): string | undefined => {
  const { finishedAt, failures } = status.jobs.history
  if (finishedAt === null) {
    return failures.length > 0
      ? undefined
      : "vibesenpai: the first read of your history is under way, in the background."
  }
  if (!briefing) return REBUILDING
  const { findings, foundAt, latest } = briefing.tallies[preset]
  const sessions = counted(briefing.sessions, "session")
  if (!latest) return `vibesenpai: no findings in ${sessions}.`
  const fresh = foundAt.filter((at) => at > (status.hookRanAt.SessionStart ?? 0)).length
  const tally = `vibesenpai: ${counted(findings, "finding")} in ${sessions}`
  if (fresh === 0) return `${tally}, none new. See /vibesenpai:insights.`
  const count = fresh < foundAt.length ? `, ${fresh} new` : ""
  const where = latest.project && ` in ${latest.project}`
  return `${tally}${count}. See /vibesenpai:insights.\n${oneLine(`${latest.label}${where}: ${latest.headline}`)}`
}

/** What a session opens with: the last finished pass, and one plain fact for each failing job. */
export const summaryOf = (
  status: Status,
  briefing: Briefing | undefined,
  now: number,
  presetOverride: string | undefined,
): ReadonlyArray<string> => {
  const settings = settingsOf(status)
  const jobs = settings["judge.enabled"] ? (["history", "judge"] as const) : (["history"] as const)
  const troubles = jobs.flatMap((job) => jobTrouble(job, status.jobs[job], now, "/vibesenpai:judge on") ?? [])
  const line = findingsLine(status, briefing, Schema.is(Preset)(presetOverride) ? presetOverride : settings.preset)
  return [...(line ? [line] : []), ...troubles.map((trouble) => `vibesenpai: ${trouble}`)]
}
