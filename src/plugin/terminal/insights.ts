import { rebuildTotals } from "../../projections/findings/rebuilds.ts"
import { isMinor } from "../../projections/problems/severity.ts"
import type { Insights } from "../../projections/queries/insights.ts"
import { hint } from "../hints/hint.ts"
import { describeRebuilds, describeUnreadFiles, periodOf } from "../views/coverage.ts"
import { countProblems, describeMended, describeProblemCount } from "../views/problem.ts"
import { counted, joined, projectName, shortId } from "../views/words.ts"
import { renderFindingInBrief } from "./finding.ts"
import type { Page } from "./page.ts"
import { renderProblemInBrief } from "./problem.ts"

interface InsightsLayout {
  readonly limit: number
  /** No command can be run on the sample, so it is given no next step. */
  readonly isSample?: boolean
  /** Lists what the agent mended by itself, in place of summing it up. */
  readonly listsMended?: boolean
}

const nextSteps = (insights: Insights, { limit, listsMended }: InsightsLayout): ReadonlyArray<string> => {
  const { problems, mended, coverage, beyondPreset } = insights
  const shown = problems.slice(0, limit)
  const toApply = shown.find(({ fix }) => fix?.canApply)
  const unjudged = coverage.sessions - coverage.judged
  // Some always are, so it is said only where silence would pass for a clean record.
  const mayMislead = unjudged > 0 && (coverage.judged === 0 || problems.every(isMinor))
  const leftOut = problems.length - shown.length + (listsMended ? Math.max(0, mended.times - limit) : 0)
  const slips = insights.findings.find(({ id }) => id === mended.findings[0])
  return [
    shown[0] && `See the evidence: ${hint(`show ${shortId(shown[0].id)}`)}.`,
    toApply && `See the diff and apply a fix: ${hint(`fix apply ${shortId(toApply.id)}`)}.`,
    leftOut > 0 && `${leftOut} more: add \`--limit 0\` to ${hint("insights")}.`,
    beyondPreset > 0 &&
      `${counted(beyondPreset, "more finding")} of other kinds: add \`--preset all\` to ${hint("insights")}.`,
    slips && !listsMended && `List the slips: add \`--kind ${slips.kind}\` to ${hint("insights")}.`,
    mayMislead &&
      `${counted(unjudged, "session")} had only the free checks. Broken rules and false reports take the judge: ${hint("judge status")}.`,
    coverage.problems.length > 0 && describeUnreadFiles(coverage.problems.length),
  ].filter((step) => typeof step === "string")
}

const renderMended = (page: Page, insights: Insights, layout: InsightsLayout): ReadonlyArray<string> => {
  const summary = describeMended(insights.mended)
  if (summary === undefined) return []
  const ids = new Set(layout.listsMended ? insights.mended.findings.slice(0, layout.limit) : [])
  const listed = insights.findings.filter(({ id }) => ids.has(id))
  return [
    ...page.paragraph(summary),
    ...listed.flatMap((finding) => renderFindingInBrief(page, finding, insights.project === null)),
  ]
}

export const renderInsights = (page: Page, insights: Insights, layout: InsightsLayout): Array<string> => {
  const { problems, coverage, project, cacheRebuilds } = insights
  const shown = problems.slice(0, layout.limit)
  const count = describeProblemCount(countProblems(problems), coverage.sessions)
  const heading = joined(project === null ? "All projects" : projectName(project), count + periodOf(coverage))
  const asides = [
    ...renderMended(page, insights, layout),
    ...(cacheRebuilds.length > 0 ? page.paragraph(describeRebuilds(rebuildTotals(cacheRebuilds))) : []),
  ]
  const steps = layout.isSample ? [] : nextSteps(insights, layout)
  return [
    ...page.paragraph(heading, { tone: "bold" }),
    "",
    ...shown.flatMap((problem, index) => [
      ...renderProblemInBrief(page, problem, {
        rank: String(index + 1).padEnd(String(shown.length).length + 2),
        withProject: project === null || problem.projects.length > 1,
      }),
      "",
    ]),
    ...(asides.length > 0 ? [...asides, ""] : []),
    ...steps.flatMap((step) => page.paragraph(step, { tone: "dim" })),
  ]
}
