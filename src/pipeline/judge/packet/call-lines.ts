// What a packet says of a tool call and of its result.
import { fileName, isWindowsPath, pathWithin } from "../../../events/paths.ts"
import type { Entry, EntryOf, ToolRole } from "../../../events/transcript-events.ts"
import { redactOutputOf } from "../../redaction/known-secrets.ts"
import { redact } from "../../redaction/redact.ts"
import { REDACTED } from "../../redaction/secret-values.ts"
import { type BackgroundReport, checkStartedAs, noticeReport, polledReport } from "./background.ts"
import { checkOutput, failedOutput, type Run, SILENT, withoutFiller } from "./check-output.ts"
import { type Said, sendable } from "./line.ts"
import { hidesStatus, outlineCommand, showsFiles } from "./outline-command.ts"
import { rawText, type ThreadSource } from "./thread-source.ts"
import { inPosixForm } from "./windows-output.ts"

/** Characters sent of each thing. */
const SENT = { output: 200, refusal: 140, target: 200 }
const LONGEST_COMMAND = 2_000_000
/** These calls only keep the agent's own affairs in order. */
const UNSHOWN_ROLES: ReadonlySet<ToolRole> = new Set(["bookkeeping", "poll", "wait"])
const OUTCOMES = { permission: "BLOCKED", hook: "BLOCKED BY HOOK", denied: "DECLINED", other: "FAILED" }

export const [LOOKED, EDITED] = ["LOOKED AT", "EDITED"]
export const SEARCH = "search"
export const IN_BACKGROUND = "(background: "

type Call = EntryOf<"ToolCalled">
type Result = EntryOf<"ToolReturned">

export const called = (source: ThreadSource, call: Call, result: Result | undefined): Said | undefined => {
  const { tool, role, target: path } = call
  const failure = result?.failureKind
  // The free checks cover calls that a tool refused.
  if (UNSHOWN_ROLES.has(role) || failure === "tool" || failure === "cascade") return undefined
  const target = sendable(path === undefined ? "" : (pathWithin(source.cwd, path) ?? path), SENT.target)
  if (role === "edit") return { speaker: "call", label: failure ? "TRIED TO EDIT" : EDITED, text: target, path }
  if (role === "read") return { speaker: "call", label: LOOKED, text: fileName(target) }
  if (role === "search") return { speaker: "call", label: LOOKED, text: tool.startsWith("Web") ? "the web" : SEARCH }

  if (call.command !== undefined) {
    const outline = outlineCommand(commandOf(source, call), call.language, source.cwd)
    const label = outline.isReadOnly && !failure ? LOOKED : failure && failure !== "other" ? "TRIED TO RUN" : "RAN"
    return { speaker: "call", label, text: sendable(outline.text, 2 * SENT.target) }
  }
  return {
    speaker: "call",
    label: "CALLED",
    text: sendable(`${tool} ${source.textOf(call).text ?? target}`, SENT.target / 2),
  }
}

/**
 * Redacted first, as an outline drops the words that mark a secret as one. Of a huge command only the start is read:
 * its end could lie inside a heredoc, whose text would pass for commands.
 */
const commandOf = (source: ThreadSource, call: Call): string =>
  redact(source.textOf(call).text ?? call.command ?? "").slice(0, LONGEST_COMMAND)

/** What a command printed. A program may repeat a secret that only its command marks as one. */
const printedBy = (source: ThreadSource, call: Call | undefined, output: string): string => {
  const printed = call?.command?.includes(REDACTED) ? redactOutputOf(rawText(source, call), output) : output
  return isWindowsPath(source.cwd) ? inPosixForm(printed) : printed
}

const runOf = (source: ThreadSource, call: Call): Run => {
  const command = commandOf(source, call)
  const { text, isCheck, isReadOnly } = outlineCommand(command, call.language)
  return {
    isCheck,
    isReadOnly,
    showsFiles: showsFiles(command, call.language),
    mayRunHooks: /\bgit (?:commit|push|merge)\b/.test(text),
    mayHideFailure: hidesStatus(command, call.language),
  }
}

/** How a check that ran in the background ended, or how far it has come. */
const reported = (source: ThreadSource, entry: Entry, report: BackgroundReport | undefined): Said | undefined => {
  const call = report && checkStartedAs(source, entry, report.task)
  if (!call) return undefined
  const { exitCode, output } = report
  const printed = printedBy(source, call, output)
  const run = runOf(source, call)
  const verdict = exitCode
    ? failedOutput(`Exit code ${exitCode}\n${printed}`, run)
    : report.isNotice
      ? `exit 0${run.mayHideFailure ? ", which a pipe or a later command may have set" : ""}`
      : checkOutput(printed, { ...run, mayHideFailure: run.mayHideFailure || exitCode === undefined })
  // Until it ends, silence says nothing.
  if (exitCode === undefined && verdict === SILENT) return undefined
  const outline = sendable(outlineCommand(commandOf(source, call), call.language, source.cwd).text, SENT.target / 2)
  const text = sendable(`${IN_BACKGROUND}${outline}) ${verdict}`, 2 * SENT.output)
  return { speaker: "result", label: exitCode ? OUTCOMES.other : "OUTPUT", text }
}

/** Claude Code's notice that a command in the background has ended. */
export const notified = (source: ThreadSource, entry: EntryOf<"ContextInjected">): Said | undefined =>
  entry.what === "notice" ? reported(source, entry, noticeReport(rawText(source, entry))) : undefined

export const returned = (source: ThreadSource, result: Result, call: Call | undefined): Said | undefined => {
  const { failureKind } = result
  if (failureKind === "tool" || failureKind === "cascade") return undefined
  if (failureKind === "denied") return { speaker: "result", label: OUTCOMES.denied, text: "by the developer" }
  const printed = (): string => printedBy(source, call, rawText(source, result))
  const isShell = call?.command !== undefined
  if (failureKind) {
    const text =
      isShell && failureKind === "other"
        ? failedOutput(printed(), runOf(source, call), result)
        : sendable(withoutFiller(printed()), failureKind === "other" ? SENT.refusal : SENT.output)
    return { speaker: "result", label: OUTCOMES[failureKind], text }
  }
  if (!call) return undefined
  if (!isShell || outlineCommand(commandOf(source, call), call.language).isReadOnly) {
    return reported(
      source,
      result,
      polledReport(call, () => rawText(source, result)),
    )
  }
  // Without its transcript, an output is unknown, which is not the same as empty.
  if (source.textOf(result).text === undefined) return undefined
  return { speaker: "result", label: "OUTPUT", text: checkOutput(printed(), runOf(source, call), result) }
}
