import { callsByResult, resultsByCall } from "../../../events/call-pairs.ts"
import { fileName } from "../../../events/paths.ts"
import { type Entry, type EntryOf, isTurn, type Sender } from "../../../events/transcript-events.ts"
import { called, returned } from "./call-lines.ts"
import { withoutFiller } from "./check-output.ts"
import { type Line, type Said, sendable } from "./line.ts"
import { rewoundRows } from "./rewinds.ts"
import { rawText, type ThreadSource } from "./thread-source.ts"

/** Characters sent of each thing. The developer's words go whole unless they are a huge paste. */
const SENT = {
  developer: 6000,
  plan: 4500,
  expansion: 5200,
  approved: 2600,
  summary: 1500,
  message: 1500,
  closing: 1500,
  remark: 320,
  report: 300,
  question: 400,
  furtherRules: 400,
}
/** Of each instruction file, in the order loaded, so that a large set leaves room for the conversation it governs. */
const RULES_SENT = [6000, 6000, 2500, 1500, 1000, 1000]
const NARRATION =
  /^(?:(?:ok(?:ay)?|good|great|perfect|now|next|first|then|also|and)\b[\s,.!—-]*)*(?:let me|let's|i'll|i will|i need to|now\b)/i
const NARRATION_LENGTH = 170
const SENDERS: Readonly<Record<Sender, string>> = {
  agent: "another agent",
  channel: "a chat channel",
  scheduler: "a schedule",
  host: "the app",
}

type Call = EntryOf<"ToolCalled">
type Result = EntryOf<"ToolReturned">

const developerSaid = (source: ThreadSource, entry: EntryOf<"DeveloperSpoke">): Said => {
  const { text = "", isPlan } = source.textOf(entry)
  const label = entry.how === "mid_turn" ? "DEV (mid-turn)" : "DEV"
  return { speaker: "developer", label, text: sendable(text, isPlan ? SENT.plan : SENT.developer) }
}

const agentSaid = (source: ThreadSource, entry: EntryOf<"AgentSpoke">, isClosing: boolean): Said | undefined => {
  const { textSummary } = entry
  if (!isClosing && textSummary.length < NARRATION_LENGTH && NARRATION.test(textSummary)) return undefined
  return {
    speaker: "agent",
    label: "AGENT",
    text: sendable(rawText(source, entry), isClosing ? SENT.closing : SENT.remark),
  }
}

/** A call that speaks to the developer, and does nothing else. */
const asked = (source: ThreadSource, call: Call, result: Result | undefined): Said => {
  const text = rawText(source, call)
  if (call.role === "question") return { speaker: "agent", label: "AGENT (asks)", text: sendable(text, SENT.question) }
  const plan = (result && source.textOf(result).editedPlan) ?? text
  return result && !result.failureKind
    ? { speaker: "instructions", label: "PLAN (approved)", text: sendable(plan, SENT.approved) }
    : { speaker: "agent", label: "AGENT (proposes a plan)", text: sendable(plan, SENT.question) }
}

/** A result that holds somebody's words. */
const answered = (source: ThreadSource, result: Result, call: Call | undefined): Said | undefined => {
  if (result.devWords !== undefined) {
    const { devWords, editedPlan } = source.textOf(result, call)
    const words = sendable(devWords || result.devWords, SENT.developer)
    const how = result.failureKind ? "declining that" : editedPlan === undefined ? "answers" : "wrote into that plan"
    return { speaker: "developer", label: `DEV (${how})`, text: words }
  }
  if (call?.role !== "delegate" || result.failureKind) return undefined
  return { speaker: "result", label: "SUBAGENT", text: sendable(withoutFiller(rawText(source, result)), SENT.report) }
}

const injected = (source: ThreadSource, entry: EntryOf<"ContextInjected">, turn: number): Said | undefined => {
  const note = (words: string): Said => ({ speaker: "harness", label: "NOTE", text: words })
  if (entry.what === "interrupt") return note("the developer interrupted")
  if (entry.what === "summary") {
    return note(turn === 0 ? sendable(rawText(source, entry), SENT.summary) : "the agent's context was compacted")
  }
  if (entry.from !== undefined) {
    const { text: words = "", isPlan } = source.textOf(entry)
    // Another program's wish explains the work, but to go against it is not to fail the developer.
    const binds = isPlan || entry.from === "channel" || entry.from === "scheduler"
    const text = sendable(words, isPlan ? SENT.plan : SENT.message)
    return { speaker: binds ? "instructions" : "harness", label: `MESSAGE (from ${SENDERS[entry.from]})`, text }
  }
  if (entry.what !== "expansion") return undefined
  return { speaker: "instructions", label: "COMMAND TEXT", text: sendable(rawText(source, entry), SENT.expansion) }
}

/** The lines for entries `from` up to `to`. Nothing at or after `to` affects them. */
export function* entryLines(source: ThreadSource, from: number, to: number): Generator<Line> {
  const entries = source.entries.slice(0, to)
  const results = resultsByCall(entries)
  const calls = callsByResult(results)
  const rewound = rewoundRows(entries)
  const earlier = entries.slice(0, from)
  const loaded = new Set(earlier.flatMap((entry) => (entry._tag === "InstructionsLoaded" ? entry.contentHash : [])))
  const sentOnce = new Set<string>()
  const isFirstTime = (key: string): boolean => !sentOnce.has(key) && Boolean(sentOnce.add(key))
  let turn = earlier.findLast(isTurn)?.turn ?? 0

  const isClosing = (index: number): boolean => {
    const next = entries.slice(index + 1, index + 12).find((entry) => isTurn(entry) || entry._tag === "ContextInjected")
    return next === undefined || next._tag === "ContextInjected" || next._tag === "DeveloperSpoke"
  }
  const saidBy = (entry: Extract<Entry, { readonly block: number }>, index: number): Said | undefined => {
    switch (entry._tag) {
      case "DeveloperSpoke":
        return developerSaid(source, entry)
      case "AgentSpoke":
        return agentSaid(source, entry, isClosing(index))
      case "ToolCalled": {
        const result = results.get(entry)
        const wasShown = result?.failureKind !== "tool" && result?.failureKind !== "cascade"
        const isDialog = entry.role === "plan" || entry.role === "question"
        return isDialog && wasShown ? asked(source, entry, result) : called(source, entry, result)
      }
      case "ToolReturned": {
        const said = answered(source, entry, calls.get(entry)) ?? returned(source, entry, calls.get(entry))
        const isRepeat = said?.speaker === "result" && said.text.length > 40 && !isFirstTime(said.text)
        return isRepeat ? { ...said, text: `as before, ending ${sendable(said.text, 50, "the end")}` } : said
      }
      case "ContextInjected": {
        const said = injected(source, entry, turn)
        return said?.speaker === "instructions" && !isFirstTime(said.text) ? { ...said, text: "(as above)" } : said
      }
      case "InstructionsLoaded": {
        if (loaded.has(entry.contentHash)) return undefined
        const rules = sendable(rawText(source, entry), RULES_SENT[loaded.size] ?? SENT.furtherRules)
        loaded.add(entry.contentHash)
        return {
          speaker: "instructions",
          label: `RULES (${sendable(fileName(entry.path), 60)})`,
          text: rules,
          path: entry.path,
        }
      }
    }
  }

  for (const [offset, entry] of entries.slice(from).entries()) {
    const index = from + offset
    const { uuid, at, origin } = entry
    if (entry._tag === "ConversationRewound") {
      sentOnce.clear()
      const text = "the developer rewound the conversation, so the agent no longer sees the lines marked (rewound)"
      yield { speaker: "harness", label: "NOTE", text, ref: `x${index}`, index, turn, uuid, block: 0, at, origin }
    }
    if (!("block" in entry) || entry.sidechain) continue
    if (isTurn(entry)) turn = entry.turn
    const said = saidBy(entry, index)
    if (!said?.text) continue
    const ref = isTurn(entry) ? `${turn}` : `x${index}`
    yield { ...said, ref, index, turn, uuid, block: entry.block, at, origin, rewoundAt: rewound.get(uuid) }
  }
}
