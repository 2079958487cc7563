import { rebuildTotals } from "../../projections/findings/rebuilds.ts"
import type { FixSummary } from "../../projections/fixes/fix.ts"
import type { FindingView, Insights } from "../../projections/queries/insights.ts"
import { describeRebuilds, describeTally, describeUnreadFiles, periodOf } from "../views/coverage.ts"
import { whereOf } from "../views/finding.ts"
import { fixView, noFixReason } from "../views/fix.ts"
import { describeProjects, describeRepeats, repeatsAmong } from "../views/repeats.ts"
import { counted, joined, shortId, shortPath } from "../views/words.ts"
import { renderWords } from "./finding.ts"
import { field, type Page } from "./page.ts"

const REPEATS_SHOWN = 3

const fixWithStatus = (fix: FixSummary): string => {
  const { status, summary } = fixView(fix)
  return status === null ? summary : `${status}. ${summary}`
}

const renderFinding = (page: Page, finding: FindingView, fix: string, withProject: boolean): ReadonlyArray<string> => {
  const { turns, session, project, day } = whereOf(finding)
  return [
    ...page.paragraph(finding.label, { lead: `${shortId(finding.id)}   `, leadTone: "accent", tone: "bold" }),
    ...renderWords(page, finding, 2),
    ...page.paragraph(finding.headline, { ...field("What"), maxLines: 4 }),
    ...page.paragraph(joined(turns, session, withProject && project, day), { ...field("Where"), maxLines: 2 }),
    ...page.paragraph(fix, { ...field("Fix"), tone: finding.fix ? "good" : "dim" }),
    "",
  ]
}

const renderRepeats = (page: Page, { findings, project }: Insights): ReadonlyArray<string> => {
  const lines = repeatsAmong(findings)
    .slice(0, REPEATS_SHOWN)
    .flatMap((repeat) => [
      ...page.paragraph(joined(describeRepeats(repeat), project === null && describeProjects(repeat.findings)), {
        lead: `${shortId(repeat.fix.id)}   `,
        leadTone: "accent",
      }),
      ...page.paragraph(fixWithStatus(repeat.fix), { ...field("Fix"), tone: "good", maxLines: 3 }),
    ])
  return lines.length === 0 ? [] : [page.paint("bold", "Repeats"), ...lines, "", page.paint("bold", "Findings")]
}

interface InsightsLayout {
  readonly limit: number
  /** How the reader would run the next command; absent where no next step should be offered. */
  readonly command?: string | undefined
}

export const renderInsights = (page: Page, insights: Insights, { limit, command }: InsightsLayout): Array<string> => {
  const { findings, coverage, project, beyondPreset, cacheRebuilds } = insights
  const shown = findings.slice(0, limit)
  const firstWithFix = new Map(shown.toReversed().map((finding) => [finding.fix?.id, finding]))
  const fixLine = (finding: FindingView): string => {
    const first = firstWithFix.get(finding.fix?.id) ?? finding
    if (finding.fix === null) return noFixReason(finding)
    const { note, origin } = finding.fix
    if (first !== finding) return `The same as for ${shortId(first.id)}.`
    return `${fixWithStatus(finding.fix)}${origin === "other_project" ? `\n${note}` : ""}`
  }
  const unjudged = coverage.sessions - coverage.judged
  // Some always are, so it is said only where silence would pass for a clean record.
  const mayMislead = unjudged > 0 && (coverage.judged === 0 || findings.length === 0)
  const notes = [
    mayMislead &&
      `${counted(unjudged, "session")} had only the free checks. Broken rules and false reports take the judge: \`${command} judge status\`.`,
    findings.length > shown.length &&
      `${findings.length - shown.length} more: add \`--limit 0\` to \`${command} insights\`.`,
    beyondPreset > 0 && `${beyondPreset} more of other kinds: add \`--preset all\` to \`${command} insights\`.`,
    coverage.problems.length > 0 && describeUnreadFiles(coverage.problems.length, command),
    shown[0] && `See one with its conversation: \`${command} show ${shortId(shown[0].id)}\`.`,
    insights.fixes.length > 0 &&
      `See the fixes, with their backtests and outcomes: \`${command} fixes${project === null ? " --all" : ""}\`.`,
  ].filter((note) => typeof note === "string")
  return [
    ...page.paragraph(describeTally(insights), { tone: "bold" }),
    ...page.paragraph(`${project === null ? "All projects" : shortPath(project)}${periodOf(coverage)}`, {
      tone: "dim",
    }),
    "",
    ...renderRepeats(page, insights),
    ...shown.flatMap((finding) => renderFinding(page, finding, fixLine(finding), project === null)),
    ...(cacheRebuilds.length > 0 ? [...page.paragraph(describeRebuilds(rebuildTotals(cacheRebuilds))), ""] : []),
    ...(command === undefined ? [] : notes.flatMap((note) => page.paragraph(note, { tone: "dim" }))),
  ]
}
