import { redact } from "../../redaction/redact.ts"
import { sendable } from "./line.ts"

const SENT = { ending: 170, verdict: 110 }
// A count of failures, but not a log line such as "Task 2 failed: …".
const FAILURE = /\b[1-9]\d{0,6} (?:fail(?:ed|ing|ures?)?|errors?)\b(?!:)|^\W{0,8}(?:FAIL(?:ED)?\b|error(?: TS\d|\[E\d))/
const SUCCESS = /\b\d{1,7} pass(?:ed|ing)?\b|\.{3}Passed$/

/** Ruled lines, and the notes that Claude Code adds for the agent, would take the place of the last lines. */
export const withoutFiller = (output: string): string =>
  output
    .replace(/\[result-id: \w{1,20}\]|^agentId: .{0,200}$|<usage>[^<]{0,200}<\/usage>/gm, "")
    .replace(/[─━═=]{6,}/g, "==")

/**
 * What a command that exited 0 says about tests or a build. A check gives its ending, and a failure above that, as
 * `| tail` hides exit codes. Any other command, such as a commit with hooks, gives its last verdict if it has one.
 */
export const checkOutput = (output: string, isCheck: boolean): string => {
  const whole = withoutFiller(output)
  // Redacted first, since a secret can span lines.
  const lines = redact(whole).split("\n")
  const last = (pattern: RegExp): string => sendable(lines.findLast((line) => pattern.test(line)) ?? "", SENT.verdict)
  if (!isCheck) return last(FAILURE) || last(SUCCESS)
  const [failure, ending] = [last(FAILURE), sendable(whole, SENT.ending, "the end")]
  return ending.includes(failure) ? ending : sendable(`${failure} ${ending}`, SENT.verdict + SENT.ending + 20)
}
