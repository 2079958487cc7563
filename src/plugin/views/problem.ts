// What every surface says about a problem, and about the list of them.
import type { Cost } from "../../projections/findings/cost.ts"
import { isRepeat, type Occurrences } from "../../projections/findings/repeat.ts"
import { isMinor } from "../../projections/problems/severity.ts"
import type { Tally } from "../../projections/queries/hook-summary.ts"
import type { ProblemView } from "../../projections/queries/problem-view.ts"
import { fixView } from "./fix.ts"
import { minorShare, NO_FIX_FOR_MINOR } from "./minor.ts"
import { describeBreaks } from "./rule.ts"
import { compact, counted, joined, projectName } from "./words.ts"

const duration = (seconds: number): string => {
  if (seconds < 90) return `${Math.round(seconds)} s`
  return seconds < 90 * 60 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`
}

/** `9 min · 410k tokens`, or "" where nothing was measured. */
export const describeCost = ({ tokens, seconds }: Cost): string =>
  joined(seconds >= 1 && duration(seconds), tokens > 0 && `${compact(tokens)} tokens`)

type Seen = Occurrences & Partial<Pick<ProblemView, "rule" | "minorTimes">>

const describeTimes = (seen: Seen): string => {
  if (!isRepeat(seen)) return seen.times === 1 ? "once" : `${counted(seen.times, "time")} in one session`
  return joined(counted(seen.sessions, "session"), seen.times > seen.sessions && counted(seen.times, "time"))
}

/** `17 sessions · 20 times (3 minor)`, `minor · once`, or for a broken rule `8 of 17 commits, 4 sessions`. */
export const describeRecurrence = (seen: Seen): string => {
  if (seen.rule) return describeBreaks(seen.rule, seen.sessions)
  const { times, minorTimes = 0 } = seen
  if (minorTimes > 0 && minorTimes === times) return joined("minor", describeTimes(seen))
  return describeTimes(seen) + minorShare(minorTimes, times)
}

/** `17 sessions · 20 times · 9 min · 410k tokens` */
export const describeToll = (problem: Seen & { readonly cost: Cost }): string =>
  joined(describeRecurrence(problem), describeCost(problem.cost))

/** The project's name, or `3 projects`. */
export const describeWhere = ({ project, projects }: Pick<ProblemView, "project" | "projects">): string =>
  projects.length > 1 ? counted(projects.length, "project") : projectName(project)

type ProblemCount = Pick<Tally, "problems" | "minor">

export const countProblems = (problems: ReadonlyArray<Pick<ProblemView, "severity">>): ProblemCount => ({
  problems: problems.length,
  minor: problems.filter(isMinor).length,
})

const describeHowMany = ({ problems, minor }: ProblemCount): string => {
  if (problems === 0) return "No problems"
  if (minor === problems) return `Only ${counted(minor, "minor problem")}`
  return counted(problems - minor, "problem") + (minor > 0 ? ` and ${counted(minor, "minor one")}` : "")
}

/** `3 problems in 12 sessions`, or `3 problems and 2 minor ones in 12 sessions` */
export const describeProblemCount = (count: ProblemCount, sessions: number): string =>
  `${describeHowMany(count)} in ${counted(sessions, "session")}`

/** One slip is not worth a line of rules in every later session. */
export const describeNoFix = (problem: Pick<ProblemView, "times" | "sessions" | "minorTimes">): string => {
  const mattering = problem.times - problem.minorTimes
  if (mattering === 0) return NO_FIX_FOR_MINOR
  return isRepeat(problem) && mattering > 1
    ? "No fix that would have prevented it is known."
    : "No fix needed unless it comes back."
}

/** `Rule: Quote globs that may match nothing.`, with how it has fared once it is in place. */
export const describeItsFix = (
  problem: Pick<ProblemView, "fix" | "isQuietSinceFix" | "times" | "sessions" | "minorTimes">,
): string => {
  if (problem.fix === null) return describeNoFix(problem)
  const { type, name, status } = fixView(problem.fix)
  if (status === null) return `${type}: ${name}`
  const hasRecurred = (problem.fix.outcome.since?.findings ?? 0) > 0
  const since = problem.isQuietSinceFix ? ", and not seen since" : hasRecurred ? ", but seen since" : ""
  return `${status}${since}. ${type}: ${name}`
}

/** `undefined` when there is nothing to say. */
export const describeMended = (mended: Occurrences & { readonly cost: Cost }): string | undefined => {
  if (mended.times === 0) return undefined
  const cost = describeCost(mended.cost)
  const slips = counted(mended.times, "slip")
  return `The agent mended ${slips} with its tools by itself, in ${counted(mended.sessions, "session")}${cost && ` (${cost})`}.`
}
