import { type Fields, fields, text } from "../../../events/json.ts"
import type { FailureKind, RefusalReason } from "../../../events/transcript-events.ts"

const CASCADE = /^<tool_use_error>(?:Sibling tool call errored|Cancelled)/
const DENY_RULE = /\bdeny rule\b|denied by your permission|\bdenied directory\b|directory that is denied/i

const NOT_PERMITTED =
  /^(?:Claude requested permissions|Permission (?:for this \w+|to use \S+) .*\b(?:was|has been) denied)/
const DECLINED =
  /^(?:The user doesn't want to (?:proceed|take this action)|User chose to stay in plan mode|The agent proposed a plan that was rejected|Comments on the plan:)/
/** Too coarse to go by alone, as a hook's block says `permission-rule`, but it does say that the call never ran. */
const DENIAL_KINDS: ReadonlyMap<unknown, FailureKind> = new Map([
  ["user-rejected", "denied"],
  ["interrupted", "denied"],
  ["cancelled", "cascade"],
])

const fromDenialKind = ({ toolDenialKind, userFeedback }: Fields): FailureKind => {
  if (text(userFeedback)) return "denied"
  return text(toolDenialKind) ? (DENIAL_KINDS.get(toolDenialKind) ?? "permission") : "other"
}

const fromFields = (row: Fields): FailureKind | undefined => {
  const { decision, source } = fields(row.permissionDecision)
  if (row.toolResultFileRefusal || row.toolInputInvalid || row.toolCallEnded === "target_unavailable") return "tool"
  if (row.toolCallEnded === "stopped_during_run") return "denied"
  if (decision === "reject" && source === "hook") return "hook"
  if (row.toolDenialByPerson || source === "user_reject") return "denied"
  if (decision === "reject" || text(row.toolDenialKind)?.startsWith("automode-")) return "permission"
  return undefined
}

/** Only the first line is Claude Code's own: the rest can quote the file. */
const firstLine = (output: string): string => output.slice(0, 400).split("\n", 1)[0] ?? ""

const fromWrapper = (opening: string): FailureKind | undefined => {
  if (NOT_PERMITTED.test(opening)) return "permission"
  if (opening.startsWith("<tool_use_error>")) return DENY_RULE.test(opening) ? "permission" : "tool"
  if (/^PreToolUse:\S+ hook error/.test(opening)) return "hook"
  return DECLINED.test(opening) ? "denied" : undefined
}

/** Who stopped a failed call: from the row's own fields, or on older versions from the wrapper around its output. */
export const failureKindOf = (row: Fields, output: string): FailureKind => {
  const opening = firstLine(output)
  const ran = fields(row.permissionDecision).decision === "accept"
  return (
    fromFields(row) ??
    (CASCADE.test(opening) ? "cascade" : ran ? "other" : (fromWrapper(opening) ?? fromDenialKind(row)))
  )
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
