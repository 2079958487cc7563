import type { Answer } from "../../../events/finding-events.ts"
import type { ConversationLine } from "../../../projections/findings/conversation.ts"
import { inFull, type ListedFinding } from "../../../projections/findings/listed.ts"
import type { Finding } from "../../../projections/findings/merge.ts"
import { occurrencesOf } from "../../../projections/findings/repeat.ts"
import { fixOfFinding } from "../../../projections/fixes/fixes.ts"
import { labelOf } from "../../../projections/queries/insights.ts"
import { ANSWERED, evidenceOf, turnView, whereOf } from "../../views/finding.ts"
import { noFixReason } from "../../views/fix.ts"
import { describeRepeats } from "../../views/repeats.ts"
import { joined } from "../../views/words.ts"
import type { Block, Button, Screen } from "../reply.ts"
import { line, quoted, section, spaced } from "./blocks.ts"
import type { PaneContext } from "./context.ts"
import { fixBlocks, fixButtons, hookToCopy } from "./fix.ts"
import { BACK, shortDay } from "./lists.ts"

/** The prompt that began the round is no evidence, and the conversation has it. */
const evidenceBlocks = (finding: Finding, hasConversation: boolean): ReadonlyArray<Block> =>
  evidenceOf(finding)
    .filter(({ role }) => role !== "request" || !hasConversation)
    .flatMap(({ caption, speaker, turn, text }) => [
      line(joined(caption, speaker !== "instructions" && `turn ${turn}`), "dim"),
      line(speaker === "call" ? text : quoted(text), speaker === "developer" ? "bold" : "plain", {
        lead: "  ",
        maxLines: 8,
      }),
    ])

const conversationBlocks = (conversation: ReadonlyArray<ConversationLine>): ReadonlyArray<Block> => {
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

export const answerButton = (finding: string, answer: Answer, label: string, hotkey: string): Button => ({
  key: answer,
  label,
  hotkey,
  action: { _tag: "Answer", finding, answer },
})

const answerButtons = ({ id, answer }: Finding): ReadonlyArray<Button> =>
  answer
    ? [answerButton(id, "undo", "Undo your answer", "u")]
    : [
        answerButton(id, "wrong", "Wrong", "w"),
        answerButton(id, "hide", "Hide", "h"),
        answerButton(id, "not-agent", "Not agent's fault", "n"),
      ].map((button) => ({ ...button, go: { opened: null, showsAnswered: false } }))

const stepButtons = (previous: ListedFinding | undefined, next: ListedFinding | undefined): ReadonlyArray<Button> => {
  const step = (to: ListedFinding | undefined, label: string, hotkey: string): ReadonlyArray<Button> =>
    to ? [{ key: label, label, hotkey, go: { opened: { type: "finding", id: to.id } } }] : []
  return [...step(next, "Next", "j"), ...step(previous, "Prev", "k")]
}

/** With no turns left in the log, the stored quotes are the whole account. */
export const findingScreen = (context: PaneContext, listed: ListedFinding): Screen => {
  const { conversation } = context
  const finding = inFull(listed, context.findings.load)
  const isIt = ({ id }: ListedFinding): boolean => id === finding.id
  const row = context.problems.findIndex(({ findings }) => findings.some(isIt))
  const repeats = context.problems[row]?.findings ?? [listed]
  const nearby = context.problems.slice(Math.max(0, row - 1), row + 2).flatMap(({ findings }) => findings)
  const walk = finding.answer ? context.answered : nearby
  const at = walk.findIndex(isIt)
  const where = whereOf(finding)
  const times = describeRepeats(occurrencesOf(repeats))
  const fix = fixOfFinding(context.fixes, finding.id)
  const noFix = noFixReason({ kind: finding.kind, answer: finding.answer ?? null })
  return {
    id: `finding ${finding.id}`,
    from: `finding ${repeats[0].id}`,
    body: spaced([
      [
        ...(finding.answer ? [line(ANSWERED[finding.answer], "accent")] : []),
        ...(repeats.length > 1
          ? [line(joined(times, `showing ${repeats.findIndex(isIt) + 1} of ${repeats.length}`), "accent")]
          : []),
        line(finding.headline, "bold"),
        line(labelOf(finding), "dim"),
        line(joined(where.project, shortDay(context, finding.at), where.session), "dim"),
      ],
      evidenceBlocks(finding, conversation.length > 0),
      section("Fix", fix ? fixBlocks(context, fix) : [line(noFix, "dim")]),
      section("Conversation", conversationBlocks(conversation)),
      hookToCopy(fix),
    ]),
    buttons: [
      BACK,
      ...fixButtons(fix),
      ...answerButtons(finding),
      ...(at < 0 ? [] : stepButtons(walk[at - 1], walk[at + 1])),
    ],
  }
}
