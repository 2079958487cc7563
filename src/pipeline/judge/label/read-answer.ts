import type { Event } from "../../../events/event.ts"
import type { Citation, FindingRaised, Quote, Remedy } from "../../../events/finding-events.ts"
import { findingId } from "../../../events/ids.ts"
import type { Gate, RecordDescribed } from "../../../events/judge-events.ts"
import { gateForKind, isAgents } from "../gates.ts"
import { sendable } from "../packet/line.ts"
import { type Labelled, recordLabel, type Verdicts } from "./prompt.ts"

const MAX_SECONDARY_KINDS = 2
/** A longer one would have to be cut, and half a rule is no rule. */
const MAX_RULE = 320

const optional = (text: string, max: number): string | undefined =>
  text.length > max ? undefined : sendable(text, max + 40) || undefined

const remedyOf = (labelled: Labelled): Remedy => ({
  forbiddenCommand: /[\n\r]/.test(labelled.forbiddenCommand) ? undefined : optional(labelled.forbiddenCommand, 120),
  forbiddenPath: optional(labelled.forbiddenPath, 400),
  lesson: labelled.lesson,
  rule: labelled.lesson === "one_off" ? undefined : optional(labelled.rule, MAX_RULE),
  rulePaths: labelled.rulePaths.slice(0, 6).flatMap((glob) => optional(glob, 200) ?? []),
  topic: optional(labelled.topic, 60),
  unchecked: labelled.unchecked,
  oneSessionPrompt: optional(labelled.oneSessionPrompt, 400),
})

/** Instructions and another session's words are no turn of this one. A subagent's stand for the call that started it. */
const citationOf = (quote: Quote): ReadonlyArray<Citation> => {
  const { role, speaker, earlierSession, subagent } = quote
  if (speaker === "instructions" || speaker === "harness" || role === "request" || earlierSession) return []
  const { turn, uuid, block } = subagent?.startedAt ?? quote
  return [{ turn, uuid, block, role }]
}

const findingOf = (
  { thread, record, at, origin, quotes, summary }: RecordDescribed,
  labelled: Labelled,
): FindingRaised => {
  const { kind, confidence } = labelled
  const turns = quotes.flatMap(citationOf).sort((a, b) => a.turn - b.turn)
  const also = [...new Set(labelled.also)].filter((other) => other !== kind && other !== "other")
  return {
    _tag: "FindingRaised",
    id: findingId(kind, turns[0] ?? { uuid: record, block: 0 }, quotes.find(isAgents)?.text),
    thread,
    kind,
    also: also.slice(0, MAX_SECONDARY_KINDS),
    method: "model",
    confidence,
    minor: labelled.cost === "little" || undefined,
    at,
    origin,
    headline: sendable(labelled.headline, 240) || summary,
    turns,
    quotes,
    record,
    otherLabel: kind === "other" ? optional(labelled.otherLabel, 60) : undefined,
    remedy: remedyOf(labelled),
  }
}

/** What a second-stage answer amounts to after the gates; `undefined` if it leaves a record undecided. */
export const readVerdicts = (
  request: string,
  records: ReadonlyArray<RecordDescribed>,
  { verdicts }: Verdicts,
): ReadonlyArray<Event> | undefined => {
  const decided = records.map((described, position): ReadonlyArray<Event> | undefined => {
    const given = verdicts.find(({ record }) => record.trim().toUpperCase() === recordLabel(position))
    if (!given) return undefined
    const { thread, record } = described
    const about = { request, threads: [thread], thread, record }
    const reasons = sendable(given.reasons, 700)
    const reject = (gate: Gate): ReadonlyArray<Event> => [{ _tag: "RecordRejected", ...about, gate, detail: reasons }]
    if (given.verdict !== "keep") return reject(given.verdict)
    if (!given.finding) return undefined
    const gate = gateForKind(given.finding.kind, described.quotes)
    if (gate) return reject(gate)
    const finding = findingOf(described, given.finding)
    return [{ _tag: "RecordAccepted", ...about, finding: finding.id, reasons }, finding]
  })
  return decided.includes(undefined) ? undefined : decided.flatMap((events) => events ?? [])
}
