import * as Effect from "effect/Effect"
import { EventLog, type LogError } from "../events/log/event-log.ts"
import { selectEvents } from "../events/select-events.ts"
import { Entry, entryKey } from "../events/transcript-events.ts"
import { catalogProjection } from "./catalog.ts"
import { Store } from "./store.ts"

export const entriesIn = selectEvents(Entry)

/**
 * One thread's entries in file order, fetched through the catalog's index. `current` is the file as last read;
 * `every` also keeps turns that have since vanished from it. Where a key repeats, the newest wins.
 */
export const threadEntries = Effect.fnUntraced(function* (
  thread: string,
  readings: "current" | "every",
): Effect.fn.Return<ReadonlyArray<Entry>, LogError, Store | EventLog> {
  const { state, cursor } = yield* (yield* Store).viewed(catalogProjection)
  const { commits = [], superseded = 0, covered = 0 } = state.readings.get(thread) ?? {}
  const entries = new Map<string, Entry>()
  const offsets = readings === "current" ? commits.slice(superseded, covered) : commits
  yield* (yield* EventLog).readAt(cursor.file, offsets, (commit) => {
    for (const entry of entriesIn(commit.events())) entries.set(entryKey(entry), entry)
  })
  return [...entries.values()]
})
