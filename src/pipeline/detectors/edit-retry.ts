import { callsByResult, resultsByCall } from "../../events/call-pairs.ts"
import { turnKey } from "../../events/ids.ts"
import { fileName, pathKey } from "../../events/paths.ts"
import type { RefusalReason } from "../../events/transcript-events.ts"
import { cite, type Detector, type Hit, type Structural, type StructuralEvent, times } from "./detector.ts"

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

interface RetriedRefusal {
  readonly attempt: Structural<"ToolCalled">
  readonly refusal: Structural<"ToolReturned">
  readonly retry: Structural<"ToolCalled">
}

interface EditRetry extends Hit {
  readonly target: string
  readonly retried: ReadonlyArray<RetriedRefusal>
}

const isRefusal = (event: StructuralEvent): boolean => event._tag === "ToolReturned" && event.failureKind === "tool"

const find: Detector<EditRetry>["find"] = (round) => {
  if (!round.some(isRefusal)) return []
  const calls = callsByResult(resultsByCall(round))
  const refused = new Map<string, ReadonlyArray<Omit<RetriedRefusal, "retry">>>()
  const retried = new Map<string, Array<RetriedRefusal>>()

  for (const event of round) {
    if (event._tag === "ToolReturned" && isRefusal(event)) {
      const attempt = calls.get(event)
      if (attempt?.target === undefined || attempt.role !== "edit") continue
      const file = pathKey(attempt.target)
      refused.set(file, [...(refused.get(file) ?? []), { attempt, refusal: event }])
    } else if (event._tag === "ToolCalled" && event.role === "edit" && event.target !== undefined) {
      const file = pathKey(event.target)
      const open = refused.get(file) ?? []
      // A call from the same response was written before the refusal was seen.
      const answered = open.filter(({ attempt }) => attempt.response !== event.response)
      if (answered.length === 0) continue
      refused.set(
        file,
        open.filter(({ attempt }) => attempt.response === event.response),
      )
      const ofFile = retried.get(file) ?? []
      for (const pair of answered) ofFile.push({ ...pair, retry: event })
      retried.set(file, ofFile)
    }
  }
  return Array.from(retried, ([file, ofFile]) => ({
    first: ofFile.map(({ attempt }) => attempt).reduce((a, b) => (b.turn < a.turn ? b : a)),
    target: ofFile[0]?.attempt.target ?? file,
    retried: ofFile,
  }))
}

const label: Detector<EditRetry>["label"] = ({ target, retried }, withText) => {
  const refusals = retried
    .map(({ refusal }) => refusal)
    .sort((a, b) => a.turn - b.turn)
    .map(withText)
  const reasons = [...new Set(refusals.map((turn) => (turn?._tag === "ToolReturned" && turn.reason) || "unknown"))]
  // A retry that was refused in its turn stays cited as a retry.
  const citations = [
    ...retried.flatMap(({ attempt, refusal }) => [cite(attempt, "attempt"), cite(refusal, "refusal")]),
    ...retried.map(({ retry }) => cite(retry, "retry")),
  ]
  const turns = [...new Map(citations.map((citation) => [turnKey(citation), citation])).values()]
  const why = reasons.map((reason) => REASONS[reason]).join(", ")
  return {
    confidence: "certain",
    headline: `An edit to ${fileName(target)} was refused ${times(retried.length)} and retried (${why})`,
    turns: turns.sort((a, b) => a.turn - b.turn),
    target,
    reasons,
  }
}

/** Edits that the tool refused and a later response tried again. One hit for each file. */
export const editRetry: Detector<EditRetry> = { kind: "edit_retry", find, label }
