// The one list of problems that every surface shows and counts from.
import type { FindingId, ProblemId } from "../../events/ids.ts"
import type { Kind, Preset } from "../../events/kinds.ts"
import { commonestFirst } from "../collections.ts"
import { costOf } from "../findings/cost.ts"
import { isEvidence } from "../findings/listed.ts"
import { countMinor, isPattern, minorLast } from "../findings/minor.ts"
import { underPreset } from "../findings/presets.ts"
import { isRepeat, occurrencesOf } from "../findings/repeat.ts"
import type { FixableFinding } from "../fixes/facts.ts"
import { type FixSources, guardsInPlace, type ListedFix, listFixes } from "../fixes/fixes.ts"
import { earnsItsPlace, isBegun } from "../fixes/offer.ts"
import { groupedBy } from "../memo.ts"
import { hasMembers, isQuietSince, leadingAmong, type Members, type Problem } from "./problem.ts"
import { rankProblems } from "./rank.ts"
import { severityOf } from "./severity.ts"

export interface ProblemFilters {
  /** Absent for all projects. */
  readonly project?: string | undefined
  readonly since?: number | undefined
  readonly kind?: Kind | undefined
  readonly preset: Preset
}

export interface ProblemList {
  /** Best to fix first. */
  readonly problems: ReadonlyArray<Problem>
  /** Slips with tools that the agent mended by itself, and that call for no fix. */
  readonly mended: ReadonlyArray<FixableFinding>
  /** Those that the user has answered, newest first. */
  readonly answered: ReadonlyArray<FixableFinding>
  /** How many findings only a wider preset shows. */
  readonly beyondPreset: number
  /** The problems' fixes in their order, and then any other that has been begun. */
  readonly fixes: ReadonlyArray<ListedFix>
}

export interface ProblemSources extends FixSources {
  /** Newest first. For a project, with the findings that its problems have in other projects. */
  readonly around: (project?: string) => ReadonlyArray<FixableFinding>
  /** The projects that have a guard in their settings. */
  readonly guarded: ReadonlyArray<string>
}

/** The value that most of the findings have. In a tie, that of the newer one. */
const commonest = <A>(findings: Members, pick: (finding: FixableFinding) => A): A => {
  if (findings.length === 1) return pick(findings[0])
  return commonestFirst(findings.map(pick))[0] ?? pick(findings[0])
}

/** What can stop a call beats what can only ask. */
const STRENGTHS: Readonly<Record<ListedFix["idea"]["_tag"], number>> = {
  Guard: 5,
  Permission: 4,
  StopHook: 3,
  Drafted: 2,
  Rule: 1,
  KindRule: 0,
}

/**
 * Of the fixes that its findings call for: one that the user has begun, else the one that answers most of them. A guard
 * comes before all, since it is chosen only where a permission prompt does not do.
 */
const fixAmong = (findings: Members, fixOf: ReadonlyMap<FindingId, ListedFix>): ListedFix | undefined => {
  if (findings.length === 1) return fixOf.get(findings[0].id)
  const scored = Array.from(
    groupedBy(findings, ({ id }) => fixOf.get(id)),
    ([fix, answered]) => (fix ? [{ fix, answered: answered.length, strength: STRENGTHS[fix.idea._tag] }] : []),
  ).flat()
  const [best] = scored.sort(
    (a, b) =>
      Number(b.fix.idea._tag === "Guard") - Number(a.fix.idea._tag === "Guard") ||
      Math.sign(b.strength) - Math.sign(a.strength) ||
      Number(isBegun(b.fix)) - Number(isBegun(a.fix)) ||
      b.answered - a.answered ||
      b.strength - a.strength,
  )
  return best?.fix
}

const problemOf = (id: ProblemId, findings: Members, fixOf: ReadonlyMap<FindingId, ListedFix>): Problem => {
  const leading = leadingAmong(findings)
  const kind = commonest(leading, (finding) => finding.kind)
  const fix = fixAmong(leading, fixOf) ?? fixAmong(findings, fixOf)
  return {
    id,
    kind,
    project: commonest(leading, ({ project }) => project),
    findings,
    ...occurrencesOf(findings),
    minorTimes: countMinor(findings),
    severity: severityOf(kind, findings),
    cost: costOf(findings),
    fix,
    isQuietSinceFix: isQuietSince(fix, findings),
  }
}

/** The agent recovers from these within the same round, without the developer. */
export const isSlipWithTools = ({ kind }: Pick<Problem, "kind">): boolean =>
  kind === "edit_retry" || kind === "repeated_call"

/** The findings that a view shows. What has become a pattern is shown whatever the preset. */
const shownOf = (findings: ReadonlyArray<FixableFinding>, preset: Preset): ReadonlyArray<FixableFinding> => {
  const open = groupedBy(
    findings.filter((finding) => !finding.answer && !isSlipWithTools(finding)),
    ({ problem }) => problem,
  )
  const recurs = ({ problem }: FixableFinding): boolean => {
    const alike = open.get(problem) ?? []
    return alike.length > 1 && isPattern(alike)
  }
  return findings
    .map((finding) => underPreset(finding, preset) ?? (recurs(finding) ? finding : undefined))
    .filter((finding) => finding !== undefined)
}

export const listProblems = (
  sources: ProblemSources,
  { project, since = 0, kind, preset }: ProblemFilters,
): ProblemList => {
  const isOfKind = (finding: FixableFinding): boolean =>
    kind === undefined || finding.kind === kind || finding.also.includes(kind)
  const recent = sources.around(project).filter(({ at }) => at >= since)
  const shown = shownOf(recent, preset).filter(isOfKind)
  const open = shown.filter(({ answer }) => !answer)

  const fixes = listFixes(sources, shown.filter(isEvidence), undefined, project)
  const fixOf = new Map<FindingId, ListedFix>()
  for (const fix of fixes.filter((each) => isBegun(each) || earnsItsPlace(each)))
    for (const { finding } of fix.choices) fixOf.set(finding.id, fix)

  const all: Array<Problem> = []
  for (const [id, findings] of groupedBy(open.toSorted(minorLast), ({ problem }) => problem))
    if (hasMembers(findings)) all.push(problemOf(id, findings, fixOf))
  const isMended = (problem: Problem): boolean => isSlipWithTools(problem) && !(problem.fix && isRepeat(problem))
  const problems = rankProblems(all.filter((problem) => !isMended(problem)))
  const mended = all.filter(isMended)
  const offered = [...problems, ...mended].map(({ fix }) => fix).filter((fix) => fix !== undefined)
  const withFindings = [...new Set([...offered, ...fixes.filter(isBegun)])]
  const isFiltered = since > 0 || kind !== undefined
  const guardsAlone = (isFiltered ? [] : sources.guarded)
    .filter((path) => path === (project ?? path))
    .flatMap((path) => guardsInPlace(sources.projectAt(path)))
    .filter((guard) => !withFindings.some(({ idea }) => idea.key === guard.idea.key))
  return {
    problems,
    mended: mended.flatMap(({ findings }) => findings),
    answered: shown.filter(({ answer }) => answer),
    beyondPreset: recent.filter((finding) => !finding.answer && isOfKind(finding)).length - open.length,
    fixes: [...withFindings, ...guardsAlone],
  }
}
