import type { Citation, FindingRaised, Quote } from "../../events/finding-events.ts"
import { findingId, turnKey } from "../../events/ids.ts"
import { fileName } from "../../events/paths.ts"
import type { Entry, RefusalReason, Turn } from "../../events/transcript-events.ts"
import type { EditRetry } from "../detectors/edit-retry.ts"
import type { RepeatedCall } from "../detectors/repeated-call.ts"
import { clip } from "../redaction/excerpt.ts"

/** Keeps a finding within one commit. */
const MAX_CITATIONS = 1200

const REASONS: Readonly<Record<RefusalReason, string>> = {
  not_read: "not read first",
  text_not_found: "text did not match",
  changed_since_read: "changed since read",
  text_repeated: "matched several places",
  no_change: "changed nothing",
  file_not_found: "no such file",
  malformed: "malformed call",
  unknown: "reason unknown",
}

type Cited = Pick<Turn, "thread" | "turn" | "uuid" | "block" | "at" | "origin">

const times = (count: number): string => ["once", "twice"][count - 1] ?? `${count} times`

const cite = ({ turn, uuid, block }: Cited, role: Citation["role"]): Citation => ({ turn, uuid, block, role })

/** The request that the agent was working on: the last prompt among `entries`. */
export const requestIn = (entries: ReadonlyArray<Entry>): ReadonlyArray<Quote> => {
  const prompt = entries.findLast((entry) => entry._tag === "DeveloperSpoke" && entry.how === "prompt")
  if (prompt?._tag !== "DeveloperSpoke") return []
  const { turn, uuid, block, textSummary } = prompt
  return [{ turn, uuid, block, speaker: "developer", role: "request", text: textSummary }]
}

const raise = (
  first: Cited,
  round: ReadonlyArray<Entry>,
  finding: Pick<FindingRaised, "kind" | "confidence" | "headline" | "turns" | "target" | "reasons">,
): FindingRaised => ({
  _tag: "FindingRaised",
  thread: first.thread,
  id: findingId(finding.kind, first),
  also: [],
  method: "free",
  at: first.at,
  origin: first.origin,
  quotes: requestIn(round),
  ...finding,
  turns: finding.turns.slice(0, MAX_CITATIONS),
})

/** Words are added only here, after a detector has fired: they can label a finding and never cause one. */
export const labelEditRetry = ({ target, retried }: EditRetry, round: ReadonlyArray<Entry>): Array<FindingRaised> => {
  const [first] = retried.map(({ attempt }) => attempt).sort((a, b) => a.turn - b.turn)
  if (!first) return []
  const refusals = new Set(retried.map(({ refusal }) => turnKey(refusal)))
  const reasons = [
    ...new Set(
      round.flatMap((entry) =>
        entry._tag === "ToolReturned" && refusals.has(turnKey(entry)) ? (entry.reason ?? "unknown") : [],
      ),
    ),
  ]
  // A retry that was refused in its turn stays cited as a retry.
  const citations = [
    ...retried.flatMap(({ attempt, refusal }) => [cite(attempt, "attempt"), cite(refusal, "refusal")]),
    ...retried.map(({ retry }) => cite(retry, "retry")),
  ]
  const turns = [...new Map(citations.map((citation) => [turnKey(citation), citation])).values()]
  const why = reasons.map((reason) => REASONS[reason]).join(", ")
  return [
    raise(first, round, {
      kind: "edit_retry",
      confidence: "certain",
      headline: `An edit to ${fileName(target)} was refused ${times(retried.length)} and retried (${why})`,
      turns: turns.sort((a, b) => a.turn - b.turn),
      target,
      reasons,
    }),
  ]
}

export const labelRepeatedCall = (
  { calls, confidence }: RepeatedCall,
  round: ReadonlyArray<Entry>,
): Array<FindingRaised> => {
  const first = round.find((entry) => entry._tag === "ToolCalled" && entry.turn === calls[0]?.turn)
  if (first?._tag !== "ToolCalled") return []
  const subject = first.command ?? first.pattern ?? (first.target && fileName(first.target))
  const what = subject ? `${first.tool} (${clip(subject.replace(/\s+/g, " "), 70)})` : first.tool
  return [
    raise(first, round, {
      kind: "repeated_call",
      confidence,
      headline: `${what} was called ${times(calls.length)} with the same result, and nothing changed between`,
      turns: calls.map((call) => cite(call, "call")),
      target: first.target,
    }),
  ]
}
