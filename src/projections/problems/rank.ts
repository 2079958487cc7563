import type { ProblemId } from "../../events/ids.ts"
import { isRepeat } from "../findings/repeat.ts"
import { atItsCore, type Problem } from "./problem.ts"
import { isMinor, type Severity } from "./severity.ts"

const SEVERITY_WEIGHTS: Readonly<Record<Severity, number>> = { breach: 2, rework: 1.5, friction: 1, minor: 1 }
const HALF_LIFE_MS = 30 * 86_400_000
/** As costly as a minute of waiting. */
const TOKENS_A_MINUTE = 10_000

/** Each factor grows slowly, so that no one of them decides alone. */
const weightOf = ({ sessions, severity, cost }: Problem): number => {
  const recurrence = Math.sqrt(sessions)
  const minutes = cost.seconds / 60 + cost.tokens / TOKENS_A_MINUTE
  const costliness = 1 + Math.log10(1 + minutes) / 4
  return recurrence * SEVERITY_WEIGHTS[severity] * costliness
}

const TIERS = ["recurring_with_fix", "recurring", "once_with_fix", "once", "general_rule", "quiet"] as const

const tierOf = (problem: Problem): (typeof TIERS)[number] => {
  const { fix, isQuietSinceFix } = problem
  if (isQuietSinceFix) return "quiet"
  if (fix?.idea._tag === "KindRule") return "general_rule"
  if (isRepeat(problem)) return fix ? "recurring_with_fix" : "recurring"
  return fix ? "once_with_fix" : "once"
}

/** All that decides a problem's rank. */
export interface Standing {
  readonly id: ProblemId
  readonly severity: Severity
  readonly tier: number
  /** Before its age is counted. */
  readonly weight: number
  readonly lastAt: number
}

export const standingOf = (problem: Problem): Standing => {
  const core = atItsCore(problem)
  return {
    id: core.id,
    severity: core.severity,
    tier: TIERS.indexOf(tierOf(core)),
    weight: weightOf(core),
    lastAt: core.findings[0].at,
  }
}

/** Ages are counted from the newest of these problems, since a projection has no clock. */
const byTierAndWeight = <A extends Standing>(standings: ReadonlyArray<A>): ReadonlyArray<A> => {
  const newestAt = standings.reduce((latest, { lastAt }) => Math.max(latest, lastAt), 0)
  const recencyOf = ({ lastAt }: Standing): number => (1 + 0.5 ** ((newestAt - lastAt) / HALF_LIFE_MS)) / 2
  return standings
    .map((standing) => ({ standing, weight: standing.weight * recencyOf(standing) }))
    .sort(
      (a, b) => a.standing.tier - b.standing.tier || b.weight - a.weight || (a.standing.id < b.standing.id ? -1 : 1),
    )
    .map(({ standing }) => standing)
}

/** What to fix first. Minor problems are ranked apart, so that not even their age moves one of the others. */
export const inRankOrder = <A extends Standing>(standings: ReadonlyArray<A>): ReadonlyArray<A> => [
  ...byTierAndWeight(standings.filter((standing) => !isMinor(standing))),
  ...byTierAndWeight(standings.filter(isMinor)),
]

export const rankProblems = (problems: ReadonlyArray<Problem>): ReadonlyArray<Problem> =>
  inRankOrder(problems.map((problem) => ({ ...standingOf(problem), problem }))).map(({ problem }) => problem)
