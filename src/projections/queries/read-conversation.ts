import * as Effect from "effect/Effect"
import type { EventLog, LogError } from "../../events/log/event-log.ts"
import type { Entry } from "../../events/transcript-events.ts"
import { type ConversationLine, conversationsAmong } from "../findings/conversation.ts"
import type { Finding } from "../findings/merge.ts"
import type { History } from "../history.ts"
import { threadEntries } from "../sessions/thread-entries.ts"
import type { Store } from "../store/store.ts"

/** Gives the conversation around a finding, without what its session said while in another project. */
export const conversationsIn = (
  { catalog, sessions }: History,
  { thread, project }: Pick<Finding, "thread" | "project">,
  entries: ReadonlyArray<Entry>,
): ((finding: Finding) => ReadonlyArray<ConversationLine>) => {
  const hasMoved = (sessions.ofThread.get(thread)?.stays.length ?? 0) > 0
  const there = hasMoved ? entries.filter(({ uuid }) => sessions.projectOfRow(thread, uuid) === project) : entries
  const isAway = hasMoved && sessions.projectOfRow(thread, "") !== project
  return conversationsAmong(there, isAway ? project : (catalog.threads.get(thread)?.cwd ?? ""))
}

export const readConversation = (
  history: History,
  finding: Finding,
): Effect.Effect<ReadonlyArray<ConversationLine>, LogError, Store | EventLog> =>
  Effect.map(threadEntries(finding.thread, "every"), (entries) => conversationsIn(history, finding, entries)(finding))
