import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Semaphore from "effect/Semaphore"
import type { Erasure } from "../../events/erasure-events.ts"
import type { Event } from "../../events/event.ts"
import { type Cursor, headOf, isSealed } from "../../events/log/cursor.ts"
import { SEAL_STREAM } from "../../events/log/envelope.ts"
import { LogMoved, type StoreFailed } from "../../events/log/errors.ts"
import { type Draft, EventLog, type LogError } from "../../events/log/event-log.ts"
import type { Upcaster } from "../../events/log/upcast.ts"
import { Disk } from "../../events/platform/disk.ts"
import type { Projection } from "../projection.ts"
import { statusProjection } from "../status/status.ts"
import type { OpenModel } from "./model-file.ts"
import { readSnapshot, removeSnapshots, type Snapshot, type SnapshotName, writeSnapshot } from "./snapshots.ts"
import { makeView, type View, type Viewed } from "./view.ts"

/** Hooks read the status snapshot and the log after it, so writers keep that tail short. */
const STATUS_TAIL_BYTES = 500_000
/** A hook reads this much sooner than it would write the snapshot again. */
const SHORT_TAIL_BYTES = 2000
const LARGE_TAIL_BYTES = 64_000
const MAX_MOVES = 8

const DROPS_ALL_TEXT: Upcaster = { redact: () => "", knowing: () => () => "", toolUseOf: () => ({ role: "other" }) }

export interface StoreOptions {
  /** Cleans the text that an earlier release logged. Hooks have no time to load one, and leave such a log unread. */
  readonly upcaster: Upcaster | "none"
  /** Read only what was logged up to this time. */
  readonly asOf?: number | undefined
  /** Finishes an interrupted erasure. Hooks have no time for that and leave it out. */
  readonly finishErasure?: (home: string, file: number, upcaster: Upcaster) => Effect.Effect<void, StoreFailed>
}

const make = Effect.fnUntraced(function* (options: StoreOptions) {
  const log = yield* EventLog
  const disk = yield* Disk
  const oneAtATime = Semaphore.makeUnsafe(1).withPermit
  const views = new Map<object, View<unknown>>()
  const models = new Map<object, OpenModel<unknown>>()
  const eventsWritten = new Set<Event["_tag"]>()
  // Without `finishErasure`, trying again would only meet the same seal.
  const maxMoves = options.finishErasure ? MAX_MOVES : 2
  let trustsSnapshots = true

  const viewOf = <State>(projection: Projection<State>): View<State> => {
    const view = views.get(projection) ?? makeView(log, projection, options.asOf, () => trustsSnapshots)
    views.set(projection, view)
    // The map is keyed by the projection that made each view.
    return view as View<State>
  }
  const status = viewOf(statusProjection)

  const catchUp = Effect.fnUntraced(function* <State>(view: View<State>): Effect.fn.Return<Viewed<State>, LogError> {
    const viewed = yield* view.catchUp
    if (options.upcaster === "none" && viewed.cursor.hasOldText) return yield* new LogMoved()
    if (!isSealed(viewed.cursor)) return viewed
    yield* options
      .finishErasure?.(log.home, viewed.cursor.file, log.upcaster)
      .pipe(Effect.provideService(Disk, disk)) ?? Effect.void
    return yield* new LogMoved()
  })

  const followingMoves = <A>(effect: Effect.Effect<A, LogError>, moves = 0): Effect.Effect<A, LogError> =>
    Effect.catchTag(effect, "LogMoved", (moved) => {
      for (const view of views.values()) view.reset()
      return moves < maxMoves ? followingMoves(effect, moves + 1) : Effect.fail(moved)
    })

  const viewed = <State>(projection: Projection<State>): Effect.Effect<Viewed<State>, LogError> =>
    oneAtATime(followingMoves(catchUp(viewOf(projection))))

  const appendAfter = Effect.fnUntraced(function* (from: Cursor, draft: Draft): Effect.fn.Return<boolean, LogError> {
    // A lost claim still leaves its bytes in the file, and those of a pass fenced by an erasure may hold erased text.
    if (draft.version !== undefined && draft.version <= headOf(from, draft.stream).version) return false
    const appended = yield* log.append(from, draft)
    for (const { _tag } of draft.events) eventsWritten.add(_tag)
    for (const view of views.values()) view.accept(from, appended)
    yield* status.save(STATUS_TAIL_BYTES)
    return appended.won
  })

  const commit = (draft: Draft, holds: (end: Cursor) => boolean = () => true): Effect.Effect<boolean, LogError> =>
    catchUp(status).pipe(
      Effect.flatMap(({ cursor }) => (holds(cursor) ? appendAfter(cursor, draft) : Effect.succeed(false))),
      followingMoves,
      oneAtATime,
    )

  /** Seals the log, then reads it, which writes the successor. Once the seal is on disk, any command can do that. */
  const rewrite = (erase: Erasure, holds?: (end: Cursor) => boolean): Effect.Effect<void, LogError> =>
    commit({ stream: SEAL_STREAM, version: 1, events: [{ _tag: "LogSealed", erase }], sync: true }, holds).pipe(
      Effect.andThen(viewed(statusProjection)),
      Effect.asVoid,
    )

  return {
    home: log.home,
    /** False for a store that is read as of some time. That one uses no saved file, and saves none. */
    isLive: options.asOf === undefined,
    trustsSnapshots: (): boolean => options.asOf === undefined && trustsSnapshots,
    /** The read models that this process has opened or built, for read-model.ts. */
    models,
    /** The types of event that this process has logged. */
    eventsWritten,
    viewed,
    /** A projection's state as of now. Large states are updated in place by later calls. */
    read: <State>(projection: Projection<State>): Effect.Effect<State, LogError> =>
      Effect.map(viewed(projection), ({ state }) => state),
    /** Appends if `holds` of the log as it stands, and says whether the commit won its claim. */
    commit,
    /** Records something the user did. It always counts, and is on disk when this returns. */
    record: (...events: ReadonlyArray<Event>): Effect.Effect<void, LogError> =>
      Effect.asVoid(commit({ stream: "user", events, sync: true })),
    erase: (erase: Erasure): Effect.Effect<void, LogError> =>
      viewed(statusProjection).pipe(
        Effect.flatMap(({ cursor }) => log.requireRoomForSuccessor(cursor)),
        Effect.andThen(rewrite(erase)),
      ),
    /**
     * Rewrites a log that holds an earlier release's text, so that the secrets it missed leave the disk. On a disk that
     * cannot take that, the log stays as it is, and readers go on cleaning its text.
     */
    upgrade: Effect.gen(function* () {
      const { cursor } = yield* viewed(statusProjection)
      if (cursor.hasOldText && (yield* Effect.isSuccess(log.requireRoomForSuccessor(cursor))))
        yield* rewrite({ sessions: [], projects: [] }, ({ hasOldText }) => hasOldText)
    }),
    readAt: log.readAt,
    /** For a read model that keeps its own snapshot. Gives only one whose cursor is a place in the log. */
    loadSnapshot: Effect.fnUntraced(function* (name: SnapshotName) {
      const snapshot = options.asOf === undefined && trustsSnapshots ? yield* readSnapshot(log.home, name) : undefined
      const behind = snapshot && (yield* log.bytesAfter(snapshot.cursor).pipe(Effect.orElseSucceed(() => undefined)))
      return behind === undefined ? undefined : snapshot
    }),
    saveSnapshot: (name: SnapshotName, snapshot: Snapshot): Effect.Effect<void> =>
      options.asOf === undefined ? writeSnapshot(log.home, name, snapshot) : Effect.void,
    /** From here on every view is rebuilt from the log, even if its snapshot could not be removed. */
    discardSnapshots: oneAtATime(
      Effect.suspend(() => {
        trustsSnapshots = false
        models.clear()
        for (const view of views.values()) view.reset()
        return removeSnapshots(log.home)
      }),
    ),
    saveSnapshots: Effect.suspend(() =>
      Effect.forEach(views.values(), (view) => view.save(view === status ? SHORT_TAIL_BYTES : LARGE_TAIL_BYTES), {
        discard: true,
      }),
    ).pipe(oneAtATime),
  }
})

/** The log together with this process's views of it: the one serial writer. */
export class Store extends Context.Service<Store, Effect.Success<ReturnType<typeof make>>>()(
  "vibesenpai/projections/Store",
) {
  static readonly layer = (home: string, options: StoreOptions): Layer.Layer<Store | EventLog> =>
    Layer.provideMerge(
      Layer.effect(Store, make(options)),
      EventLog.layer(home, options.upcaster === "none" ? DROPS_ALL_TEXT : options.upcaster),
    )
}

/** A question that the store answers. */
export type Query<A> = Effect.Effect<A, LogError, Store | EventLog>
