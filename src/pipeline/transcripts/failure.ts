import type { FailureKind, RefusalReason } from "../../events/transcript-events.ts"
import { type Fields, fields } from "./json.ts"

const CASCADE = /^<tool_use_error>(?:Sibling tool call errored|Cancelled)/
const DENY_RULE = /\bdeny rule\b|denied by your permission|\bdenied directory\b|directory that is denied/i

const fromFields = (row: Fields): FailureKind | undefined => {
  const { decision, source } = fields(row.permissionDecision)
  if (row.toolResultFileRefusal || row.toolInputInvalid || row.toolCallEnded === "target_unavailable") return "tool"
  if (row.toolCallEnded === "stopped_during_run") return "denied"
  if (decision === "reject" && source === "hook") return "hook"
  if (row.toolDenialByPerson || source === "user_reject") return "denied"
  if (decision === "reject") return "permission"
  return undefined
}

/** Only the first line is Claude Code's own: the rest can quote the file. */
const firstLine = (output: string): string => output.slice(0, 400).split("\n", 1)[0] ?? ""

const fromWrapper = (opening: string): FailureKind => {
  if (opening.startsWith("Claude requested permissions")) return "permission"
  if (opening.startsWith("<tool_use_error>")) return DENY_RULE.test(opening) ? "permission" : "tool"
  if (/^PreToolUse:\S+ hook error/.test(opening)) return "hook"
  return opening.startsWith("The user doesn't want to proceed") ? "denied" : "other"
}

/** Who stopped a failed call: from the row's own fields, or on older versions from the wrapper around its output. */
export const failureKindOf = (row: Fields, output: string): FailureKind => {
  const opening = firstLine(output)
  const ran = fields(row.permissionDecision).decision === "accept"
  return fromFields(row) ?? (CASCADE.test(opening) ? "cascade" : ran ? "other" : fromWrapper(opening))
}

const WORDING: ReadonlyArray<readonly [RefusalReason, RegExp]> = [
  ["not_read", /has not been read yet/],
  ["text_not_found", /String to replace not found/],
  ["changed_since_read", /modified since read|unexpectedly modified/],
  ["text_repeated", /Found \d+ matches/],
  ["no_change", /No changes to make/],
  ["file_not_found", /File does not exist/],
  ["malformed", /InputValidationError/],
]

/** Why a tool refused. It only labels a finding: no detector sees it. */
export const refusalReasonOf = (row: Fields, output: string): RefusalReason => {
  if (row.toolInputInvalid) return "malformed"
  const stated = fields(row.toolResultFileRefusal).reason
  const opening = firstLine(output)
  const known = WORDING.find(([reason]) => reason === stated) ?? WORDING.find(([, wording]) => wording.test(opening))
  return known?.[0] ?? "unknown"
}
