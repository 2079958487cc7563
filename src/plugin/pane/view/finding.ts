import type { Answer, Quote } from "../../../events/finding-events.ts"
import { fileName } from "../../../events/paths.ts"
import type { ConversationLine } from "../../../projections/findings/conversation.ts"
import type { Finding } from "../../../projections/findings/merge.ts"
import { labelOf } from "../../../projections/queries/insights.ts"
import { SPEAKERS } from "../../views/finding.ts"
import { noFixReason } from "../../views/fix.ts"
import { counted, shortSession } from "../../views/words.ts"
import type { Block, Button, Screen } from "../reply.ts"
import { joined, line, quoted, section, spaced } from "./blocks.ts"
import { ANSWERED, timesOf } from "./findings.ts"
import { fixBlocks, fixButtons, hookToCopy } from "./fix.ts"
import { BACK, projectName, shortDay } from "./lists.ts"
import type { Scene } from "./scene.ts"

/** The order that sets what was expected beside what was done, and a claim beside what contradicts it. */
const EVIDENCE: ReadonlyArray<Quote["role"]> = [
  "request",
  "expectation",
  "action",
  "claim",
  "contradiction",
  "pushback",
]

const captionOf = ({ role, speaker, path }: Quote): string => {
  if (speaker === "instructions") return path ? `${fileName(path)} said` : "The plan or instructions said"
  if (role === "request") return "You asked"
  if (role === "expectation") return speaker === "developer" ? "You had said" : "It was agreed"
  if (role === "claim") return "The agent claimed"
  if (role === "pushback") return "You replied"
  if (role === "action")
    return speaker === "agent" ? "The agent said" : speaker === "call" ? "The agent did" : "What happened"
  const said = { developer: "But you said", agent: "But the agent also said", call: "But the agent did" }
  return speaker === "result" || speaker === "harness" ? "But the output shows" : said[speaker]
}

/** The prompt that began the round is no evidence, and the conversation has it. */
const evidenceBlocks = ({ quotes }: Finding, hasConversation: boolean): ReadonlyArray<Block> =>
  quotes
    .filter(({ role }) => role !== "request" || !hasConversation)
    .toSorted((a, b) => EVIDENCE.indexOf(a.role) - EVIDENCE.indexOf(b.role) || a.turn - b.turn)
    .flatMap((quote) => [
      line(joined(captionOf(quote), quote.speaker !== "instructions" && `turn ${quote.turn}`), "dim"),
      line(
        quote.speaker === "call" ? quote.text : quoted(quote.text),
        quote.speaker === "developer" ? "bold" : "plain",
        {
          ...{ lead: "  ", maxLines: 8 },
        },
      ),
    ])

const conversationBlocks = (conversation: ReadonlyArray<ConversationLine>): ReadonlyArray<Block> => {
  const digits = String(conversation.at(-1)?.turn ?? 0).length
  return conversation.flatMap(({ turn, speaker, text, role, gap }) => {
    const lead = `${role === null ? " " : "›"}${String(turn).padStart(digits)} ${SPEAKERS[speaker].padEnd(7)}`
    return [
      ...(gap > 0 ? [line(`⋮ ${counted(gap, "turn")}`, "dim", { lead: " ".repeat(digits + 2) })] : []),
      role === null
        ? line(text, "dim", { lead, maxLines: 2 })
        : line(text, "plain", { lead, leadTone: "accent", maxLines: 6 }),
    ]
  })
}

export const answerButton = (finding: string, answer: Answer, label: string, hotkey: string): Button => ({
  ...{ key: answer, label, hotkey },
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

const stepButtons = (walk: ReadonlyArray<Finding>, at: number): ReadonlyArray<Button> => {
  const step = (to: Finding | undefined, label: string, hotkey: string): ReadonlyArray<Button> =>
    to ? [{ key: label, label, hotkey, go: { opened: { type: "finding", id: to.id } } }] : []
  return at < 0 ? [] : [...step(walk[at + 1], "Next", "j"), ...step(walk[at - 1], "Prev", "k")]
}

/** With no turns left in the log, the stored quotes are the whole account. */
export const findingScreen = (
  scene: Scene,
  finding: Finding,
  conversation: ReadonlyArray<ConversationLine>,
): Screen => {
  const isIt = ({ id }: Finding): boolean => id === finding.id
  const repeats = scene.problems.find(({ findings }) => findings.some(isIt))?.findings ?? [finding]
  const walk = finding.answer ? scene.answered : scene.problems.flatMap(({ findings }) => findings)
  const sessionId = shortSession(finding.sessionId)
  const fix = scene.fixes.ofFinding.get(finding.id)
  const noFix = noFixReason({ kind: finding.kind, answer: finding.answer ?? null })
  return {
    id: `finding ${finding.id}`,
    from: `finding ${repeats[0].id}`,
    body: spaced([
      [
        ...(finding.answer ? [line(ANSWERED[finding.answer], "accent")] : []),
        ...(repeats.length > 1
          ? [line(joined(timesOf(repeats), `showing ${repeats.findIndex(isIt) + 1} of ${repeats.length}`), "accent")]
          : []),
        line(finding.headline, "bold"),
        line(labelOf(finding), "dim"),
        line(joined(projectName(finding.project), shortDay(scene, finding.at), `session ${sessionId}`), "dim"),
      ],
      evidenceBlocks(finding, conversation.length > 0),
      section("Fix", fix ? fixBlocks(scene, fix) : [line(noFix, "dim")]),
      section("Conversation", conversationBlocks(conversation)),
      hookToCopy(fix),
    ]),
    buttons: [BACK, ...fixButtons(fix), ...answerButtons(finding), ...stepButtons(walk, walk.findIndex(isIt))],
  }
}
