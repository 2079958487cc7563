import { redact } from "../../transcripts/redact.ts"
import { sendable } from "./line.ts"

const SENT = { ending: 170, verdict: 110 }
const FAILURE = /\b[1-9]\d{0,6} (?:failed|failing|failures?|errors?)\b|^\W{0,8}(?:FAIL(?:ED)?\b|error(?: TS\d|\[E\d))/
const SUCCESS = /\b\d{1,7} (?:passed|passing)\b|\.{3}Passed$/

/** Claude Code ends results with notes to the agent, which would take the place of their last lines. */
export const withoutFooters = (output: string): string =>
  output.replace(/\[result-id: \w{1,20}\]|^agentId: .{0,200}$|<usage>[^<]{0,200}<\/usage>/gm, "")

/**
 * What a command that exited 0 says about tests or a build. A check gives its ending, and a failure above that, as
 * `| tail` hides exit codes. Any other command, such as a commit with hooks, gives its last verdict if it has one.
 */
export const checkOutput = (output: string, isCheck: boolean): string => {
  const whole = withoutFooters(output)
  // Redacted first, since a secret can span lines.
  const lines = redact(whole).split("\n")
  const last = (pattern: RegExp): string => sendable(lines.findLast((line) => pattern.test(line)) ?? "", SENT.verdict)
  if (!isCheck) return last(FAILURE) || last(SUCCESS)
  const [failure, ending] = [last(FAILURE), sendable(whole, SENT.ending, "the end")]
  return ending.includes(failure) ? ending : sendable(`${failure} ${ending}`, SENT.verdict + SENT.ending + 20)
}
