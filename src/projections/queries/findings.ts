import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { FindingId, ThreadId } from "../../events/ids.ts"
import type { ConversationLine } from "../findings/conversation.ts"
import type { Finding } from "../findings/merge.ts"
import { readHistory } from "../history.ts"
import { threadEntries } from "../sessions/thread-entries.ts"
import type { Query } from "../store/store.ts"
import { conversationsIn } from "./read-conversation.ts"

/** What lists and counts need of a finding. */
export type ListedFinding = Pick<
  Finding,
  "id" | "kind" | "also" | "method" | "sessionId" | "project" | "at" | "foundAt" | "answer"
>

/** Every finding in brief, newest first, whatever its kind or answer. */
export const listFindings: Query<ReadonlyArray<ListedFinding>> = Effect.map(readHistory, ({ findings }) => findings)

/** These findings in full, in the order asked. An id that names none is left out. */
export const readFindings = (ids: ReadonlyArray<FindingId>): Query<ReadonlyArray<Finding>> =>
  Effect.map(readHistory, ({ findings }) => {
    const byId = new Map(findings.map((finding) => [finding.id, finding]))
    return ids.flatMap((id) => byId.get(id) ?? [])
  })

/** The conversation around each finding, reading each thread once. Threads not reached by `deadline` are left out. */
export const readConversations = (
  ids: ReadonlyArray<FindingId>,
  deadline: number = Number.POSITIVE_INFINITY,
): Query<ReadonlyMap<FindingId, ReadonlyArray<ConversationLine>>> =>
  Effect.gen(function* () {
    const history = yield* readHistory
    const byThread = new Map<ThreadId, Array<Finding>>()
    for (const finding of yield* readFindings(ids)) {
      if (!byThread.get(finding.thread)?.push(finding)) byThread.set(finding.thread, [finding])
    }
    const read = new Map<FindingId, ReadonlyArray<ConversationLine>>()
    for (const [thread, ofThread] of byThread) {
      if ((yield* Clock.currentTimeMillis) >= deadline) break
      const entries = yield* threadEntries(thread, "every")
      for (const project of new Set(ofThread.map(({ project }) => project))) {
        const conversationOf = conversationsIn(history, { thread, project }, entries)
        for (const finding of ofThread) if (finding.project === project) read.set(finding.id, conversationOf(finding))
      }
    }
    return read
  })

export const readConversation = (id: FindingId): Query<ReadonlyArray<ConversationLine>> =>
  Effect.map(readConversations([id]), (read) => read.get(id) ?? [])
