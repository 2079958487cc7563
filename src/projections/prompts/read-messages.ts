import * as Effect from "effect/Effect"
import { digest, type ThreadId } from "../../events/ids.ts"
import type { LogError } from "../../events/log/event-log.ts"
import type { Catalog } from "../sessions/catalog.ts"
import { type Session, type Sessions, workedIn } from "../sessions/sessions.ts"
import { readThreadIndex } from "../sessions/thread-index.ts"
import type { Store } from "../store/store.ts"
import { type Message, messagesIn } from "./messages.ts"
import { PROMPTS, type PromptIndex, RULE_PROMPTS } from "./prompt-index.ts"

/** Raise it when the same prompts would be indexed otherwise, or give other repeats. */
export const PROMPTS_VERSION = 3

/** The threads of a session that a person typed in. */
export const typedThreads = (catalog: Catalog, { isHeadless, threads }: Session): ReadonlyArray<ThreadId> =>
  isHeadless ? [] : threads.filter((thread) => catalog.threads.get(thread)?.subagent === false)

export const readPromptIndex = (
  project: string,
  threads: ReadonlyArray<ThreadId>,
): Effect.Effect<PromptIndex, LogError, Store> =>
  readThreadIndex({ name: `prompts-${digest(project)}`, version: PROMPTS_VERSION }, PROMPTS, threads)

/** The developer's messages in a project, oldest first, cut down to the rules that they state. */
export const readRuleMessages = (
  project: string,
  known: { readonly catalog: Catalog; readonly sessions: Sessions },
): Effect.Effect<ReadonlyArray<Message>, LogError, Store> => {
  const threads = known.sessions.all.flatMap((session) =>
    workedIn(session, project) ? typedThreads(known.catalog, session) : [],
  )
  const name = { name: `stated-rules-${digest(project)}`, version: PROMPTS_VERSION }
  return Effect.map(readThreadIndex(name, RULE_PROMPTS, threads), (index) => messagesIn(project, index, known))
}
