import { digest } from "../../../events/ids.ts"
import { type Fields, fields, list } from "../../../events/json.ts"
import type { Entry, Trail } from "../../../events/transcript-events.ts"
import { identifier } from "./row.ts"

/** The row that a row follows: "" for a first message, and nothing where the row does not say. */
const parentOf = (row: Fields): string | undefined => (row.parentUuid === null ? "" : identifier(row.parentUuid))

/** The log keeps a hash, since the parent may be a row that `forget` has erased. */
export const parentHashOf = (row: Fields): string | undefined => {
  const parent = parentOf(row)
  return parent === undefined ? undefined : digest(parent, 12)
}

export interface Lineage {
  /** Takes the next row of the main conversation, and gives what its ancestors say about it. */
  readonly follow: (row: Fields, uuid: string) => Trail | undefined
  /** Takes an entry of that row. */
  readonly note: (entry: Entry) => void
  readonly trail: () => Trail | undefined
}

/** A message that sets the agent to work. */
export const isRequest = (entry: Entry): boolean =>
  (entry._tag === "DeveloperSpoke" && entry.how === "prompt") ||
  (entry._tag === "ContextInjected" && entry.from !== undefined)

/** Replies, results and compactions branch the chain for reasons of their own. */
const canFollowRewind = (row: Fields): boolean =>
  row.type !== "assistant" &&
  row.subtype !== "compact_boundary" &&
  !row.isCompactSummary &&
  !list(fields(row.message).content).some((block) => fields(block).type === "tool_result")

/**
 * Follows the parent links that change what a message means. A rewind leaves no row of its own: the conversation goes
 * on from the parent of an earlier prompt. Notices and hooks' rows can come first, so a trail is followed down to the
 * next message.
 */
export const makeLineage = (earlier: ReadonlyArray<Entry>, resumed: Trail | undefined): Lineage => {
  const promptAfter = new Map<string, string>()
  const notePrompt = (entry: Entry): void => {
    if (entry._tag === "DeveloperSpoke" && entry.parent !== undefined) promptAfter.set(entry.parent, entry.uuid)
  }
  for (const entry of earlier) notePrompt(entry)
  let trail = resumed

  return {
    follow: (row, uuid) => {
      const parent = parentOf(row)
      const inherited = parent === trail?.tip ? trail : undefined
      const mayRewind = parent !== undefined && promptAfter.size > 0 && canFollowRewind(row)
      const replaced = mayRewind ? promptAfter.get(digest(parent, 12)) : undefined
      const rewindsTo = inherited?.rewindsTo ?? replaced
      const isFiring = row.subtype === "scheduled_task_fire" || (row.type !== "assistant" && inherited?.scheduled)
      trail =
        rewindsTo !== undefined || isFiring ? { tip: uuid, rewindsTo, scheduled: isFiring || undefined } : undefined
      return trail
    },
    note: (entry) => {
      notePrompt(entry)
      if (isRequest(entry)) trail = undefined
    },
    trail: () => trail,
  }
}
