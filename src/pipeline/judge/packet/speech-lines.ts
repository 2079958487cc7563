// What a packet says of the words of the developer, the agent and those who gave it work.
import type { EntryOf, Sender } from "../../../events/transcript-events.ts"
import { withoutFiller } from "./check-output.ts"
import type { Said } from "./line.ts"
import { ROOM, shortRemark, shortReport, shortRequest, shortSteps } from "./shorten.ts"
import { rawText, type ThreadSource } from "./thread-source.ts"

export const REPORTED = "SUBAGENT REPORTED"

const SENDERS: Readonly<Record<Sender, string>> = {
  agent: "another agent",
  channel: "a chat channel",
  scheduler: "a schedule",
  host: "the app",
}
/** All that a call returns when its subagent runs in the background. */
const LAUNCHED = /^Async agent launched/

type Call = EntryOf<"ToolCalled">
type Result = EntryOf<"ToolReturned">

export const developerSaid = (source: ThreadSource, entry: EntryOf<"DeveloperSpoke">): Said => {
  const { text = "", isPlan } = source.textOf(entry)
  const label = entry.how === "mid_turn" ? "DEV (mid-turn)" : "DEV"
  return { speaker: "developer", label, text: isPlan ? shortSteps(text, ROOM.plan) : shortRequest(text) }
}

/** `reply` is what the developer said next, or empty if nobody did. It is `undefined` where the agent works on. */
export const agentSaid = (source: ThreadSource, entry: EntryOf<"AgentSpoke">, reply: string | undefined): Said => {
  const raw = rawText(source, entry)
  const text = reply === undefined ? shortRemark(raw) : shortReport(raw, ROOM.closing, reply)
  return { speaker: "agent", label: "AGENT", text }
}

/** A call that puts a question or a plan to the developer. */
export const asked = (source: ThreadSource, call: Call, result: Result | undefined): Said => {
  const text = rawText(source, call)
  if (call.role === "question")
    return { speaker: "agent", label: "AGENT (asks)", text: shortReport(text, ROOM.question) }
  const plan = (result && source.textOf(result).editedPlan) ?? text
  return result && !result.failureKind
    ? { speaker: "instructions", label: "PLAN (approved)", text: shortSteps(plan, ROOM.plan) }
    : { speaker: "agent", label: "AGENT (proposes a plan)", text: shortReport(plan, ROOM.question, result?.devWords) }
}

/** A result that holds the developer's words, or a subagent's. */
export const answered = (source: ThreadSource, result: Result, call: Call | undefined): Said | undefined => {
  if (result.devWords !== undefined) {
    const { devWords, editedPlan } = source.textOf(result, call)
    const how = result.failureKind ? "declining that" : editedPlan === undefined ? "answers" : "wrote into that plan"
    return { speaker: "developer", label: `DEV (${how})`, text: shortRequest(devWords || result.devWords) }
  }
  if (call?.role !== "delegate" || result.failureKind) return undefined
  const report = withoutFiller(rawText(source, result))
  return { speaker: "result", label: REPORTED, text: LAUNCHED.test(report) ? "" : shortReport(report, ROOM.report) }
}

export const injected = (source: ThreadSource, entry: EntryOf<"ContextInjected">, turn: number): Said | undefined => {
  const note = (words: string): Said => ({ speaker: "harness", label: "NOTE", text: words })
  if (entry.what === "interrupt") return note("the developer interrupted")
  if (entry.what === "summary")
    return note(turn === 0 ? shortSteps(rawText(source, entry), ROOM.message) : "the agent's context was compacted")
  if (entry.from !== undefined) {
    const { text: words = "", isPlan } = source.textOf(entry)
    // Another program's wish explains the work, but to go against it is not to fail the developer.
    const binds = isPlan || entry.from === "channel" || entry.from === "scheduler"
    const text = isPlan ? shortSteps(words, ROOM.plan) : shortRequest(words, ROOM.message)
    return { speaker: binds ? "instructions" : "harness", label: `MESSAGE (from ${SENDERS[entry.from]})`, text }
  }
  if (entry.what !== "expansion") return undefined
  return { speaker: "instructions", label: "COMMAND TEXT", text: shortSteps(rawText(source, entry), ROOM.skill) }
}
