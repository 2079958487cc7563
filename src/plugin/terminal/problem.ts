import type { ConversationLine } from "../../projections/findings/conversation.ts"
import { isMinor } from "../../projections/problems/severity.ts"
import type { ProblemWithEvidence } from "../../projections/queries/problem.ts"
import type { ProblemView } from "../../projections/queries/problem-view.ts"
import { hint } from "../hints/hint.ts"
import { fixView } from "../views/fix.ts"
import {
  describeCost,
  describeItsFix,
  describeNoFix,
  describeRecurrence,
  describeToll,
  describeWhere,
} from "../views/problem.ts"
import { counted, day, joined, shortId, shortPath } from "../views/words.ts"
import { renderFindingInBrief, renderItsFix, renderTurn } from "./finding.ts"
import { field, type Page } from "./page.ts"

/** Said again quotes the developer in its title already. */
const wordsBesideTitle = ({ words, kind }: ProblemView): string | null => (kind === "said_again" ? null : words)

export const renderProblemInBrief = (
  page: Page,
  problem: ProblemView,
  { rank, withProject }: { readonly rank: string; readonly withProject: boolean },
): ReadonlyArray<string> => {
  const lead = " ".repeat(rank.length)
  const words = wordsBesideTitle(problem)
  const backtest = problem.fix?.canApply || problem.fix?.type === "stop_hook" ? fixView(problem.fix).backtest : null
  const facts = joined(shortId(problem.id), describeToll(problem), withProject && describeWhere(problem))
  return [
    ...page.paragraph(problem.title, {
      lead: rank,
      leadTone: "accent",
      tone: isMinor(problem) ? "plain" : "bold",
      maxLines: 3,
    }),
    ...page.paragraph(facts, { lead, tone: "dim" }),
    ...(words === null ? [] : page.paragraph(words, { lead: `${lead}You said `, quoted: true, maxLines: 2 })),
    ...page.paragraph(describeItsFix(problem), { lead, tone: problem.fix ? "good" : "dim", maxLines: 4 }),
    ...(backtest === null ? [] : page.paragraph(backtest, { lead, maxLines: 2 })),
  ]
}

export const renderProblemHeading = (page: Page, problem: ProblemView): ReadonlyArray<string> => {
  const words = wordsBesideTitle(problem)
  const last = problem.lastAt && `${problem.times === 1 ? "on" : "last on"} ${day(problem.lastAt)}`
  const cost = describeCost(problem.cost)
  return [
    ...page.paragraph(problem.label, { lead: `${problem.id}  `, leadTone: "accent", tone: "bold" }),
    ...page.paragraph(problem.title),
    "",
    ...(words === null ? [] : page.paragraph(words, { ...field("You said"), quoted: true, maxLines: 6 })),
    ...page.paragraph(problem.projects.map(shortPath).join(", "), field("Project")),
    ...page.paragraph(joined(describeRecurrence(problem), last), field("Seen")),
    ...(cost === "" ? [] : page.paragraph(cost, field("Cost"))),
  ]
}

/** `conversation` is that of the first of its evidence. */
export const renderProblemInFull = (
  page: Page,
  { problem, evidence }: ProblemWithEvidence,
  conversation: ReadonlyArray<ConversationLine>,
): ReadonlyArray<string> => {
  const [lead, second] = evidence
  const answer = evidence.every((finding) => finding.answer === lead?.answer) ? lead?.answer : null
  const latest = lead?.at === problem.lastAt ? "The latest conversation" : "The latest conversation that matters"
  return [
    ...renderProblemHeading(page, problem),
    ...(answer ? page.paragraph(`You answered "${answer}".`, field("Answer")) : []),
    "",
    page.paint("bold", "Fix"),
    ...(problem.fix ? renderItsFix(page, problem.fix) : page.paragraph(describeNoFix(problem), { lead: "  " })),
    "",
    page.paint("bold", counted(evidence.length, problem.prompts.length > 0 ? "prompt" : "finding")),
    ...evidence.flatMap((finding) => renderFindingInBrief(page, finding, problem.projects.length > 1)),
    "",
    page.paint("bold", second ? latest : "Conversation"),
    ...conversation.flatMap((line) => renderTurn(page, line)),
    ...(second ? ["", ...page.paragraph(`See another: ${hint(`show ${shortId(second.id)}`)}.`, { tone: "dim" })] : []),
  ]
}
