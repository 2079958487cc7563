// Finds one fix by an id that some list showed: its own, its problem's, its rule's, or that of one of its findings.
import { ProblemId } from "../../events/ids.ts"
import { Preset } from "../../events/kinds.ts"
import type { AuditedRule } from "../audit/audit.ts"
import type { RuleView } from "../audit/rule-view.ts"
import { inFull } from "../findings/listed.ts"
import type { Finding } from "../findings/merge.ts"
import { minorLast } from "../findings/minor.ts"
import { allUnderPreset } from "../findings/presets.ts"
import type { ChosenFix } from "../fixes/choose.ts"
import { type Fix, type FixSummary, guardKey } from "../fixes/fix.ts"
import { detailsOf, idOf, type ListedFix, listFixes } from "../fixes/fixes.ts"
import { listProblems } from "../problems/list.ts"
import type { Problem } from "../problems/problem.ts"
import type { Query } from "../store/store.ts"
import { askFindings, type Findings } from "./findings-model.ts"
import type { InsightsQuery } from "./insights.ts"
import { problemWithId } from "./problem.ts"
import { type ProblemView, problemView } from "./problem-view.ts"

interface Named {
  readonly fix: ListedFix
  /** Set where the fix shows only with a finding, and not in a list of its own. */
  readonly via?: ChosenFix | undefined
}

/** The ids of the user's rules that a fix enforces. */
const rulesOf = ({ project, idea, choices }: ListedFix): ReadonlyArray<string> =>
  project.facts.guards
    .filter(({ guard }) => idea.key === guardKey(guard) || choices.some(({ finding }) => finding.guard === guard))
    .flatMap(({ rule }) => rule ?? [])

/** The user may have seen an id under any preset, here or in its own project. The query's own view wins. */
const fixesById = (findings: Findings, { current, preset }: InsightsQuery): ReadonlyMap<string, Named> => {
  const found = new Map<string, Named>()
  const add = (id: string, named: Named): unknown => found.has(id) || found.set(id, named)
  for (const seenFrom of new Set([current, undefined])) {
    for (const under of new Set([preset, ...Preset.literals])) {
      const { problems, fixes } = listProblems(findings, { preset: under, project: seenFrom })
      for (const fix of fixes) add(idOf(fix), { fix })
      for (const { id, fix } of problems) if (fix) add(id, { fix })
      for (const fix of fixes) for (const rule of rulesOf(fix)) add(rule, { fix })
      for (const fix of listFixes(findings, allUnderPreset(findings.listed(), under), seenFrom)) {
        add(idOf(fix), { fix, via: fix.choices[0] })
        for (const via of fix.choices) add(via.finding.id, { fix, via })
      }
    }
  }
  return found
}

export interface FixName {
  readonly id: string
  /** The fix that it stands for. The two are equal, unless `id` is a problem's, a finding's or a rule's. */
  readonly fix: string
}

export const readFixNames = (query: InsightsQuery): Query<ReadonlyArray<FixName>> =>
  askFindings((findings) => Array.from(fixesById(findings, query), ([id, { fix }]) => ({ id, fix: idOf(fix) })))

/** It lists its findings only if it was named as a fix that some list offers. */
type NamedFix = FixSummary & Partial<Pick<Fix, "findings">>

const inDetail = (named: Named | undefined): NamedFix | undefined => {
  const details = named && detailsOf(named.fix)
  return named?.via ? details?.seenFrom(named.via) : details?.fix
}

export const readFix = (id: string, query: InsightsQuery): Query<NamedFix | undefined> =>
  askFindings((findings) => inDetail(fixesById(findings, query).get(id)))

export interface Subject {
  /** What the id named. */
  readonly subject: "problem" | "finding" | "fix" | "rule"
  /** Set where the id named a rule. */
  readonly rule?: { readonly audit: AuditedRule; readonly view: RuleView }
  readonly problem?: ProblemView
  /** The fix itself, or that of the problem or finding. */
  readonly fix: FixSummary | null
  /** The finding itself, or those of the problem or fix, newest first and the minor ones last. */
  readonly findings: ReadonlyArray<Finding>
}

const withoutFindings = ({ findings, ...summary }: NamedFix): FixSummary => summary

const problemSubject = (findings: Findings, problem: Problem): Subject => {
  const view = problemView(problem, findings.load)
  return {
    subject: "problem",
    problem: view,
    fix: view.fix,
    findings: problem.findings.map((each) => inFull(each, findings.load)),
  }
}

/** What `explain` starts from, given the whole id of a problem, a finding or a fix. */
export const readSubject = (id: string, query: InsightsQuery): Query<Subject> =>
  askFindings((findings) => {
    const { listed, load } = findings
    const problem = problemWithId(findings, ProblemId.make(id), query)
    if (problem) return problemSubject(findings, problem)
    const fixes = fixesById(findings, query)
    const fix = inDetail(fixes.get(id))
    const [finding] = findings.named([id])
    if (finding || !fix)
      return { subject: "finding", fix: fix ?? null, findings: finding ? [inFull(finding, load)] : [] }
    const answered = new Set<string>(
      fix.findings ?? [...fixes].flatMap(([name, named]) => (idOf(named.fix) === id ? name : [])),
    )
    const its = listed()
      .filter((each) => answered.has(each.id))
      .sort(minorLast)
    return { subject: "fix", fix: withoutFindings(fix), findings: its.map((each) => inFull(each, load)) }
  })
