import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { digest } from "../../events/ids.ts"
import type { LogError } from "../../events/log/event-log.ts"
import { selectEvents } from "../../events/select-events.ts"
import { Entry } from "../../events/transcript-events.ts"
import type { Session } from "../sessions/sessions.ts"
import { readThreadIndex, type ThreadIndexer } from "../sessions/thread-index.ts"
import type { Store } from "../store/store.ts"
import { CallIndex, extendIndex, type Indexed } from "./call-index.ts"
import { type Calls, callsIn } from "./calls.ts"

/** Raise it when the index's shape or content changes. */
const VERSION = 6

const indexedEntriesIn = selectEvents(
  Schema.Union([
    Entry.cases.ToolCalled,
    Entry.cases.ToolReturned,
    Entry.cases.CallHooked,
    Entry.cases.DeveloperSpoke,
    Entry.cases.AgentSpoke,
    Entry.cases.ContextInjected,
  ]).pipe(Schema.toTaggedUnion("_tag")),
)

const CALLS: ThreadIndexer<CallIndex, Indexed> = {
  empty: { actions: [], threads: [] },
  isIndex: Schema.is(CallIndex),
  itemsIn: (commit) => indexedEntriesIn(commit.events()),
  extend: extendIndex,
}

/**
 * The shell calls and edits of the sessions that started in these projects. `sessions` must hold all of those, and
 * may hold others. Each project's index is brought up to date and saved on the way.
 */
export const readCalls = (
  projects: Iterable<string>,
  sessions: ReadonlyArray<Session>,
): Effect.Effect<Calls, LogError, Store> =>
  Effect.forEach(new Set(projects), (project) => {
    const threads = sessions.flatMap((session) => (session.project === project ? session.threads : []))
    return readThreadIndex({ name: `calls-${digest(project)}`, version: VERSION }, CALLS, threads)
  }).pipe(Effect.map(callsIn))

/** The calls of a few sessions, from the log. That is quicker than loading and saving a large project's index. */
export const readCallsAfresh = (sessions: ReadonlyArray<Session>): Effect.Effect<Calls, LogError, Store> =>
  readThreadIndex(
    "unsaved",
    CALLS,
    sessions.flatMap(({ threads }) => threads),
  ).pipe(Effect.map((index) => callsIn([index])))
