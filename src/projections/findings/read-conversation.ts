import * as Effect from "effect/Effect"
import type { EventLog, LogError } from "../../events/log/event-log.ts"
import type { History } from "../history.ts"
import type { Store } from "../store.ts"
import { threadEntries } from "../thread-entries.ts"
import { type ConversationLine, conversationOf } from "./conversation.ts"
import type { Finding } from "./merge.ts"

export const readConversation = (
  { catalog }: History,
  finding: Finding,
): Effect.Effect<ReadonlyArray<ConversationLine>, LogError, Store | EventLog> =>
  Effect.map(threadEntries(finding.thread, "every"), (entries) =>
    conversationOf(finding, entries, catalog.threads.get(finding.thread)?.cwd ?? ""),
  )
