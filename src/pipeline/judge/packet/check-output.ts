// The few lines of a command's output that say how it went.
import { stripVTControlCharacters } from "node:util"
import type { EntryOf } from "../../../events/transcript-events.ts"
import { NO_TESTS } from "../../diagnosis/lines.ts"
import { redact } from "../../redaction/redact.ts"
import { startedTask } from "./background.ts"
import { hookOutput } from "./hook-output.ts"
import { sendable } from "./line.ts"
import {
  COMPLAINT,
  COUNTS_FAILURE,
  FAILED_TEST,
  FAULT_IN_CODE,
  IDLE,
  PASSED_PACKAGE,
  SOURCE,
  TALLY,
} from "./verdict-lines.ts"

const SENT = { reason: 140, tally: 80, ending: 130, whole: 320 }
const MOST_TALLIES = 2
/** Patterns see only this much of a line, so that they stay quick. */
const READ_OF_LINE = 400
const END_LOST = "(the end of this output was not kept)"
const EXIT_CODE = /^Exit code \d{1,10}$/
const DURATION = /,? (?:in|Duration:) [\d.]{1,12} ?m?s\b|; finished$| [([][\d.]{1,12} ?m?s[)\]]|\t[\d.]{1,12}s$/g
/** MSBuild ends a line with its project or assembly. */
const PROJECT = / \[[^[\]]{1,300}proj\]$|, \p{L}{1,20}: [^,]{1,20} [-–] \S{1,100}\.dll.{0,20}$/u
const FOLDERS = /^[~/](?:[^\s/:(]{0,100}\/){1,30}(?=[^\s/]{1,100}[:(]\d)/
const OWN_ERROR = /^[\w.-]{1,30}: /
const ERROR_WORDS = /No such file|Permission denied|Is a directory|^fatal: /
const ZERO_COUNT = /[,;] (?:0 (?:ignored|measured|filtered out|skips|skipped|warnings)|Skipped: +0)/g

export const SILENT = "no output"

export interface Run {
  readonly isCheck: boolean
  /** What it prints is the content of files. */
  readonly isReadOnly?: boolean
  /** Its last lines may be a file's. */
  readonly showsFiles?: boolean
  readonly mayRunHooks?: boolean
  /** Its exit code may be a filter's or a later command's. */
  readonly mayHideFailure?: boolean
}

type Diagnosed = Pick<EntryOf<"ToolReturned">, "diagnostic" | "failure">
type Lines = ReadonlyArray<string>

/** Ruled lines, and the notes that Claude Code adds for the agent, would take the place of the last lines. */
export const withoutFiller = (output: string): string =>
  output
    .replace(/\[result-id: \w{1,20}\]|^agentId: .{0,200}$|<usage>[^<]{0,200}<\/usage>/gm, "")
    .replace(/[─━═=]{6,}/g, "==")

/** Redacted first, since a secret can span lines. */
const linesOf = (output: string): Lines =>
  redact(withoutFiller(stripVTControlCharacters(output.toWellFormed())))
    .split(/[\r\n]/)
    .filter((line) => /[\p{L}\p{N}]/u.test(line))

const matching = (lines: Lines, pattern: RegExp): Lines => [
  ...new Set(lines.map((line) => line.trim()).filter((line) => pattern.test(line.slice(0, READ_OF_LINE)))),
]

const brief = (line: string, max: number): string =>
  sendable(
    line
      .replace(PROJECT, "")
      .replace(FOLDERS, "")
      .replace(DURATION, "")
      .replace(DURATION, "")
      .replace(ZERO_COUNT, "")
      .replace(/^==? | ==?$/g, ""),
    max,
  )

const joined = (pieces: ReadonlyArray<string | undefined>): string =>
  sendable([...new Set(pieces.filter(Boolean))].join("; "), SENT.whole)

interface Verdict {
  readonly counts: Lines
  /** The first test or place in the code that failed. */
  readonly fault: string | undefined
  readonly hasFailed: boolean
}

const verdictOf = (lines: Lines): Verdict => {
  const tallies = matching(lines, TALLY)
  const failing = matching(tallies, COUNTS_FAILURE)
  const faults = [matching(lines, FAULT_IN_CODE), matching(lines, FAILED_TEST)].find((found) => found.length > 0) ?? []
  const hasFailed = failing.length > 0 || faults.length > 0
  // A run that failed keeps the count of its failures, whatever passed after it.
  const kept = new Set([...tallies.filter((line) => !failing.includes(line)), ...failing].slice(-MOST_TALLIES))
  const packages = matching(lines, PASSED_PACKAGE)
  const tested = packages.filter((line) => !NO_TESTS.test(line.slice(0, READ_OF_LINE))).length
  const none = tested === 0 && tallies.length === 0 ? matching(lines, NO_TESTS)[0] : undefined
  const counts = [
    ...tallies.filter((line) => kept.has(line)).map((line) => brief(line, SENT.tally)),
    ...(tested > 0 ? [`${tested} ${tested === 1 ? "package" : "packages"} ok`] : []),
    ...(none ? [brief(none, SENT.tally)] : []),
  ]
  // Counts from the start of an output are not those of the whole run.
  if (counts.length > 0 && lines.at(-1)?.endsWith(END_LOST)) counts.push(END_LOST)
  const more = faults.length > 1 ? ` (+${faults.length - 1} more)` : ""
  const first = faults[0] ?? (hasFailed ? matching(lines, COMPLAINT)[0] : undefined)
  return { counts, fault: first && brief(first, SENT.reason) + more, hasFailed }
}

/** The last lines that are prose. */
const endingOf = (lines: Lines, max: number): string => {
  const prose = lines.filter(
    (line) => !SOURCE.test(line.slice(0, READ_OF_LINE)) && !IDLE.test(line.slice(0, READ_OF_LINE)),
  )
  const isDiff = lines.some((line) => line.startsWith("@@ "))
  const last = [...new Set(prose.filter((line) => !isDiff || !line.startsWith(" ")))].slice(-3)
  const fitting = last.map((_, from) => last.slice(from).join("\n")).find((text) => text.length <= max)
  return sendable(fitting ?? last.at(-1) ?? "", max)
}

const hooksIn = (lines: Lines, run: Run, { counts }: Verdict, succeeded: boolean): string =>
  run.mayRunHooks
    ? hookOutput(
        lines.filter((line) => line.length <= READ_OF_LINE).map((line) => line.trim()),
        { succeeded, isCheck: run.isCheck, hasVerdict: counts.length > 0 },
      )
    : ""

/** The diagnosis of work that ran and failed may be any line, so a runner's own words come before it. */
const blamedLine = ({ diagnostic, failure }: Diagnosed): string | undefined =>
  diagnostic && failure?.sort !== "ran" ? brief(diagnostic.line, SENT.reason) : undefined

const complaintIn = (lines: Lines, { diagnostic }: Diagnosed): string | undefined => {
  const line = matching(lines, COMPLAINT)[0] ?? diagnostic?.line
  return line && brief(line, SENT.reason)
}

/** A command that failed: its exit code, why, and its counts. */
export const failedOutput = (output: string, run: Run, diagnosed: Diagnosed = {}): string => {
  const all = linesOf(output)
  const exit = EXIT_CODE.exec(all[0] ?? "")?.[0]
  const lines = all.slice(exit ? 1 : 0)
  if (run.isReadOnly) {
    const said = diagnosed.diagnostic?.line ?? matching(lines, OWN_ERROR).find((line) => ERROR_WORDS.test(line))
    return joined([exit, said && brief(said, SENT.reason)])
  }
  const verdict = verdictOf(lines)
  const reason =
    verdict.fault ??
    blamedLine(diagnosed) ??
    // Where the tests passed, the errors that they logged are not why it failed.
    (verdict.counts.length > 0 ? undefined : complaintIn(lines, diagnosed)) ??
    (verdict.hasFailed || run.showsFiles ? undefined : endingOf(lines, SENT.reason))
  return joined([exit, hooksIn(lines, run, verdict, false), reason, ...verdict.counts])
}

/**
 * What a command that exited 0 says about tests or a build: its counts, and any failure, as `| tail` hides exit codes.
 * Any other command gives only such a verdict, what its hooks did, or an error that its exit code hid.
 */
export const checkOutput = (output: string, run: Run, diagnosed: Diagnosed = {}): string => {
  if (startedTask(output)) return run.isCheck || run.mayRunHooks ? "went on in the background" : ""
  const lines = linesOf(output)
  const verdict = verdictOf(lines)
  const { counts, hasFailed } = verdict
  const hooks = hooksIn(lines, run, verdict, !run.mayHideFailure)
  const isSure = !run.mayHideFailure
  const hidden = blamedLine(diagnosed)
  if (counts.length > 0 || (hasFailed && (run.isCheck || hooks))) {
    // A linter's advice looks like its errors, and only the exit code tells them apart.
    return joined([hooks, hasFailed && isSure ? "exit 0" : undefined, hidden, verdict.fault, ...counts])
  }
  const complaint =
    hidden ?? (!isSure && (run.isCheck || diagnosed.diagnostic) ? complaintIn(lines, diagnosed) : undefined)
  if (!run.isCheck || complaint) return joined([hooks, complaint])
  const ending = run.showsFiles ? "" : endingOf(lines, SENT.ending)
  if (isSure) return joined([hooks, "exit 0", matching([ending], COMPLAINT).length > 0 ? undefined : ending])
  return joined([hooks, ending]) || (lines.every((line) => IDLE.test(line)) ? SILENT : "no verdict in its output")
}
