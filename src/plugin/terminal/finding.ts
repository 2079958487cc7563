import type { ConversationLine } from "../../projections/findings/conversation.ts"
import type { FixSummary } from "../../projections/fixes/fix.ts"
import { isMinor } from "../../projections/problems/severity.ts"
import type { FindingView } from "../../projections/queries/insights.ts"
import { hint } from "../hints/hint.ts"
import { evidenceOf, leadWordsOf, turnView, whereOf } from "../views/finding.ts"
import { noFixReason } from "../views/fix.ts"
import { MINOR_MEANS, minorMark } from "../views/minor.ts"
import { day, joined, shortId, shortPath } from "../views/words.ts"
import { renderFix } from "./fixes.ts"
import { field, type Page } from "./page.ts"

const renderWords = (page: Page, finding: FindingView, maxLines: number): ReadonlyArray<string> => {
  // Said again quotes the developer in its headline already.
  const words = finding.kind === "said_again" ? undefined : leadWordsOf(finding)
  return words ? page.paragraph(words.text, { ...field(words.caption), quoted: true, maxLines }) : []
}

export const renderTurn = (page: Page, line: ConversationLine): ReadonlyArray<string> => {
  const { turn, speaker, text, role, gap } = turnView(line)
  return [
    ...(gap === null ? [] : [page.paint("dim", `        ⋮ ${gap}`)]),
    ...page.paragraph(text, {
      lead: `${role === null || role === "request" ? " " : ">"} ${String(turn).padStart(5)} ${speaker.padEnd(7)}`,
      leadTone: role === null ? "dim" : "accent",
      tone: role === null ? "dim" : "plain",
      maxLines: role === null ? 2 : 6,
    }),
  ]
}

/** What a subagent did, and what was said in another session, is in no turn of the conversation. */
const renderQuotesFromElsewhere = (page: Page, finding: FindingView): ReadonlyArray<string> =>
  evidenceOf(finding)
    .filter(({ subagent, earlierSession }) => subagent ?? earlierSession)
    .flatMap(({ caption, text }) => [
      "",
      page.paint("bold", caption),
      ...page.paragraph(text, { lead: "  ", quoted: true, maxLines: 6 }),
    ])

/** Any other severity follows from the kind, which is said already. */
export const renderSeverity = (page: Page, subject: Pick<FindingView, "severity">): ReadonlyArray<string> =>
  isMinor(subject) ? page.paragraph(MINOR_MEANS, field("Severity")) : []

/** One entry in a list of evidence. */
export const renderFindingInBrief = (page: Page, finding: FindingView, withProject: boolean): ReadonlyArray<string> => {
  const { turns, session, project, day } = whereOf(finding)
  const lead = `  ${shortId(finding.id)}  `
  return [
    ...page.paragraph(finding.headline, { lead, leadTone: "accent", maxLines: 3 }),
    ...page.paragraph(joined(minorMark(finding), turns, session, withProject && project, day), {
      lead: " ".repeat(lead.length),
      tone: "dim",
      maxLines: 2,
    }),
  ]
}

export const renderItsFix = (page: Page, fix: FixSummary): ReadonlyArray<string> => [
  ...renderFix(page, fix),
  ...(fix.canApply
    ? ["", ...page.paragraph(`See the diff and apply it: ${hint(`fix apply ${shortId(fix.id)}`)}.`, { tone: "dim" })]
    : []),
]

export const renderFindingInFull = (
  page: Page,
  finding: FindingView,
  conversation: ReadonlyArray<ConversationLine>,
): ReadonlyArray<string> => [
  ...page.paragraph(finding.label, { lead: `${finding.id}  `, leadTone: "accent", tone: "bold" }),
  ...page.paragraph(finding.headline),
  "",
  ...renderSeverity(page, finding),
  ...renderWords(page, finding, 6),
  ...page.paragraph(shortPath(finding.project), field("Project")),
  ...page.paragraph(`${finding.sessionId}${finding.at ? `, ${day(finding.at)}` : ""}`, field("Session")),
  ...(finding.answer ? page.paragraph(`You answered "${finding.answer}".`, field("Answer")) : []),
  "",
  page.paint("bold", "Conversation"),
  ...conversation.flatMap((line) => renderTurn(page, line)),
  ...renderQuotesFromElsewhere(page, finding),
  "",
  page.paint("bold", "Fix"),
  ...(finding.fix ? renderItsFix(page, finding.fix) : page.paragraph(noFixReason(finding), { lead: "  " })),
]
