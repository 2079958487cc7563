import * as Schema from "effect/Schema"
import { Preset } from "../../events/kinds.ts"
import type { HookSummary } from "../../projections/queries/hook-summary.ts"
import { settingsOf } from "../../projections/status/settings.ts"
import type { Status } from "../../projections/status/status.ts"
import { jobTrouble } from "../views/job-trouble.ts"
import { oneLine } from "../views/plain.ts"
import { counted } from "../views/words.ts"

export const REBUILDING = "vibesenpai is bringing its views up to date in the background."

const FIRST_READ = "vibesenpai: the first read of your history is under way, in the background."

export interface Summary {
  readonly lines: ReadonlyArray<string>
  /** Set when the lines tell of new findings: when the last of them was found. */
  readonly through?: number | undefined
}

const problemsSummary = (status: Status, saved: HookSummary | undefined, preset: Preset): Summary => {
  const { finishedAt, failures, holder } = status.jobs.history
  if (finishedAt === null) return { lines: failures.length > 0 && !holder ? [] : [FIRST_READ] }
  if (!saved) return { lines: [REBUILDING] }
  const { problems, minor, foundAt, leads } = saved.tallies[preset]
  const sessions = counted(saved.sessions, "session")
  if (problems === 0) return { lines: [`vibesenpai: no problems in ${sessions}.`] }
  // Minor problems are no reason to look, and "no problems" would not be true.
  if (problems === minor) return { lines: [] }
  const tally = `vibesenpai: ${counted(problems - minor, "problem")} in ${sessions}`
  const lead = leads.find((each) => each.foundAt > status.announcedThrough)
  if (!lead) return { lines: [`${tally}, none new. See /vibesenpai:insights.`] }
  const fresh = foundAt.filter((at) => at > status.announcedThrough).length
  // Only the latest times are kept, so when all of those are new there may be more.
  const count = fresh < foundAt.length ? `, ${fresh} new or seen again` : ""
  const where = [lead.sessions > 1 && counted(lead.sessions, "session"), lead.project].filter(Boolean).join(" of ")
  const news = oneLine(where === "" ? lead.title : `In ${where}: ${lead.title}`)
  return { lines: [`${tally}${count}. See /vibesenpai:insights.`, news], through: foundAt[0] }
}

/** What a session opens with: the last finished pass, and one plain fact for each failing job. */
export const summaryOf = (
  status: Status,
  saved: HookSummary | undefined,
  now: number,
  presetOverride: string | undefined,
): Summary => {
  const settings = settingsOf(status)
  const jobs = settings["judge.enabled"] ? (["history", "judge"] as const) : (["history"] as const)
  const troubles = jobs.flatMap((job) => jobTrouble(job, status.jobs[job], now, "/vibesenpai:judge on") ?? [])
  const found = problemsSummary(status, saved, Schema.is(Preset)(presetOverride) ? presetOverride : settings.preset)
  return { ...found, lines: [...found.lines, ...troubles.map((trouble) => `vibesenpai: ${trouble}`)] }
}
