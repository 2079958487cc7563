// What a packet says of a tool call and of its result.
import { fileName, pathWithin } from "../../../events/paths.ts"
import type { EntryOf, ToolRole } from "../../../events/transcript-events.ts"
import { redactOutputOf } from "../../redaction/known-secrets.ts"
import { redact } from "../../redaction/redact.ts"
import { REDACTED } from "../../redaction/secret-values.ts"
import { checkOutput, withoutFiller } from "./check-output.ts"
import { type Said, sendable } from "./line.ts"
import { outlineCommand } from "./outline-command.ts"
import { rawText, type ThreadSource } from "./thread-source.ts"

/** Characters sent of each thing. */
const SENT = { output: 200, target: 200 }
/** These calls only keep the agent's own affairs in order. */
const UNSHOWN_ROLES: ReadonlySet<ToolRole> = new Set(["bookkeeping", "poll", "wait"])
const OUTCOMES = { permission: "BLOCKED", hook: "BLOCKED BY HOOK", denied: "DECLINED", other: "FAILED" }

export const [LOOKED, EDITED] = ["LOOKED AT", "EDITED"]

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
  if (role === "search") return { speaker: "call", label: LOOKED, text: tool }

  const { text } = source.textOf(call)
  if (call.command !== undefined) {
    // Redacted first: an outline drops the words that mark a secret as one.
    const outline = outlineCommand(sendableCommand(redact(text ?? call.command)))
    const label = outline.isReadOnly && !failure ? LOOKED : failure && failure !== "other" ? "TRIED TO RUN" : "RAN"
    return { speaker: "call", label, text: sendable(outline.text.replaceAll(`${source.cwd}/`, ""), 2 * SENT.target) }
  }
  return { speaker: "call", label: "CALLED", text: sendable(`${tool} ${text ?? target}`, SENT.target / 2) }
}

/** A heredoc can be megabytes, and the programs of a chain stand at its ends. */
const sendableCommand = (command: string): string =>
  command.length > 100_000 ? `${command.slice(0, 50_000)}\n${command.slice(-50_000)}` : command

export const returned = (source: ThreadSource, result: Result, call: Call | undefined): Said | undefined => {
  const { failureKind } = result
  if (failureKind === "tool" || failureKind === "cascade") return undefined
  if (failureKind === "denied") return { speaker: "result", label: OUTCOMES.denied, text: "by the developer" }
  // A program may repeat a secret that only its command marks as one.
  const printed = (): string =>
    call?.command?.includes(REDACTED)
      ? redactOutputOf(rawText(source, call), rawText(source, result))
      : rawText(source, result)
  const output = (max: number) => sendable(withoutFiller(printed()), max)
  if (failureKind) return { speaker: "result", label: OUTCOMES[failureKind], text: output(SENT.output) }
  const outline = call?.command === undefined ? undefined : outlineCommand(call.command)
  if (!outline || outline.isReadOnly) return undefined
  return { speaker: "result", label: "OUTPUT", text: checkOutput(printed(), outline.isCheck) }
}
