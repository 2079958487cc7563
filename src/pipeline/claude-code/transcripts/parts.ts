import { contentText, type Fields, fields, list, text } from "../../../events/json.ts"
import { handedRulesIn } from "../../../events/markers.ts"
import { isWindowsPath, usualSpelling } from "../../../events/paths.ts"
import type { FailureKind, RefusalReason } from "../../../events/transcript-events.ts"
import { answersOf, declineComment, editedPlanOf } from "./dialog-words.ts"
import { failureKindOf, refusalReasonOf } from "./failure.ts"
import { identifier } from "./row.ts"
import { type Speech, speechOf } from "./speaker.ts"

/** One thing a row says, with its text still raw. It must pass through `excerpt` or `redact` to leave the parser. */
export type Part = { readonly block: number } & (
  | (Speech & { readonly midTurn: boolean })
  | { readonly kind: "agent"; readonly text: string }
  | { readonly kind: "call"; readonly call: string; readonly tool: string; readonly input: Fields }
  | {
      readonly kind: "result"
      readonly call: string
      readonly content: unknown
      readonly failureKind?: FailureKind
      readonly reason?: RefusalReason | undefined
      readonly devWords: string | undefined
      readonly editedPlan?: string | undefined
      readonly unchanged?: true | undefined
    }
  | { readonly kind: "instructions"; readonly path: string; readonly text: string }
)

export const isSynthetic = (row: Fields): boolean =>
  fields(row.message).model === "<synthetic>" || row.isApiErrorMessage === true

/** A message keeps its block's number, which is part of its identity. Text wrapped around it is numbered past the row's. */
const spoken = (source: Fields, content: unknown, block: number, midTurn: boolean, inSubagent: boolean): Array<Part> =>
  speechOf(source, content, inSubagent).map((speech, index, all) => ({
    ...speech,
    block: index === all.length - 1 ? block : list(content).length + 1,
    midTurn,
  }))

/** A subagent's rows have no `toolUseResult`, so the stub's wording is all there is. */
const UNCHANGED_STUB = /^(?:Wasted call — file unchanged since|File unchanged since last read\.)/

const isUnchangedStub = (row: Fields, content: unknown): boolean =>
  fields(row.toolUseResult).type === "file_unchanged" || UNCHANGED_STUB.test(text(content) ?? "")

const resultPart = (row: Fields, result: Fields, block: number): Part => {
  const { content } = result
  const call = identifier(result.tool_use_id) ?? ""
  if (result.is_error !== true) {
    const editedPlan = editedPlanOf(row, content)
    const unchanged = isUnchangedStub(row, content) || undefined
    return { kind: "result", block, call, content, devWords: answersOf(row), editedPlan, unchanged }
  }
  const output = contentText(content)
  const failureKind = failureKindOf(row, output)
  const reason = failureKind === "tool" ? refusalReasonOf(row, output) : undefined
  const devWords = failureKind === "denied" ? declineComment(row, output) : undefined
  return { kind: "result", block, call, content, failureKind, reason, devWords }
}

/** Claude Code writes a line of its own beside a result that loads a deferred tool. */
const loadsTool = (result: Fields): boolean =>
  list(result.content).some((item) => fields(item).type === "tool_reference")

const userParts = (row: Fields, inSubagent: boolean): Array<Part> => {
  const { content } = fields(row.message)
  const blocks = list(content).map(fields)
  const results: Array<Part> = []
  blocks.forEach((block, index) => {
    if (block.type === "tool_result") results.push(resultPart(row, block, index))
  })
  if (results.length === 0) return spoken(row, content, 0, false, inSubagent)
  // Text beside a result is a comment typed while approving the call.
  const comment = blocks.findIndex((block) => block.type === "text")
  if (comment < 0 || blocks.some(loadsTool)) return results
  return [...results, ...spoken(row, content, comment, true, inSubagent)]
}

const PATH_FIELDS = ["file_path", "notebook_path", "path"]

/** On Windows the agent writes one file in several ways, and calls are compared by what they name. */
const withUsualPaths = (input: Fields, cwd = ""): Fields => {
  if (!isWindowsPath(cwd)) return input
  const paths = PATH_FIELDS.flatMap((field) => {
    const path = text(input[field])
    return path === undefined ? [] : [[field, usualSpelling(path, cwd)]]
  })
  return { ...input, ...Object.fromEntries(paths) }
}

const assistantParts = (row: Fields): Array<Part> => {
  const { content } = fields(row.message)
  const blocks: ReadonlyArray<unknown> = Array.isArray(content) ? content : [{ type: "text", text: content }]
  const parts: Array<Part> = []
  for (let block = 0; block < blocks.length; block++) {
    const item = fields(blocks[block])
    const said = item.type === "text" ? text(item.text)?.trim() : undefined
    if (said) parts.push({ kind: "agent", block, text: said })
    else if (item.type === "tool_use") {
      const call = identifier(item.id) ?? ""
      const input = withUsualPaths(fields(item.input), text(row.cwd))
      parts.push({ kind: "call", block, call, tool: identifier(item.name) ?? "unknown", input })
    }
  }
  return parts
}

const instructionParts = (files: ReadonlyArray<unknown>): Array<Part> =>
  files.map(fields).flatMap(({ path, content }, block): Array<Part> => {
    const [file, loaded] = [text(path), text(content)]
    return file && loaded ? [{ kind: "instructions", block, path: usualSpelling(file), text: loaded }] : []
  })

const attachmentParts = (attachment: Fields, inSubagent: boolean): Array<Part> => {
  if (attachment.type === "hook_additional_context")
    return instructionParts(list(attachment.content).flatMap((context) => handedRulesIn(text(context) ?? "")))
  if (attachment.type === "instructions") return instructionParts(list(attachment.files))
  if (attachment.type === "nested_memory") return instructionParts([attachment.content])
  if (attachment.type !== "queued_command") return []
  return spoken(attachment, attachment.prompt, 0, true, inSubagent)
}

export const partsOf = (row: Fields, inSubagentFile: boolean): ReadonlyArray<Part> => {
  const inSubagent = inSubagentFile || row.isSidechain === true
  switch (row.type) {
    case "user":
      return userParts(row, inSubagent)
    case "assistant":
      return isSynthetic(row) ? [] : assistantParts(row)
    case "attachment":
      return attachmentParts(fields(row.attachment), inSubagent)
    case "queue-operation":
      return spoken(row, row.content, 0, true, inSubagent)
    default:
      return []
  }
}
