import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import type { Event } from "../../events/event.ts"
import type { EventLog, LogError } from "../../events/log/event-log.ts"
import type { JudgeState } from "../../projections/jobs/judge-state.ts"
import type { Store } from "../../projections/store/store.ts"
import { makeQueueReader, type Reach } from "./queue.ts"
import type { AnyStage, Task, Waiting } from "./stage.ts"

export interface Plan {
  readonly state: JudgeState
  /** The requests that can be made now, in the order of the stages, with those of sessions that have failed last. */
  readonly waiting: Stream.Stream<Waiting<Task>, LogError, Store | EventLog>
  /** What needs no model. It fills as `waiting` is read. */
  readonly settled: ReadonlyArray<Event>
}

/** Gives a pass its plan again and again. A plan costs only as much of it as is read, and can be read once. */
export const makePlanner = (reach: Reach, planned: ReadonlyArray<AnyStage>) => {
  const readQueue = makeQueueReader(reach)
  const stages = planned.map((stage) => stage.waiting())

  return (when: Parameters<typeof readQueue>[0]): Effect.Effect<Plan, LogError, Store> =>
    Effect.map(readQueue(when), (queue) => {
      const failures = ({ threads, subjects = threads }: Waiting<Task>): number =>
        subjects.reduce((most, thread) => Math.max(most, queue.failuresOf(thread)), 0)
      const failed: Array<Waiting<Task>> = []
      const isSound = (waiting: Waiting<Task>): boolean => {
        if (failures(waiting) > 0) failed.push(waiting)
        return failures(waiting) === 0
      }
      const waiting = Stream.fromIterable(stages).pipe(
        Stream.flatMap((waitingIn) => waitingIn(queue)),
        Stream.filter(isSound),
        Stream.concat(Stream.suspend(() => Stream.fromIterable(failed.sort((a, b) => failures(a) - failures(b))))),
      )
      return { state: queue.state, waiting, settled: queue.settled }
    })
}

/** `undefined` if its transcript has gone or changed since it was planned. The next plan takes that into account. */
export const loadTask = ({ load }: Waiting<Task>): Effect.Effect<Task | undefined, LogError, Store | EventLog> =>
  Effect.catchTag(load, "TranscriptUnavailable", () => Effect.undefined)
