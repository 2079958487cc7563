import type { EntryOf } from "../../events/transcript-events.ts"
import { type Fields, fields, text } from "./json.ts"

export type Speech =
  | { readonly kind: "developer"; readonly text: string; readonly devCommand?: string }
  | { readonly kind: "injected"; readonly text: string; readonly what: EntryOf<"ContextInjected">["what"] }

const HARNESS_TAGS = ["system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics"]
const NOTICE =
  /^(?:<(?:task-notification|teammate-message|agent-message|channel|bash-notification|[\w-]+-hook)[ >]|\w+(?::\w+)? hook (?:feedback|blocking error|error)|Operation stopped by hook|\{"task_id")/
const LOCAL_OUTPUT =
  /^(?:<(?:local-command-\w+|bash-stdout|bash-stderr)>|Caveat: The messages below|Unknown (?:skill|slash command): )/
const COMPACTION_SUMMARY = "This session is being continued from a previous conversation"

const between = (source: string, tag: string): string | undefined => {
  const start = source.indexOf(`<${tag}>`)
  const end = source.lastIndexOf(`</${tag}>`)
  return start < 0 || end < start ? undefined : source.slice(start + tag.length + 2, end)
}

const withoutTag = (source: string, tag: string): string => {
  const [before = "", ...blocks] = source.split(`<${tag}>`)
  const close = `</${tag}>`
  const rests = blocks.map((block) => {
    const end = block.indexOf(close)
    return end < 0 ? `<${tag}>${block}` : block.slice(end + close.length)
  })
  return before + rests.join("")
}

const typed = (words: string): Speech => {
  const command = words.startsWith("<command-") ? between(words, "command-name")?.trim() : undefined
  if (command) {
    const devCommand = command.startsWith("/") ? command : `/${command}`
    return { kind: "developer", devCommand, text: `${devCommand} ${between(words, "command-args") ?? ""}`.trim() }
  }
  const shell = words.startsWith("<bash-input>") ? between(words, "bash-input") : undefined
  return { kind: "developer", text: shell === undefined ? words : `!${shell}` }
}

/** Tells what the developer typed from what Claude Code put in their place. `source` is a row or a queued command. */
export const speechOf = (source: Fields, raw: string, inSubagent: boolean): Speech | undefined => {
  const words = HARNESS_TAGS.reduce(withoutTag, raw).trim()
  const injected = (what: EntryOf<"ContextInjected">["what"]): Speech => ({ kind: "injected", what, text: words })
  if (words === "" || LOCAL_OUTPUT.test(words)) return undefined
  if (source.isCompactSummary || words.startsWith(COMPACTION_SUMMARY)) return injected("summary")
  if (words.startsWith("[Request interrupted by user")) return injected("interrupt")
  const origin = text(fields(source.origin).kind)
  const isNotice =
    origin === undefined
      ? source.promptSource === "system" || source.commandMode === "task-notification" || NOTICE.test(words)
      : origin !== "human"
  if (isNotice) return injected("notice")
  if (source.isMeta) return words.startsWith("[Image") ? undefined : injected("expansion")
  if (source.rowSource === "harness") return injected("notice")
  return inSubagent ? injected("brief") : typed(words)
}

const COMMENT_OPENING = "the user said:\n"
const MEMORY_NOTE = "\n\nNote: The user's next message may contain"

/** What the developer typed on declining a call. */
export const declineComment = (row: Fields, output: string): string | undefined => {
  const start = output.indexOf(COMMENT_OPENING)
  const wrapped = start < 0 ? undefined : output.slice(start + COMMENT_OPENING.length).split(MEMORY_NOTE, 1)[0]
  const comment = (text(row.userFeedback) ?? wrapped)?.trim()
  // Claude Code writes this one itself, for the "chat about this" choice.
  return comment && !comment.startsWith("The user wants to clarify") ? comment : undefined
}

/** The developer's answers to the agent's questions, without the questions, which are the agent's words. */
export const answersOf = (row: Fields): string | undefined =>
  Object.values(fields(fields(row.toolUseResult).answers))
    .flatMap((answer) => text(answer) ?? [])
    .join("\n") || undefined
