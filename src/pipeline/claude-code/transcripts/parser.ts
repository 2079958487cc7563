import { SessionId, type ThreadId } from "../../../events/ids.ts"
import { count, type Fields, fields } from "../../../events/json.ts"
import { type Entry, type EntryOf, isTurn, type MessageQueue, type Trail } from "../../../events/transcript-events.ts"
import { makeDiagnoser } from "./diagnoser.ts"
import { linesAdded } from "./dialog-words.ts"
import { entryOf, type RowPlace } from "./entry.ts"
import { hookedCallIn } from "./hooked-call.ts"
import { isRequest, makeLineage, parentHashOf } from "./lineage.ts"
import {
  afterDelivery,
  afterPrompt,
  afterQueueOperation,
  emptyQueue,
  messageHash,
  waitingWith,
} from "./message-queue.ts"
import { isSynthetic, type Part, partsOf } from "./parts.ts"
import { identifier, rowTime, rowUuid } from "./row.ts"
import { isStampedTyped, sentBy } from "./speaker.ts"

/** Raise it when the same rows would give other entries: every transcript still on disk is then read again. */
export const PARSER_VERSION = 7

const CONVERSATION_ROWS: ReadonlySet<unknown> = new Set(["user", "assistant", "attachment", "system"])
const BOOKKEEPING_ROWS: ReadonlySet<unknown> = new Set(
  `agent-color agent-name agent-setting ai-title api-request api-request-blob api-request-resumed
   api-request-route api-request-shape artifact-autoreact-ledger artifact-comment-monitor atis-latch
   attribution-snapshot bridge-session call-started content-replacement continued-in cost-state custom-title
   declined-call dev-mods ended-by-model file-history-delta file-history-snapshot fork-context-ref frame-link
   history-suppression isolation-latch last-prompt marble-origami-commit marble-origami-snapshot memory-mode mode
   observer-ref permission-mode pr-link relocated repl-mode session-owner speculation-accept summary tag
   tools-used worktree-state`.split(/\s+/),
)

export interface ByteRange {
  readonly offset: number
  readonly length: number
}

export interface ParserStart {
  readonly thread: ThreadId
  readonly session: SessionId
  readonly subagent: boolean
  /** What the file gave before this point. */
  readonly earlier: ReadonlyArray<Entry>
  readonly turns: number
  readonly queue: MessageQueue | undefined
  readonly trail?: Trail | undefined
  readonly rowAt: (range: ByteRange) => Fields | undefined
  readonly isForgotten: (uuid: string, at: number, origin: SessionId | undefined) => boolean
}

export interface Parser {
  readonly parse: (row: Fields, range: ByteRange) => ReadonlyArray<Entry> | "broken" | "unknown"
  readonly progress: () => Pick<ParserStart, "turns" | "queue" | "trail">
}

/** Turns one file's rows into entries, in order. Starting it again from `progress` gives the same entries. */
export const makeParser = (start: ParserStart): Parser => {
  const { thread, session, subagent } = start
  const seen = new Set(start.earlier.map((entry) => entry.uuid))
  const metered = new Map<string, EntryOf<"ResponseMetered">>()
  for (const entry of start.earlier) if (entry._tag === "ResponseMetered") metered.set(entry.response, entry)
  let { turns, queue = emptyQueue } = start
  const lineage = makeLineage(start.earlier, start.trail)

  // What later rows need to know of earlier entries.
  const scheduled = new Set<string>()
  let proposedPlan: EntryOf<"ToolCalled"> | undefined
  let midTurnMessages: ReadonlyArray<EntryOf<"DeveloperSpoke">> = []
  const remember = (entry: Entry): void => {
    if (entry._tag === "DeveloperSpoke") midTurnMessages = entry.how === "prompt" ? [] : [...midTurnMessages, entry]
    if (entry._tag !== "ToolCalled") return
    if (entry.scheduledHash) scheduled.add(entry.scheduledHash)
    if (entry.role === "plan") proposedPlan = entry
  }
  for (const entry of start.earlier) remember(entry)

  const placeOf = (row: Fields, { offset, length }: ByteRange): RowPlace | undefined => {
    const uuid = rowUuid(row)
    const at = rowTime(row)
    const writtenIn = identifier(fields(row.forkedFrom).sessionId ?? row.session_id ?? row.sessionId)
    const origin = writtenIn === undefined || session.endsWith(writtenIn) ? undefined : SessionId.make(writtenIn)
    if (seen.has(uuid) || start.isForgotten(uuid, at, origin)) return undefined
    seen.add(uuid)
    return { thread, uuid, at, origin, sidechain: (!subagent && row.isSidechain === true) || undefined, offset, length }
  }

  const partAt = (entry: ByteRange & { readonly block: number }): Part | undefined =>
    partsOf(start.rowAt(entry) ?? {}, subagent).find(({ block }) => block === entry.block)

  const diagnosed = makeDiagnoser(start.earlier, partAt)

  /** Adds what only earlier rows can tell: that a prompt was scheduled, or which lines of a plan are the developer's. */
  const inContext = (part: Part, row: Fields, trail: Trail | undefined): Part => {
    if (part.kind === "result" && part.editedPlan !== undefined) {
      const call = proposedPlan && partAt(proposedPlan)
      return { ...part, devWords: linesAdded(call?.kind === "call" ? call.input.plan : undefined, part.editedPlan) }
    }
    const isUnsigned = part.kind === "developer" || (part.kind === "injected" && part.what === "expansion")
    if (!isUnsigned || isStampedTyped(row) || isStampedTyped(fields(row.attachment))) return part
    const isScheduled = trail?.scheduled || (scheduled.size > 0 && scheduled.has(messageHash(part.text)))
    return isScheduled ? { ...sentBy("scheduler", part.text), block: part.block, midTurn: part.midTurn } : part
  }

  /** The queue's rows do not say who sent a message. An attachment that does takes the place of the earlier guess. */
  const corrected = (part: Part & { readonly kind: "injected" }): ReadonlyArray<Entry> => {
    const guess = midTurnMessages.findLast((entry) => {
      const logged = partAt(entry)
      return logged?.kind === "developer" && logged.text === part.text
    })
    if (!guess) return []
    const { uuid, at, origin, sidechain, offset, length, block } = guess
    return [entryOf({ ...part, block }, { thread, uuid, at, origin, sidechain, offset, length }, turns, "")]
  }

  /** A message can be recorded by the queue and again on delivery. It stands where the agent got it, dated when sent. */
  const messageEntries = (
    part: Extract<Part, { readonly midTurn: boolean }>,
    row: Fields,
    place: RowPlace,
  ): ReadonlyArray<Entry> => {
    const isQueueRow = row.type === "queue-operation"
    const hash = messageHash(part.text)
    if (!part.midTurn) {
      if (part.kind === "developer") queue = afterPrompt(queue, hash)
      const entry = entryOf(part, place, turns + 1, "")
      return [entry._tag === "DeveloperSpoke" ? { ...entry, parent: parentHashOf(row) } : entry]
    }
    if (part.kind === "injected" && part.from === undefined && isQueueRow) return []
    const waiting = isQueueRow ? undefined : waitingWith(queue, hash)
    const delivery = afterDelivery(queue, hash, isQueueRow ? "queue" : "attachment")
    queue = delivery.queue
    if (delivery.isRepeat) return part.kind === "injected" && !isQueueRow ? corrected(part) : []
    const sentAt = rowTime((waiting && start.rowAt(waiting)) ?? row)
    return [entryOf(part, { ...place, at: Math.min(sentAt || place.at, place.at) }, turns + 1, "")]
  }

  /** Each line of a response repeats its usage: the first line names it, and the last usage stands. */
  const meter = (row: Fields, place: RowPlace, response: string): Array<Entry> => {
    const { usage, model } = fields(row.message)
    if (isSynthetic(row) || !usage) return []
    const cacheRead = count(fields(usage).cache_read_input_tokens)
    const cacheWritten = count(fields(usage).cache_creation_input_tokens)
    const tokens = count(fields(usage).input_tokens) + count(fields(usage).output_tokens)
    const known = metered.get(response)
    if (known?.cacheRead === cacheRead && known.cacheWritten === cacheWritten && known.tokens === tokens) return []
    const { uuid, at, origin, sidechain } = known ?? place
    const entry: EntryOf<"ResponseMetered"> = {
      _tag: "ResponseMetered",
      thread,
      uuid,
      at,
      origin,
      sidechain,
      response,
      model: identifier(model) ?? "",
      cacheRead,
      cacheWritten,
      tokens,
    }
    metered.set(response, entry)
    return [entry]
  }

  const hookEntries = (row: Fields, placed: () => RowPlace | undefined): Array<Entry> => {
    const hooked = hookedCallIn(row)
    const place = hooked && placed()
    if (!place) return []
    const { uuid, at, origin, sidechain } = place
    return [{ _tag: "CallHooked", thread, uuid, at, origin, sidechain, ...hooked }]
  }

  const entriesOf = (row: Fields, range: ByteRange): ReadonlyArray<Entry> => {
    const place = placeOf(row, range)
    if (!place) return []
    const isOnChain = row.type !== "queue-operation" && !place.sidechain
    const trail = isOnChain ? lineage.follow(row, place.uuid) : undefined
    if (row.subtype === "compact_boundary" || row.subtype === "microcompact_boundary") {
      const { uuid, at, origin, sidechain } = place
      return [{ _tag: "ContextCompacted", thread, uuid, at, origin, sidechain }]
    }
    const response = row.type === "assistant" ? (identifier(fields(row.message).id ?? row.requestId) ?? place.uuid) : ""
    const entries = row.type === "assistant" ? meter(row, place, response) : []
    if (row.type === "attachment") entries.push(...hookEntries(row, () => place))
    for (const stated of partsOf(row, subagent)) {
      const part = inContext(stated, row, trail)
      for (const entry of "midTurn" in part
        ? messageEntries(part, row, place)
        : [diagnosed(entryOf(part, place, turns + 1, response), part)]) {
        if (isTurn(entry)) turns += 1
        remember(entry)
        if (isOnChain) lineage.note(entry)
        entries.push(entry)
      }
    }
    if (trail?.rewindsTo === undefined || !entries.some(isRequest)) return entries
    const { uuid, at, origin } = place
    return [{ _tag: "ConversationRewound", thread, uuid, at, origin, to: trail.rewindsTo }, ...entries]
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
      if (row.type === "progress") return hookEntries(row, () => placeOf(row, range))
      if (!CONVERSATION_ROWS.has(row.type)) return BOOKKEEPING_ROWS.has(row.type) ? [] : "unknown"
      const needsMessage = row.type === "user" || row.type === "assistant"
      return needsMessage && fields(row.message).content === undefined ? "broken" : entriesOf(row, range)
    },
    progress: () => ({
      turns,
      queue: queue.waiting.length + queue.delivered.length > 0 ? queue : undefined,
      trail: lineage.trail(),
    }),
  }
}
