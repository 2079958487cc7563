import type { FailureCause } from "../../events/judge-events.ts"

const BILLING = /credit balance|billing|usage limits?|spend(?:ing)? (?:limit|cap)|budget/i
/** The API sends most of these as a plain 400, so only the words tell them apart. */
const CAUSE_BY_WORDS: ReadonlyArray<readonly [RegExp, FailureCause]> = [
  [/(?:prompt|input) is too long|request too large|content filtering|surrogate/i, "content"],
  [
    /(?:organi[sz]ation|account|workspace)\b.{0,40}\b(?:disabled|suspended|archived)|disabled organi|\bterms\b/i,
    "setup",
  ],
]

export const causeOfStatus = (status: number, message: string): FailureCause => {
  if (status === 402 || (status !== 429 && BILLING.test(message)) || /credit balance|API usage limits/i.test(message))
    return "billing"
  if (status === 401 || status === 403) return "login"
  if (status === 429) return "rate_limit"
  if (status === 404 || status < 400) return "setup"
  if (status >= 500 || status === 408 || status === 409) return "unavailable"
  if (status === 413) return "content"
  return CAUSE_BY_WORDS.find(([words]) => words.test(message))?.[1] ?? "rejected"
}

/** Why a message that ended this way is no answer. Only the API's ways of saying "finished" pass. */
export const causeOfStop = (stopReason: string): FailureCause | undefined => {
  if (["end_turn", "tool_use", "stop_sequence"].includes(stopReason)) return undefined
  if (["max_tokens", "model_context_window_exceeded", "pause_turn"].includes(stopReason)) return "cut_off"
  return stopReason === "refusal" ? "refusal" : "malformed"
}
