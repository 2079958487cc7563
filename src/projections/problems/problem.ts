import { type FindingId, type ProblemId, problemId } from "../../events/ids.ts"
import type { Kind } from "../../events/kinds.ts"
import type { Cause } from "../findings/cause.ts"
import { type Cost, costOf } from "../findings/cost.ts"
import type { Finding } from "../findings/merge.ts"
import { matters } from "../findings/minor.ts"
import { type Occurrences, occurrencesOf } from "../findings/repeat.ts"
import type { FixableFinding, FixOptions } from "../fixes/facts.ts"
import { STOP_HOOK_KEY } from "../fixes/fix.ts"
import type { ListedFix } from "../fixes/fixes.ts"
import { kindRule } from "../fixes/kind-fixes.ts"
import { groupedBy } from "../memo.ts"
import type { Severity } from "./severity.ts"

export type Members = readonly [FixableFinding, ...Array<FixableFinding>]

export const hasMembers = (findings: ReadonlyArray<FixableFinding>): findings is Members => findings.length > 0

/** Those that speak for a problem: the ones that matter, or all where none does. */
export const leadingAmong = (findings: Members): Members => {
  const mattering = findings.filter(matters)
  return hasMembers(mattering) ? mattering : findings
}

export const lastAtOf = (findings: Members): number => findings.reduce((latest, { at }) => Math.max(latest, at), 0)

export const isQuietSince = (fix: ListedFix | undefined, findings: Members): boolean =>
  fix?.inPlaceSince !== undefined && lastAtOf(findings) < fix.inPlaceSince

/** The findings that have one cause. It holds only their entries, so that a page loads the text of just its own. */
export interface Problem extends Occurrences {
  readonly id: ProblemId
  /** That of most of its leading findings. */
  readonly kind: Kind
  /** Where most of it happened. Only a wall of the machine's has findings in other projects too. */
  readonly project: string
  /** Newest first, but with the minor ones last. So the first is the one to show. */
  readonly findings: Members
  /** How many of its `times` are minor. */
  readonly minorTimes: number
  readonly severity: Severity
  readonly cost: Cost
  readonly fix: ListedFix | undefined
  /** Its fix is in place, and it has not happened since. */
  readonly isQuietSinceFix: boolean
}

/** A problem as it would be with only its leading findings. It is ranked and announced by these. */
export const atItsCore = (problem: Problem): Problem => {
  if (problem.minorTimes === 0 || problem.minorTimes === problem.times) return problem
  const findings = leadingAmong(problem.findings)
  return {
    ...problem,
    findings,
    ...occurrencesOf(findings),
    minorTimes: 0,
    cost: costOf(findings),
    isQuietSinceFix: isQuietSince(problem.fix, findings),
  }
}

/** The problem that a finding makes alone. A group that begins with that finding keeps the id. */
const problemOfOne = (finding: FindingId): ProblemId => problemId(finding)

/** It must differ from the id of a group which began with that finding. */
export const problemTakenOut = (finding: FindingId): ProblemId => problemId(`${finding} alone`)

/** A finding that the user took out of its problem. */
export const takenOut = (finding: FixableFinding): FixableFinding => ({
  ...finding,
  problem: problemTakenOut(finding.id),
  isUngrouped: true,
  cause: undefined,
  rule: finding.rule && { ...finding.rule, group: undefined },
})

/** What a finding shares with those like it, where no cause was found for it. */
const likenessOf = (finding: Finding, { permission, rule, uncheckedRound }: FixOptions): string | undefined => {
  if (finding.method === "free") return `${finding.kind} ${kindRule(finding) === undefined ? "harmless" : ""}`
  if (permission) return permission.key
  if (uncheckedRound && finding.kind === "inaccurate_self_report") return STOP_HOOK_KEY
  return rule?.group === undefined ? undefined : `rules ${rule.group}`
}

/** The problem that each of a project's findings belongs to. */
export const problemsOfFindings = (
  findings: ReadonlyArray<Finding>,
  causeOf: ReadonlyMap<FindingId, Pick<Cause, "key">>,
  options: ReadonlyMap<FindingId, FixOptions>,
): ((finding: Finding) => ProblemId) => {
  const likeness = (finding: Finding): string | undefined => likenessOf(finding, options.get(finding.id) ?? {})
  const alike = groupedBy(
    findings.filter(({ id }) => !causeOf.has(id)).sort((a, b) => a.foundAt - b.foundAt || a.at - b.at),
    likeness,
  )
  return (finding) => {
    const cause = causeOf.get(finding.id)
    if (cause) return problemId(cause.key)
    const shared = likeness(finding)
    if (finding.method === "free") return problemId(`${finding.project}\n${shared}`)
    const first = shared === undefined ? undefined : alike.get(shared)?.[0]
    return problemOfOne((first ?? finding).id)
  }
}
