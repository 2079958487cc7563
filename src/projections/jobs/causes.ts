import type { FailureCause, Gate } from "../../events/judge-events.ts"

export const FAILURE_CAUSES: Readonly<Record<FailureCause, string>> = {
  login: "not logged in, or the key was refused",
  billing: "the account has a billing problem",
  rate_limit: "the account's rate limit was reached",
  unavailable: "the API was overloaded or out of reach",
  setup: "the model could not be asked",
  timeout: "the model timed out",
  refusal: "the model refused to answer",
  cut_off: "the model's answer was cut off",
  malformed: "the model's answer was not in the form asked for",
  rejected: "the API rejected the request",
  content: "the API would not take the text of the request",
  overage: "it stopped so as not to spend paid overage",
  unredacted: "the request still held something to redact, so it was not sent",
}

/** These may hit every request or only those that hold one session's text, and nothing in the error says which. */
export const isOfUnknownReach = (cause: FailureCause): boolean => cause === "unavailable" || cause === "rejected"

export const describeFailure = (cause: FailureCause, detail: string): string =>
  detail ? `${FAILURE_CAUSES[cause]}: ${detail}` : FAILURE_CAUSES[cause]

export const GATES: Readonly<Record<Gate, string>> = {
  unknown_session: "named no session in the request",
  quote_not_found: "had a quote that is not in its turn",
  too_many: "came after the 16th in one answer",
  nothing_new: "quoted only turns judged before",
  no_agent_evidence: "quoted nothing of the agent's",
  weak: "judged too weak to show",
  untrue: "not borne out by the log",
  no_fault: "not the agent's fault",
  duplicate: "repeated another",
  no_prior_expectation: "quoted no expectation set beforehand",
  no_claim: "quoted no claim by the agent",
}
