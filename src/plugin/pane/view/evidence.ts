// How a finding is drawn: as a row in a list of evidence, and in full.
import type { ConversationLine } from "../../../projections/findings/conversation.ts"
import { inFull, isFinding, type ListedFinding } from "../../../projections/findings/listed.ts"
import type { Finding } from "../../../projections/findings/merge.ts"
import { wordsOf } from "../../../projections/findings/words.ts"
import { isNewSince } from "../../../projections/problems/last-looks.ts"
import { ANSWERED, evidenceOf, turnView, whereOf } from "../../views/finding.ts"
import { joined } from "../../views/words.ts"
import type { Block, Card, Paragraph } from "../reply.ts"
import type { Opened } from "../request.ts"
import { line, quoted, spaced } from "./blocks.ts"
import type { PaneContext } from "./context.ts"
import { paged, shortDay } from "./lists.ts"

export const FINDINGS_A_PAGE = 10

/** What a row says happened. A prompt that was said again is its own evidence. */
const gistOf = (finding: Finding): ReadonlyArray<Paragraph> => {
  if (!isFinding(finding)) return [line(quoted(finding.quotes[0]?.text ?? finding.headline), "plain", { maxLines: 3 })]
  const words = wordsOf(finding)
  return [
    line(finding.headline, "plain", { maxLines: 3 }),
    ...(words === null ? [] : [line(quoted(words), "plain", { lead: "  ", maxLines: 2 })]),
  ]
}

/** Opens the finding's conversation, from which Back returns to `list`. */
export const findingCard = (context: PaneContext, listed: ListedFinding, list: Opened): Card => {
  const finding = inFull(listed, context.findings.load)
  const { project, session, turns } = whereOf(finding)
  const where = joined(
    finding.minor && "minor",
    shortDay(context, finding.at),
    finding.project !== context.project && project,
    session,
    turns,
  )
  const mark = listed.answer ? ANSWERED[listed.answer] : isNewSince(context.lastLooks, listed) ? "New" : undefined
  return {
    type: "card",
    key: `finding ${finding.id}`,
    go: { opened: { ...list, finding: finding.id } },
    lines: [...gistOf(finding), line(where, "dim", { lead: "  ", mark, maxLines: 2 })],
  }
}

/** One page of what `list` rests on, in the order given, between rows that turn the page. */
export const findingCards = (
  context: PaneContext,
  findings: ReadonlyArray<ListedFinding>,
  list: Opened,
): ReadonlyArray<Block> => {
  const { items, page } = paged(findings, list.page ?? 0, FINDINGS_A_PAGE)
  const turn = (count: number, which: string, to: number): ReadonlyArray<Card> =>
    count > 0
      ? [
          {
            type: "card",
            key: which,
            go: { opened: { ...list, page: to } },
            lines: [line(`${count} ${which}…`, "accent")],
          },
        ]
      : []
  return spaced([
    turn(page * FINDINGS_A_PAGE, "later", page - 1),
    ...items.map((finding) => [findingCard(context, finding, list)]),
    turn(findings.length - (page + 1) * FINDINGS_A_PAGE, "earlier", page + 1),
  ])
}

/** The prompt that began the round is no evidence, and the conversation has it. */
export const evidenceBlocks = (finding: Finding, hasConversation: boolean): ReadonlyArray<Block> =>
  evidenceOf(finding)
    .filter(({ role }) => role !== "request" || !hasConversation || !isFinding(finding))
    .flatMap(({ caption, speaker, turn, text }) => [
      line(joined(caption, speaker !== "instructions" && `turn ${turn}`), "dim"),
      line(speaker === "call" ? text : quoted(text), speaker === "developer" ? "bold" : "plain", {
        lead: "  ",
        maxLines: 8,
      }),
    ])

export const conversationBlocks = (conversation: ReadonlyArray<ConversationLine>): ReadonlyArray<Block> => {
  const digits = String(conversation.at(-1)?.turn ?? 0).length
  return conversation.map(turnView).flatMap(({ turn, speaker, text, role, gap }) => {
    const lead = `${role === null ? " " : "›"}${String(turn).padStart(digits)} ${speaker.padEnd(7)}`
    return [
      ...(gap === null ? [] : [line(`⋮ ${gap}`, "dim", { lead: " ".repeat(digits + 2) })]),
      role === null
        ? line(text, "dim", { lead, maxLines: 2 })
        : line(text, "plain", { lead, leadTone: "accent", maxLines: 6 }),
    ]
  })
}
