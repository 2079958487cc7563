// Ties what is read later of a command in the background to the call that started it.
import { resultsByCall } from "../../../events/call-pairs.ts"
import type { Entry, EntryOf } from "../../../events/transcript-events.ts"
import { outlineCommand } from "./outline-command.ts"
import { rawText, type ThreadSource } from "./thread-source.ts"

type Call = EntryOf<"ToolCalled">

/** Entries that are searched for the start of a task. */
const REACH = 400
const STARTED =
  /^Command (?:running in|[^\n]{0,120}?moved to the|was manually) background[^\n]{0,40}?\bID: ([\w-]{1,40})/
const OUTPUT_FILE = /[\\/]tasks[\\/]([\w-]{1,40})\.output\b/

export interface BackgroundReport {
  /** Old versions do not say which task they report on. */
  readonly task: string | undefined
  readonly exitCode: number | undefined
  readonly output: string
  /** It says only that the task ended. */
  readonly isNotice?: boolean
}

/** The task that a command's output says it went on as. */
export const startedTask = (output: string): string | undefined => STARTED.exec(output)?.[1]

const field = (text: string, name: string): string | undefined =>
  new RegExp(`<${name}>([\\w-]{1,40})</${name}>`).exec(text)?.[1]

const numberOf = (digits: string | undefined): number | undefined => (digits === undefined ? undefined : Number(digits))

/** What a poll, a wait or a look at a task's output file found. */
export const polledReport = (call: Call, read: () => string): BackgroundReport | undefined => {
  const task = OUTPUT_FILE.exec(call.command ?? (call.role === "read" ? call.target : undefined) ?? "")?.[1]
  // The tool that reads files numbers their lines.
  if (task) return { task, exitCode: undefined, output: read().replace(/^ {0,8}\d{1,8}[\t→]/gm, "") }
  if (call.role !== "poll" && call.role !== "wait") return undefined
  const text = read()
  const start = text.search(/<(?:output|stdout|stderr)>/)
  const head = start < 0 ? text : text.slice(0, start)
  if (!field(head, "status") || field(head, "task_type")?.endsWith("agent")) return undefined
  const output = start < 0 ? "" : text.slice(start).replace(/<\/?(?:output|stdout|stderr)>|<timestamp>.{0,60}/g, "")
  return { task: field(head, "task_id"), exitCode: numberOf(field(head, "exit_code")), output }
}

export const noticeReport = (text: string): BackgroundReport | undefined => {
  const code = /<summary>Background command [^\n]{0,2000}?exit code (\d{1,3})\)?<\/summary>/.exec(
    text.slice(0, 5000),
  )?.[1]
  return code === undefined
    ? undefined
    : { task: field(text, "task-id"), exitCode: Number(code), output: "", isNotice: true }
}

/** The check that was started as `task` before `entry`. A report that names no task is matched only if one was started. */
export const checkStartedAs = (source: ThreadSource, entry: Entry, task: string | undefined): Call | undefined => {
  const end = Math.max(0, source.entries.indexOf(entry))
  const started = [...resultsByCall(source.entries.slice(Math.max(0, end - REACH), end))].filter(([call, result]) => {
    const id = call.command !== undefined && !result.failureKind ? startedTask(rawText(source, result)) : undefined
    return id !== undefined && (task === undefined || id === task)
  })
  const call = started.length === 1 ? started[0]?.[0] : undefined
  return call && outlineCommand(call.command ?? "", call.language).isCheck ? call : undefined
}
