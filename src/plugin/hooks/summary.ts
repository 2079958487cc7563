import * as Schema from "effect/Schema"
import type { ControlEvent } from "../../events/control-events.ts"
import { Preset } from "../../events/kinds.ts"
import type { HookSummary, Tally } from "../../projections/queries/hook-summary.ts"
import { settingsOf } from "../../projections/status/settings.ts"
import type { Status } from "../../projections/status/status.ts"
import { jobTrouble } from "../views/job-trouble.ts"
import { oneLine } from "../views/plain.ts"
import { counted } from "../views/words.ts"

export const REBUILDING = "vibesenpai is bringing its views up to date in the background."

const FIRST_READ =
  "vibesenpai: the first read of your history is under way, in the background. In a minute or two, /vibesenpai:insights shows what the free checks found."
const JUDGE_STARTS =
  "The judge, which finds broken rules and false claims, starts when the agent first finishes a turn. /vibesenpai:insights shows its progress, and a later session opens with what it found."

/** Logs that results were given, and leaves as news whatever a wider preset would show. */
const BEFORE_ANY_FINDING = 1

export interface Summary {
  readonly lines: ReadonlyArray<string>
  /** To be logged once a person has seen the lines, so that nothing is said twice. */
  readonly said: ReadonlyArray<ControlEvent>
}

const saying = (...lines: ReadonlyArray<string>): Summary => ({ lines, said: [] })

const newProblems = ({ announcedThrough }: Status, tally: Tally, sessionsRead: number): Summary => {
  const { problems, minor, foundAt, leads } = tally
  const sessions = counted(sessionsRead, "session")
  // Results were promised, so the first are given even when there are none.
  if (problems === minor && announcedThrough === 0 && sessionsRead > 0)
    return {
      lines: [
        minor > 0
          ? `vibesenpai: only ${counted(minor, "minor problem")} in ${sessions}. It will speak up when one matters.`
          : `vibesenpai: no problems in ${sessions}. It will speak up when it finds one.`,
      ],
      said: [{ _tag: "FindingsAnnounced", through: BEFORE_ANY_FINDING }],
    }
  const lead = leads.find((each) => each.foundAt > announcedThrough)
  if (!lead) return saying()
  const fresh = foundAt.filter((at) => at > announcedThrough).length
  // Only the latest times are kept, so when all of those are new there may be more.
  const count = fresh < foundAt.length ? `, ${fresh} new or seen again` : ""
  const where = [lead.sessions > 1 && counted(lead.sessions, "session"), lead.project].filter(Boolean).join(" of ")
  return {
    lines: [
      `vibesenpai: ${counted(problems - minor, "problem")} in ${sessions}${count}. See /vibesenpai:insights.`,
      oneLine(where === "" ? lead.title : `In ${where}: ${lead.title}`),
    ],
    said: [{ _tag: "FindingsAnnounced", through: foundAt[0] ?? lead.foundAt }],
  }
}

/** One at a time: any others wait for the next session. */
const newVerdict = ({ verdictsAnnounced }: Status, { verdicts }: Tally): Summary => {
  const news = verdicts.find(
    ({ fix, verdict }) => verdictsAnnounced.findLast((said) => said.fix === fix)?.verdict !== verdict,
  )
  if (!news) return saying()
  const { fix, verdict, title, project, before, since } = news
  const outcome = verdict === "fewer" ? "is working" : "is not working"
  const rates = `${counted(since.findings, "time")} in ${counted(since.sessions, "session")} since, against ${before.findings} in ${before.sessions} before`
  return {
    lines: [
      oneLine(`vibesenpai: a fix in ${project} ${outcome}: ${rates}. See /vibesenpai:fixes.`),
      oneLine(`The problem was: ${title}`),
    ],
    said: [{ _tag: "VerdictAnnounced", fix, verdict }],
  }
}

const resultsOf = (status: Status, saved: HookSummary | undefined, preset: Preset): ReadonlyArray<Summary> => {
  const { finishedAt, failures, holder } = status.jobs.history
  if (finishedAt === null) return failures.length > 0 && !holder ? [] : [saying(FIRST_READ)]
  if (!saved) return [saying(REBUILDING)]
  const tally = saved.tallies[preset]
  return [newProblems(status, tally, saved.sessions), newVerdict(status, tally)]
}

const awaitsFirstTurn = ({ lastRuns, jobs: { judge } }: Status): boolean =>
  lastRuns.Stop === null && judge.finishedAt === null && !judge.holder && judge.failures.length === 0

/** What a session opens with: what is new since the last one, and one plain fact for each failing job. */
export const summaryOf = (
  status: Status,
  saved: HookSummary | undefined,
  now: number,
  presetOverride: string | undefined,
): Summary => {
  const settings = settingsOf(status)
  const jobs = settings["judge.enabled"] ? (["history", "judge"] as const) : (["history"] as const)
  const troubles = jobs.flatMap((job) => jobTrouble(job, status.jobs[job], now, "/vibesenpai:judge on") ?? [])
  const results = resultsOf(status, saved, Schema.is(Preset)(presetOverride) ? presetOverride : settings.preset)
  const lines = results.flatMap((result) => result.lines)
  const isJudgeToCome = lines.length > 0 && settings["judge.enabled"] && awaitsFirstTurn(status)
  return {
    lines: [...lines, ...(isJudgeToCome ? [JUDGE_STARTS] : []), ...troubles.map((trouble) => `vibesenpai: ${trouble}`)],
    said: results.flatMap((result) => result.said),
  }
}
