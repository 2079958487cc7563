import type { Speaker } from "../../events/finding-events.ts"
import type { ConversationLine } from "../../projections/findings/conversation.ts"
import type { FixSummary } from "../../projections/fixes/fix.ts"
import type { FindingView } from "../../projections/queries/insights.ts"
import { noFixReason } from "../views/fix-words.ts"
import { counted, day, shortId, shortPath } from "../views/words.ts"
import { renderFix } from "./fixes.ts"
import { field, renderWords } from "./insights.ts"
import type { Page } from "./page.ts"

export const SPEAKERS: Readonly<Record<Speaker, string>> = {
  developer: "You",
  agent: "Agent",
  call: "Call",
  result: "Result",
  instructions: "Rules",
  harness: "Note",
}

export const renderLine = (page: Page, { turn, speaker, text, role, gap }: ConversationLine): ReadonlyArray<string> => [
  ...(gap > 0 ? [page.paint("dim", `        ⋮ ${counted(gap, "turn")}`)] : []),
  ...page.paragraph(text, {
    lead: `${role === null || role === "request" ? " " : ">"} ${String(turn).padStart(5)} ${SPEAKERS[speaker].padEnd(7)}`,
    leadTone: role === null ? "dim" : "accent",
    tone: role === null ? "dim" : "plain",
    maxLines: role === null ? 2 : 6,
  }),
]

const renderItsFix = (page: Page, fix: FixSummary): ReadonlyArray<string> => [
  ...renderFix(page, fix),
  ...(fix.canApply
    ? [
        "",
        ...page.paragraph(`See the diff and apply it: \`vibesenpai fix apply ${shortId(fix.id)}\`.`, { tone: "dim" }),
      ]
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
  ...renderWords(page, finding, 6),
  ...page.paragraph(shortPath(finding.project), field("Project")),
  ...page.paragraph(`${finding.sessionId}${finding.at ? `, ${day(finding.at)}` : ""}`, field("Session")),
  ...(finding.answer ? page.paragraph(`You answered "${finding.answer}".`, field("Answer")) : []),
  "",
  page.paint("bold", "Conversation"),
  ...conversation.flatMap((line) => renderLine(page, line)),
  "",
  page.paint("bold", "Fix"),
  ...(finding.fix ? renderItsFix(page, finding.fix) : page.paragraph(noFixReason(finding), { lead: "  " })),
]
