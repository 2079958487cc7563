import * as Effect from "effect/Effect"
import { ControlEvent } from "../../events/control-events.ts"
import { digest } from "../../events/ids.ts"
import { EventLog, type LogError } from "../../events/log/event-log.ts"
import { selectEvents } from "../../events/select-events.ts"
import { projectOf } from "../../pipeline/claude-code/transcripts/project.ts"
import { statusProjection } from "../../projections/status/status.ts"
import { readSnapshot, type SnapshotName, writeSnapshot } from "../../projections/store/snapshots.ts"
import { Store } from "../../projections/store/store.ts"
import { VERSION } from "../version.ts"
import { inertJson } from "../views/plain.ts"
import { drawPane } from "./serve.ts"
import { START } from "./start.ts"

/** Past this much log, something that matters has surely happened. */
const MAX_TAIL_BYTES = 64_000
/** What is logged between two passes. It shows in Health alone, which the refresh that follows brings up to date. */
const ROUTINE: ReadonlyArray<ControlEvent["_tag"]> = ["HookRan", "PassLaunched", "PassClaimed", "HeartbeatSent"]

const controlEvents = selectEvents(ControlEvent)

const nameOf = (folder: string): SnapshotName => ({ name: `pane-${digest(projectOf(folder), 12)}`, version: 1 })

/** What else the drawing depends on. It is the snapshot's first line, and the drawing its second. */
const stamp = (): string => `${JSON.stringify([VERSION, process.env.VIBESENPAI_PRESET])}\n`

/** Draws a project's pane ahead of time, so that opening it costs the same however long the history. */
export const preparePane = (folder: string): Effect.Effect<void, never, Store | EventLog> =>
  Effect.gen(function* () {
    const store = yield* Store
    const { cursor } = yield* store.viewed(statusProjection)
    const { drawing } = yield* drawPane(START, undefined, folder)
    const state = stamp() + inertJson({ ...drawing, isPrepared: true })
    yield* writeSnapshot(store.home, nameOf(folder), { cursor, state })
  }).pipe(Effect.ignore)

/** The prepared drawing as JSON, unless something logged since could have changed a finding or a fix. */
export const preparedPane = Effect.fnUntraced(function* (
  folder: string,
): Effect.fn.Return<string | undefined, LogError, EventLog> {
  const log = yield* EventLog
  const { cursor, state } = (yield* readSnapshot(log.home, nameOf(folder))) ?? {}
  if (!cursor || typeof state !== "string" || !state.startsWith(stamp())) return undefined
  if (cursor.file !== (yield* log.start).file) return undefined
  if (((yield* log.bytesAfter(cursor)) ?? Number.POSITIVE_INFINITY) > MAX_TAIL_BYTES) return undefined
  let isCurrent = true
  yield* log.read(cursor, (line) => {
    const events = line.outcome === "won" ? line.commit.events() : []
    isCurrent &&= controlEvents(events).filter(({ _tag }) => ROUTINE.includes(_tag)).length === events.length
  })
  return isCurrent ? state.slice(stamp().length) : undefined
})
