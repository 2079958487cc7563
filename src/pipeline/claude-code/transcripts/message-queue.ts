import { digest } from "../../../events/ids.ts"
import { contentText, type Fields } from "../../../events/json.ts"
import type { MessageQueue } from "../../../events/transcript-events.ts"
import { speechOf } from "./speaker.ts"

type Waiting = MessageQueue["waiting"][number]
type Via = MessageQueue["delivered"][number]["via"]

const KEPT = 50

export const emptyQueue: MessageQueue = { waiting: [], delivered: [] }

export const messageHash = (words: string): string => digest(words.trim(), 12)

/** Claude Code hands the agent a message before any notice or slash command that was queued earlier. */
const yieldsToMessages = (row: Fields): boolean => {
  const speech = speechOf(row, row.content, false).at(-1)
  return speech?.kind === "injected" ? speech.from === undefined : /^\/[\w:-]+(?:\s|$)/.test(speech?.text ?? "")
}

/** The oldest waiting message with this text. */
export const waitingWith = (queue: MessageQueue, hash: string): Waiting | undefined =>
  queue.waiting.find((message) => message.hash === hash)

/**
 * Follows Claude Code's queue of messages typed mid-turn. `absorbed` is the row that queued a message which has now
 * reached the agent: on some versions it is that message's only record.
 */
export const afterQueueOperation = (
  queue: MessageQueue,
  row: Fields,
  range: Omit<Waiting, "hash">,
): { readonly queue: MessageQueue; readonly absorbed?: Omit<Waiting, "hash"> | undefined } => {
  const hash = row.content === undefined ? undefined : messageHash(contentText(row.content))
  if (row.operation === "enqueue") {
    const message = { ...range, hash: hash ?? "", yields: yieldsToMessages(row) || undefined }
    return { queue: { ...queue, waiting: [...queue.waiting, message].slice(-KEPT) } }
  }
  if (row.operation === "popAll") return { queue: { ...queue, waiting: [] } }
  const taken =
    hash === undefined ? (queue.waiting.find(({ yields }) => !yields) ?? queue.waiting[0]) : waitingWith(queue, hash)
  const waiting = queue.waiting.filter((message) => message !== taken)
  if (row.operation === "dequeue") {
    const delivered = taken ? [...queue.delivered, { hash: taken.hash, via: "prompt" as const }] : queue.delivered
    return { queue: { waiting, delivered: delivered.slice(-KEPT) } }
  }
  if (row.operation !== "remove") return { queue }
  const reachedAgent = row.reason === undefined || row.reason === "absorbed_mid_turn"
  // A delivery id names an attachment. That is the better record: it has a uuid, and forks copy it.
  const isOnlyRecord = reachedAgent && row.deliveryId === undefined
  const absorbed = taken ?? (hash === undefined ? undefined : range)
  return { queue: { ...queue, waiting }, absorbed: isOnlyRecord ? absorbed : undefined }
}

/** A prompt that did not come from the queue means that the queue was empty, whatever a crash left in it. */
export const afterPrompt = (queue: MessageQueue, hash: string): MessageQueue =>
  queue.delivered.some((message) => message.via === "prompt" && message.hash === hash)
    ? { waiting: queue.waiting, delivered: [] }
    : emptyQueue

/** A mid-turn message may be recorded both by the queue and as an attachment. Only the first record counts. */
export const afterDelivery = (
  queue: MessageQueue,
  hash: string,
  via: Exclude<Via, "prompt">,
): { readonly queue: MessageQueue; readonly isRepeat: boolean } => {
  const first = queue.delivered.find((message) => message.hash === hash && ![via, "prompt"].includes(message.via))
  const delivered = first
    ? queue.delivered.filter((message) => message !== first)
    : [...queue.delivered, { hash, via }].slice(-KEPT)
  return { queue: { ...queue, delivered }, isRepeat: first !== undefined }
}
