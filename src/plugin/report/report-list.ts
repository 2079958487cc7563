// The problems that one preset shows, with their evidence and fixes, as the page takes them.

import { commonestFirst } from "../../projections/collections.ts"
import { isFinding } from "../../projections/findings/listed.ts"
import type { Finding } from "../../projections/findings/merge.ts"
import { minorLast } from "../../projections/findings/minor.ts"
import { DIMENSIONS } from "../../projections/findings/presets.ts"
import type { FixSummary } from "../../projections/fixes/fix.ts"
import { isMinor } from "../../projections/problems/severity.ts"
import { type FindingView, findingView, type Insights, oneSessionPromptOf } from "../../projections/queries/insights.ts"
import type { ProblemView } from "../../projections/queries/problem-view.ts"
import { periodOf } from "../views/coverage.ts"
import { keyEvidenceOf } from "../views/finding.ts"
import { noFixReason } from "../views/fix.ts"
import {
  countProblems,
  describeCost,
  describeItsFix,
  describeMended,
  describeNoFix,
  describeProblemCount,
  describeRecurrence,
  describeWhere,
} from "../views/problem.ts"
import type { ReportFinding, ReportLine, ReportList, ReportProblem } from "./report-data.ts"
import { reportFix } from "./report-fix.ts"

/** A finding or prompt that the file may hold. */
export interface Held {
  readonly finding: Finding
  readonly lines: ReadonlyArray<ReportLine>
  /** The place of those lines among the file's conversations. */
  readonly conversation: number
}

export interface ListSources {
  readonly held: ReadonlyMap<string, Held>
  readonly nameOf: (project: string) => string
}

export const timeOf = (at: string | null): number => (at === null ? 0 : Date.parse(at))

export const evidenceIdsOf = ({ findings, prompts }: ProblemView): ProblemView["findings"] => [
  ...findings,
  ...prompts.map(({ id }) => id),
]

/** One piece of evidence as this preset labels it. What the agent mended by itself has no problem. */
interface Listed extends Held {
  readonly view: FindingView
  readonly problem: ProblemView | undefined
}

/** A fix of its own that no list offers has not earned its place, so only the general rule stands in, and not
 * for a minor finding. */
const fixOf = ({ view, problem }: Listed): FixSummary | null =>
  problem?.fix ?? (view.fix?.origin === "kind" && !isMinor(view) ? view.fix : null)

const reportFinding = (listed: Listed, project: string): ReportFinding => {
  const { view, problem, finding, lines, conversation } = listed
  const words = isFinding(view) ? view.words : (view.quotes[0]?.text ?? null)
  const evidence = keyEvidenceOf(view).map(({ caption, text, isCode }) => ({ caption, text, isCode }))
  const onCard = new Set([words, ...evidence.map(({ text }) => text)])
  const citedTurns = lines.flatMap(([, , text, , cited]) => (cited === null ? [] : [text]))
  const cited = new Set([...view.quotes.map(({ text }) => text), ...citedTurns])
  const fix = fixOf(listed)
  return {
    isFinding: isFinding(view),
    id: view.id,
    kinds: [view.kind, ...view.also],
    label: view.label,
    severity: view.severity,
    project,
    session: view.sessionId,
    at: timeOf(view.at),
    words,
    headline: view.headline,
    evidence,
    alsoCited: [...cited].filter((text) => !onCard.has(text)).join("\n"),
    fix: fix?.id ?? null,
    noFix: fix ? null : problem && !isMinor(view) ? describeNoFix(problem) : noFixReason(view),
    prompt: oneSessionPromptOf({ ...finding, kind: view.kind }),
    conversation,
  }
}

const reportProblem = (problem: ProblemView, { held, nameOf }: ListSources): ReportProblem => {
  const all = evidenceIdsOf(problem)
  const evidence = all
    .flatMap((id) => held.get(id)?.finding ?? [])
    .sort(minorLast)
    .map(({ id }) => id)
  return {
    id: problem.id,
    title: problem.title,
    label: problem.label,
    severity: problem.severity,
    where: problem.projects.length > 1 ? describeWhere(problem) : nameOf(problem.project),
    recurrence: describeRecurrence(problem),
    cost: describeCost(problem.cost),
    lastAt: timeOf(problem.lastAt),
    // The title of what was said again quotes it already.
    words: problem.kind === "said_again" ? null : problem.words,
    itsFix: describeItsFix(problem),
    fix: problem.fix?.id ?? null,
    evidence,
    elsewhere: all.length - evidence.length,
  }
}

export const reportList = (insights: Insights, sources: ListSources): ReportList => {
  const { problems, mended, coverage } = insights
  const { held, nameOf } = sources
  const views = new Map<string, FindingView>(insights.findings.map((view) => [view.id, view]))
  const listedAmong = (ids: ReadonlyArray<string>, problem?: ProblemView): ReadonlyArray<Listed> =>
    ids
      .flatMap((id) => held.get(id) ?? [])
      .map((each) => ({ ...each, problem, view: views.get(each.finding.id) ?? findingView(each.finding, undefined) }))
  const listed = [
    ...problems.flatMap((problem) => listedAmong(evidenceIdsOf(problem), problem)),
    ...listedAmong(mended.findings),
  ]
  const findings = listed.map((each) => reportFinding(each, nameOf(each.view.project)))
  const fixes = new Map([...listed.flatMap((each) => fixOf(each) ?? []), ...insights.fixes].map((fix) => [fix.id, fix]))
  const ofProblems = new Set(problems.map(({ fix }) => fix?.id))
  const kinds = commonestFirst(listed.flatMap(({ view }) => [view.kind, ...view.also]))
  const mendedSummary = describeMended(mended)
  return {
    summary:
      coverage.sessions === 0
        ? "Nothing to show yet"
        : describeProblemCount(countProblems(problems), coverage.sessions) + periodOf(coverage),
    problems: problems.map((problem) => reportProblem(problem, sources)),
    mended: mendedSummary === undefined ? null : { summary: mendedSummary, findings: mended.findings },
    findings,
    fixes: Array.from(fixes.values(), (fix) => reportFix(fix, nameOf(fix.project))),
    otherFixes: insights.fixes.map(({ id }) => id).filter((id) => !ofProblems.has(id)),
    kinds: kinds.map((key) => ({ key, label: DIMENSIONS[key].label })),
    projects: commonestFirst(findings.map(({ project }) => project)),
  }
}
