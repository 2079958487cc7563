// What every surface says about a finding: the words that lead it, its evidence, where it was, and its conversation.
import type { Answer, Quote, Speaker } from "../../events/finding-events.ts"
import { fileName } from "../../events/paths.ts"
import type { ConversationLine } from "../../projections/findings/conversation.ts"
import { wordsOf } from "../../projections/findings/words.ts"
import type { FindingView } from "../../projections/queries/insights.ts"
import { counted, day, projectName, shortSession, turnRanges } from "./words.ts"

export const ANSWERED: Readonly<Record<Exclude<Answer, "undo">, string>> = {
  wrong: "Marked wrong",
  "not-agent": "Marked not the agent's fault",
  hide: "Hidden",
}

type Quoted = Pick<FindingView, "quotes">

interface LeadWords {
  readonly caption: "You said" | "Told"
  readonly text: string
}

/** Where the developer said nothing, the instruction that the agent had been given stands in. */
export const leadWordsOf = (finding: Quoted): LeadWords | undefined => {
  const words = wordsOf(finding)
  if (words !== null) return { caption: "You said", text: words }
  const instruction = finding.quotes.find(({ speaker }) => speaker === "instructions")
  return instruction && { caption: "Told", text: instruction.text }
}

const isCode = (speaker: Speaker): boolean => speaker === "call" || speaker === "result"

export interface Evidence extends Quote {
  readonly caption: string
  readonly isCode: boolean
}

/** This order sets what was expected beside what was done, and a claim beside what contradicts it. */
const EVIDENCE_ORDER: ReadonlyArray<Quote["role"]> = [
  "request",
  "expectation",
  "action",
  "claim",
  "contradiction",
  "pushback",
]

const captionOf = ({ role, speaker, path, subagent, earlierSession }: Quote): string => {
  if (earlierSession) return "You had said in an earlier session"
  if (subagent) return speaker === "call" ? "A subagent did" : "A subagent's result"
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

/** Every quote, with its caption. */
export const evidenceOf = ({ quotes }: Pick<Quoted, "quotes">): ReadonlyArray<Evidence> =>
  quotes
    .toSorted((a, b) => EVIDENCE_ORDER.indexOf(a.role) - EVIDENCE_ORDER.indexOf(b.role) || a.turn - b.turn)
    .map((quote) => ({ ...quote, caption: captionOf(quote), isCode: isCode(quote.speaker) }))

/** For a card that already leads with the developer's words: one quote of each role, less the opening prompt. */
export const keyEvidenceOf = (finding: Quoted): ReadonlyArray<Evidence> => {
  const words = wordsOf(finding)
  return evidenceOf(finding)
    .filter(({ role }, index, all) => role !== "request" && role !== all[index - 1]?.role)
    .filter(({ text }, index, all) => text !== words || all[index - 1]?.role === "claim")
}

/** The parts of `turns 3–5 · session 1a2b3c4d · shop · 1 Mar 2026`. A surface leaves out those that it need not say. */
interface Where {
  readonly turns: string
  readonly session: string
  readonly project: string
  readonly day: string | undefined
}

export const whereOf = (
  finding: Pick<FindingView, "turns" | "sessionId" | "project"> & { readonly at: string | number | null },
): Where => ({
  turns: `${finding.turns.length === 1 ? "turn" : "turns"} ${turnRanges(finding.turns)}`,
  session: `session ${shortSession(finding.sessionId)}`,
  project: projectName(finding.project),
  day: finding.at ? day(finding.at) : undefined,
})

const SPEAKERS: Readonly<Record<Speaker, string>> = {
  developer: "You",
  agent: "Agent",
  call: "Call",
  result: "Result",
  instructions: "Rules",
  harness: "Note",
}

/** One turn of a finding's conversation. */
interface TurnView extends Pick<ConversationLine, "turn" | "text" | "role"> {
  readonly speaker: string
  readonly isCode: boolean
  /** `3 turns left out`, when any were before this one. */
  readonly gap: string | null
}

export const turnView = ({ turn, speaker, text, role, gap }: ConversationLine): TurnView => ({
  turn,
  speaker: SPEAKERS[speaker],
  text,
  role,
  isCode: isCode(speaker),
  gap: gap > 0 ? `${counted(gap, "turn")} left out` : null,
})
