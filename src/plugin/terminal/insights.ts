import { fileName } from "../../events/paths.ts"
import type { FindingView, Insights, RebuildView } from "../../projections/queries/insights.ts"
import { describeFix, describeRepeats, FIX_STATUSES, noFixReason } from "../views/fix-words.ts"
import { compact, counted, day, shortId, shortPath, shortSession, turnRanges } from "../views/words.ts"
import { periodOf } from "./coverage.ts"
import type { Page } from "./page.ts"

const REPEATS_SHOWN = 3
const CACHE_LIFETIME_MS = 5 * 60_000

export const field = (name: string): { readonly lead: string } => ({ lead: `  ${name.padEnd(9)}` })

const whereOf = (finding: FindingView, withProject: boolean): string =>
  [
    `${finding.turns.length === 1 ? "turn" : "turns"} ${turnRanges(finding.turns)}`,
    `session ${shortSession(finding.sessionId)}`,
    withProject && finding.project && fileName(finding.project),
    finding.at && day(finding.at),
  ]
    .filter(Boolean)
    .join(" · ")

/** What the agent had been told stands in where the developer said nothing. */
export const renderWords = (page: Page, { words, quotes }: FindingView, maxLines: number): ReadonlyArray<string> => {
  const said = words ?? quotes.find(({ speaker }) => speaker === "instructions")?.text
  const lead = field(words === null ? "Told" : "You said")
  return said === undefined ? [] : page.paragraph(said, { ...lead, quoted: true, maxLines })
}

const renderFinding = (page: Page, finding: FindingView, fix: string, withProject: boolean): ReadonlyArray<string> => [
  ...page.paragraph(finding.label, { lead: `${shortId(finding.id)}   `, leadTone: "accent", tone: "bold" }),
  ...renderWords(page, finding, 2),
  ...page.paragraph(finding.headline, { ...field("What"), maxLines: 4 }),
  ...page.paragraph(whereOf(finding, withProject), { ...field("Where"), maxLines: 2 }),
  ...page.paragraph(fix, { ...field("Fix"), tone: finding.fix ? "good" : "dim" }),
  "",
]

/** The problems that came back in more than one session, and are still to be fixed. */
const renderRepeats = (page: Page, { fixes, project }: Insights): ReadonlyArray<string> => {
  const repeats = fixes.filter(({ sessions, outcome }) => sessions > 1 && outcome.status === "waiting")
  const lines = repeats.slice(0, REPEATS_SHOWN).flatMap((fix) => {
    const where = project === null ? ` · ${fileName(fix.project)}` : ""
    return [
      ...page.paragraph(describeRepeats(fix) + where, { lead: `${shortId(fix.id)}   `, leadTone: "accent" }),
      ...page.paragraph(describeFix(fix), { ...field("Fix"), tone: "good", maxLines: 3 }),
    ]
  })
  return lines.length === 0 ? [] : [page.paint("bold", "Repeats"), ...lines, "", page.paint("bold", "Findings")]
}

export const describeRebuilds = (rebuilds: ReadonlyArray<Omit<RebuildView, "at">>): string => {
  const tokens = rebuilds.reduce((sum, { tokensWritten }) => sum + tokensWritten, 0)
  const switched = rebuilds.filter(({ modelChanged }) => modelChanged).length
  const paused = rebuilds.filter(({ modelChanged, pauseMs }) => !modelChanged && pauseMs > CACHE_LIFETIME_MS).length
  const causes = [
    paused > 0 && `${paused} after a pause of over 5 minutes`,
    switched > 0 && `${switched} after a change of model`,
  ].filter(Boolean)
  const summary = `The prompt cache was rebuilt ${counted(rebuilds.length, "time")}, writing ${compact(tokens)} tokens again`
  return `${summary}${causes.length > 0 ? `: ${causes.join(", ")}` : ""}.`
}

export interface InsightsLayout {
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
    const { note, origin, outcome } = finding.fix
    if (first !== finding) return `The same as for ${shortId(first.id)}.`
    const status = outcome.status === "waiting" ? "" : `${FIX_STATUSES[outcome.status]}. `
    return `${status}${describeFix(finding.fix)}${origin === "other_project" ? `\n${note}` : ""}`
  }
  const found = findings.length === 0 ? "No findings" : counted(findings.length, "finding")
  const unjudged = coverage.sessions - coverage.judged
  // Some always are, so it is said only where silence would pass for a clean record.
  const mayMislead = unjudged > 0 && (coverage.judged === 0 || findings.length === 0)
  const notes = [
    mayMislead &&
      `${counted(unjudged, "session")} had only the free checks. Broken rules and false reports take the judge: \`${command} judge status\`.`,
    findings.length > shown.length &&
      `${findings.length - shown.length} more: add \`--limit 0\` to \`${command} insights\`.`,
    beyondPreset > 0 && `${beyondPreset} more of other kinds: add \`--preset all\` to \`${command} insights\`.`,
    coverage.problems.length > 0 &&
      `${counted(coverage.problems.length, "file")} could not be read in full: \`${command} scan\` says which.`,
    shown[0] && `See one with its conversation: \`${command} show ${shortId(shown[0].id)}\`.`,
    insights.fixes.length > 0 &&
      `See the fixes, with their backtests and outcomes: \`${command} fixes${project === null ? " --all" : ""}\`.`,
  ].filter((note) => typeof note === "string")
  return [
    ...page.paragraph(`${found} in ${counted(coverage.sessions, "session")}`, { tone: "bold" }),
    ...page.paragraph(`${project === null ? "All projects" : shortPath(project)}${periodOf(coverage)}`, {
      tone: "dim",
    }),
    "",
    ...renderRepeats(page, insights),
    ...shown.flatMap((finding) => renderFinding(page, finding, fixLine(finding), project === null)),
    ...(cacheRebuilds.length > 0 ? [...page.paragraph(describeRebuilds(cacheRebuilds)), ""] : []),
    ...(command === undefined ? [] : notes.flatMap((note) => page.paragraph(note, { tone: "dim" }))),
  ]
}
