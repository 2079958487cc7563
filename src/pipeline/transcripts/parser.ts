import { type Entry, type EntryOf, isTurn, type MessageQueue } from "../../events/transcript-events.ts"
import { entryOf, type RowPlace } from "./entry.ts"
import { count, type Fields, fields } from "./json.ts"
import { afterDelivery, afterPrompt, afterQueueOperation, emptyQueue, messageHash } from "./message-queue.ts"
import { isSynthetic, type Part, partsOf } from "./parts.ts"
import { identifier, rowTime, rowUuid } from "./row.ts"

/** Raise it when the same rows would give other entries: every transcript still on disk is then read again. */
export const PARSER_VERSION = 2

const CONVERSATION_ROWS: ReadonlySet<unknown> = new Set(["user", "assistant", "attachment", "system"])
const BOOKKEEPING_ROWS: ReadonlySet<unknown> = new Set(
  `agent-color agent-name agent-setting ai-title api-request api-request-blob api-request-resumed
   api-request-route api-request-shape artifact-autoreact-ledger artifact-comment-monitor atis-latch
   attribution-snapshot bridge-session call-started content-replacement continued-in cost-state custom-title
   declined-call dev-mods ended-by-model file-history-delta file-history-snapshot fork-context-ref frame-link
   history-suppression isolation-latch last-prompt marble-origami-commit marble-origami-snapshot memory-mode mode
   observer-ref permission-mode pr-link progress relocated repl-mode session-owner speculation-accept summary tag
   tools-used worktree-state`.split(/\s+/),
)

export interface ByteRange {
  readonly offset: number
  readonly length: number
}

export interface ParserStart {
  readonly thread: string
  readonly session: string
  readonly subagent: boolean
  /** What the file gave before this point. */
  readonly earlier: ReadonlyArray<Entry>
  readonly turns: number
  readonly queue: MessageQueue | undefined
  readonly rowAt: (range: ByteRange) => Fields | undefined
  readonly isForgotten: (uuid: string, at: number, origin: string | undefined) => boolean
}

export interface Parser {
  readonly parse: (row: Fields, range: ByteRange) => ReadonlyArray<Entry> | "broken" | "unknown"
  readonly progress: () => { readonly turns: number; readonly queue: MessageQueue | undefined }
}

/** Turns one file's rows into entries, in order. Starting it again from `progress` gives the same entries. */
export const makeParser = (start: ParserStart): Parser => {
  const { thread, session, subagent } = start
  const seen = new Set(start.earlier.map((entry) => entry.uuid))
  const metered = new Map<string, EntryOf<"ResponseMetered">>()
  for (const entry of start.earlier) if (entry._tag === "ResponseMetered") metered.set(entry.response, entry)
  let { turns, queue = emptyQueue } = start

  const placeOf = (row: Fields, { offset, length }: ByteRange): RowPlace | undefined => {
    const uuid = rowUuid(row)
    const at = rowTime(row)
    const writtenIn = identifier(fields(row.forkedFrom).sessionId ?? row.session_id ?? row.sessionId)
    const origin = writtenIn === undefined || session.endsWith(writtenIn) ? undefined : writtenIn
    if (seen.has(uuid) || start.isForgotten(uuid, at, origin)) return undefined
    seen.add(uuid)
    return { thread, uuid, at, origin, sidechain: (!subagent && row.isSidechain === true) || undefined, offset, length }
  }

  const isNew = (part: Part, row: Fields): boolean => {
    if (part.kind !== "developer") return part.kind !== "injected" || row.type !== "queue-operation"
    const hash = messageHash(part.text)
    if (!part.midTurn) {
      queue = afterPrompt(queue, hash)
      return true
    }
    const delivery = afterDelivery(queue, hash, row.type === "queue-operation" ? "queue" : "attachment")
    queue = delivery.queue
    return !delivery.isRepeat
  }

  /** Each line of a response repeats its usage: the first line names it, and the last usage stands. */
  const meter = (row: Fields, place: RowPlace, response: string): Array<Entry> => {
    const { usage, model } = fields(row.message)
    if (isSynthetic(row) || !usage) return []
    const cacheRead = count(fields(usage).cache_read_input_tokens)
    const cacheWritten = count(fields(usage).cache_creation_input_tokens)
    const known = metered.get(response)
    if (known?.cacheRead === cacheRead && known.cacheWritten === cacheWritten) return []
    const { uuid, at, origin, sidechain } = known ?? place
    // biome-ignore format: a flat record
    const entry: EntryOf<"ResponseMetered"> = {
      _tag: "ResponseMetered", thread, uuid, at, origin, sidechain, response,
      model: identifier(model) ?? "", cacheRead, cacheWritten,
    }
    metered.set(response, entry)
    return [entry]
  }

  const entriesOf = (row: Fields, range: ByteRange): ReadonlyArray<Entry> => {
    const place = placeOf(row, range)
    if (!place) return []
    if (row.subtype === "compact_boundary" || row.subtype === "microcompact_boundary") {
      const { uuid, at, origin, sidechain } = place
      return [{ _tag: "ContextCompacted", thread, uuid, at, origin, sidechain }]
    }
    const response = row.type === "assistant" ? (identifier(fields(row.message).id ?? row.requestId) ?? place.uuid) : ""
    const entries = row.type === "assistant" ? meter(row, place, response) : []
    for (const part of partsOf(row, subagent)) {
      if (!isNew(part, row)) continue
      const entry = entryOf(part, place, turns + 1, response)
      if (isTurn(entry)) turns += 1
      entries.push(entry)
    }
    return entries
  }

  const followQueue = (row: Fields, range: ByteRange): ReadonlyArray<Entry> => {
    const step = afterQueueOperation(queue, row, range)
    queue = step.queue
    const queued = step.absorbed && start.rowAt(step.absorbed)
    return queued && step.absorbed ? entriesOf(queued, step.absorbed) : []
  }

  return {
    parse: (row, range) => {
      if (row.type === "queue-operation") return followQueue(row, range)
      if (!CONVERSATION_ROWS.has(row.type)) return BOOKKEEPING_ROWS.has(row.type) ? [] : "unknown"
      const needsMessage = row.type === "user" || row.type === "assistant"
      return needsMessage && fields(row.message).content === undefined ? "broken" : entriesOf(row, range)
    },
    progress: () => ({ turns, queue: queue.waiting.length + queue.delivered.length > 0 ? queue : undefined }),
  }
}
