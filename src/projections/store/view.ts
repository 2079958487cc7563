import * as Effect from "effect/Effect"
import type { Cursor } from "../../events/log/cursor.ts"
import type { Appended, EventLog, LogError } from "../../events/log/event-log.ts"
import type { Projection } from "../projection.ts"
import { readSnapshot, writeSnapshot } from "./snapshots.ts"

export interface Viewed<State> {
  readonly state: State
  readonly cursor: Cursor
}

/** One projection's state in this process: its snapshot, plus the log since. */
export interface View<State> {
  readonly catchUp: Effect.Effect<Viewed<State>, LogError>
  /** Folds in this process's own commit, to spare reading it back. */
  readonly accept: (from: Cursor, appended: Appended) => void
  readonly save: (minimumUnsavedBytes: number) => Effect.Effect<void>
  readonly reset: () => void
}

/** A projection's snapshot, if it is sound and belongs to the log as it now is, with how far behind it is. */
export const loadSnapshot = Effect.fnUntraced(function* <State>(
  log: EventLog["Service"],
  projection: Projection<State>,
  start: Cursor,
): Effect.fn.Return<(Viewed<State> & { readonly behind: number }) | undefined, LogError> {
  const snapshot = yield* readSnapshot(log.home, projection)
  if (snapshot?.cursor.file !== start.file) return undefined
  const behind = yield* log.bytesAfter(snapshot.cursor)
  if (behind === undefined) return undefined
  const state = projection.fromSnapshot(snapshot.state)
  return state === undefined ? undefined : { state, cursor: snapshot.cursor, behind }
})

export const makeView = <State>(
  log: EventLog["Service"],
  projection: Projection<State>,
  asOf?: number,
  trustsSnapshot: () => boolean = () => true,
): View<State> => {
  let current: Viewed<State> | undefined
  let savedOffset = Number.NEGATIVE_INFINITY

  const open = Effect.gen(function* () {
    const start = yield* log.start
    const snapshot = asOf === undefined && trustsSnapshot() ? yield* loadSnapshot(log, projection, start) : undefined
    savedOffset = snapshot?.cursor.offset ?? Number.NEGATIVE_INFINITY
    return snapshot ?? { state: projection.empty(), cursor: start }
  })

  const catchUp = Effect.gen(function* () {
    const from = current ?? (yield* open)
    // A read that fails half-way leaves a state that matches no cursor.
    current = undefined
    let { state } = from
    const cursor = yield* log.read(from.cursor, (line) => {
      if (line.outcome === "won" && line.commit.at <= (asOf ?? line.commit.at))
        state = projection.fold(state, line.commit)
    })
    current = { state, cursor }
    return current
  })

  return {
    catchUp,
    accept: (from, { alone, cursor }) => {
      if (!alone) return
      if (current?.cursor.file !== from.file || current.cursor.offset !== from.offset) return
      current = { state: projection.fold(current.state, alone), cursor }
    },
    save: (minimumUnsavedBytes) =>
      Effect.suspend(() => {
        if (!current || asOf !== undefined || current.cursor.offset - savedOffset < minimumUnsavedBytes) {
          return Effect.void
        }
        savedOffset = current.cursor.offset
        return writeSnapshot(log.home, projection, {
          cursor: current.cursor,
          state: projection.toSnapshot(current.state),
        })
      }),
    reset: () => {
      current = undefined
    },
  }
}
