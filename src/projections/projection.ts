import type { Commit } from "../events/log/envelope.ts"

/** A fold over the log. It touches no clock, file or network, so a replay always gives the same state. */
export interface Projection<State> {
  readonly name: string
  /** Raise it when `fold` or the snapshot changes: snapshots of other versions are ignored. */
  readonly version: number
  readonly empty: () => State
  /** May update `state` in place: copying a large state at each commit would make a replay quadratic. */
  readonly fold: (state: State, commit: Commit) => State
  readonly toSnapshot: (state: State) => unknown
  readonly fromSnapshot: (json: unknown) => State | undefined
}
