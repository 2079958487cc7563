import { callsByResult, resultsByCall } from "../../events/call-pairs.ts"
import type { Structural, StructuralEvent } from "./structural.ts"

export interface RetriedRefusal {
  readonly attempt: Structural<"ToolCalled">
  readonly refusal: Structural<"ToolReturned">
  readonly retry: Structural<"ToolCalled">
}

export interface EditRetry {
  readonly target: string
  readonly retried: ReadonlyArray<RetriedRefusal>
}

/** In one round: edits that the tool refused and a later response tried again. One hit for each file. */
export const editRetries = (round: ReadonlyArray<StructuralEvent>): ReadonlyArray<EditRetry> => {
  const calls = callsByResult(resultsByCall(round))
  const refused = new Map<string, ReadonlyArray<Omit<RetriedRefusal, "retry">>>()
  const retried = new Map<string, Array<RetriedRefusal>>()

  for (const event of round) {
    if (event._tag === "ToolReturned" && event.failureKind === "tool") {
      const attempt = calls.get(event)
      if (attempt?.target === undefined || attempt.role !== "edit") continue
      refused.set(attempt.target, [...(refused.get(attempt.target) ?? []), { attempt, refusal: event }])
    } else if (event._tag === "ToolCalled" && event.role === "edit" && event.target !== undefined) {
      const open = refused.get(event.target) ?? []
      // A call from the same response was written before the refusal was seen.
      const answered = open.filter(({ attempt }) => attempt.response !== event.response)
      if (answered.length === 0) continue
      refused.set(
        event.target,
        open.filter(({ attempt }) => attempt.response === event.response),
      )
      const ofFile = retried.get(event.target) ?? []
      for (const pair of answered) ofFile.push({ ...pair, retry: event })
      retried.set(event.target, ofFile)
    }
  }
  return Array.from(retried, ([target, ofFile]) => ({ target, retried: ofFile }))
}
