import { blockTexts, type Fields, fields } from "../../../events/json.ts"
import type { EntryOf, Sender } from "../../../events/transcript-events.ts"
import { knownWrapper, type Stamp, unwrap } from "./wrappers.ts"

export type Speech =
  | { readonly kind: "developer"; readonly text: string; readonly devCommand?: string }
  | {
      readonly kind: "injected"
      readonly text: string
      readonly what: EntryOf<"ContextInjected">["what"]
      readonly from?: Sender | undefined
    }

const SENDERS: ReadonlyMap<unknown, Sender | "notice"> = new Map([
  ["task-notification", "notice"],
  ["task_notification", "notice"],
  ["channel", "channel"],
  ["slack-ping", "channel"],
  ["voice-call", "channel"],
  ["peer", "agent"],
  ["peer-send-message", "agent"],
  ["projects-relay", "agent"],
  ["coordinator", "agent"],
  ["observer", "agent"],
  ["observer-activity", "agent"],
  ["scheduled", "scheduler"],
  ["scheduled-trigger", "scheduler"],
])
const TYPED_SOURCES: ReadonlySet<unknown> = new Set(["typed", "suggestion_accepted"])

/** The lines that Claude Code puts before others' text, which are all that marks it on versions with no `origin`. */
const BANNERS: ReadonlyArray<readonly [Sender | "notice", RegExp]> = [
  ["agent", /^(?:Another Claude session|A peer session|The coordinator) sent a message[^\n]{0,40}:/],
  ["agent", /^Activity was observed in the bound conversation/],
  ["channel", /^A message arrived from [^\n]{1,200}:\n/],
  ["host", /^The [^\n]{1,100} plugin sent a message[^\n]{0,40}:\n/],
  ["notice", /^(?:\w+(?::\w+)? hook (?:feedback|blocking error|error)|Operation stopped by hook|\{"task_id")/],
  ["notice", /^\[SYSTEM NOTIFICATION/],
]
const LOCAL_OUTPUT =
  /^(?:<(?:local-command-\w+|bash-stdout|bash-stderr)>|Caveat: The messages below|Unknown (?:skill|slash command): )/
const COMPACTION_SUMMARY = "This session is being continued from a previous conversation"
const PLAN_FEEDBACK = "\nUser feedback on this plan: "

const between = (source: string, tag: string): string | undefined => {
  const start = source.indexOf(`<${tag}>`)
  const end = source.lastIndexOf(`</${tag}>`)
  return start < 0 || end < start ? undefined : source.slice(start + tag.length + 2, end)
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

export const sentBy = (sender: Sender | "notice", words: string): Speech => ({
  kind: "injected",
  what: "notice",
  from: sender === "notice" ? undefined : sender,
  text: words,
})

/** Whether the row itself says that a person sent it. Older versions never say. */
export const isStampedTyped = (source: Fields): boolean =>
  source.origin === undefined ? TYPED_SOURCES.has(source.promptSource) : fields(source.origin).kind === "human"

const stampOf = (source: Fields): Stamp => {
  if (!isStampedTyped(source)) return "none"
  return source.promptSource === "sdk" || (source.entrypoint ?? "cli") !== "cli" ? "relayed" : "typed"
}

/** The sender that a row's own fields name, where that is not the developer. */
const stampedSender = (source: Fields): Sender | "notice" | undefined => {
  if (source.scheduledTaskId !== undefined || source.wakeupSource !== undefined) return "scheduler"
  const { kind, subkind } = fields(source.origin)
  if (kind === "human") return undefined
  if (typeof kind === "string") return SENDERS.get(subkind) ?? SENDERS.get(kind) ?? "host"
  const isNotice = source.promptSource === "system" || source.commandMode === "task-notification"
  // A turn's origin says nothing of the rows that follow within it, such as a skill's text.
  return (source.isMeta && !isNotice ? undefined : SENDERS.get(source.turnOrigin)) ?? (isNotice ? "notice" : undefined)
}

const markedSender = (message: string): Sender | "notice" | undefined => {
  const wrapped = knownWrapper(message)
  return wrapped === "context" || wrapped === "host"
    ? undefined
    : (wrapped ?? BANNERS.find(([, banner]) => banner.test(message))?.[0])
}

/** Approving a plan with a cleared context makes Claude Code send the plan, with the developer's comment at its end. */
const continuation = (message: string): ReadonlyArray<Speech> => {
  const start = message.lastIndexOf(PLAN_FEEDBACK)
  if (start < 0) return [sentBy("host", message)]
  return [sentBy("host", message.slice(0, start)), typed(message.slice(start + PLAN_FEEDBACK.length))]
}

/**
 * Tells what the developer typed from what others put in their place. `source` is a row or a queued command. It gives
 * the message itself last, after any text that another sender wrapped around it.
 */
export const speechOf = (source: Fields, content: unknown, inSubagent: boolean): ReadonlyArray<Speech> => {
  const isTyped = isStampedTyped(source)
  const { whole, words, wrappers } = unwrap(blockTexts(content), stampOf(source))
  const injected = (what: EntryOf<"ContextInjected">["what"]): ReadonlyArray<Speech> => [
    { kind: "injected", what, text: whole },
  ]
  if (whole === "" || LOCAL_OUTPUT.test(whole)) return []
  if (source.isCompactSummary || whole.startsWith(COMPACTION_SUMMARY)) return injected("summary")
  if (whole.startsWith("[Request interrupted by user")) return injected("interrupt")
  if (fields(source.origin).kind === "auto-continuation" && !inSubagent) return continuation(whole)

  const stamped = stampedSender(source)
  const marked = isTyped ? undefined : markedSender(whole)
  const sender = stamped === "notice" || stamped === "host" ? (marked ?? stamped) : (stamped ?? marked)
  if (sender) return [sentBy(sender, whole)]
  if (source.isMeta) return whole.startsWith("[Image") ? [] : injected("expansion")
  if (source.rowSource === "harness") return injected("notice")
  if (inSubagent) return injected("brief")

  const requests = wrappers.flatMap(({ holds, text }) => (holds === "context" ? [] : { holds, text }))
  const around = requests[0] ? [sentBy(requests[0].holds, requests.map(({ text }) => text).join("\n"))] : []
  return words === "" ? around : [...around, typed(words)]
}
