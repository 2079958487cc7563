import * as Effect from "effect/Effect"
import type * as Result from "effect/Result"
import * as Stream from "effect/Stream"
import type { Event } from "../../events/event.ts"
import { digest, type ThreadId } from "../../events/ids.ts"
import type { Recipe, RecordDescribed } from "../../events/judge-events.ts"
import type { EventLog, LogError } from "../../events/log/event-log.ts"
import type { Store } from "../../projections/store/store.ts"
import type { ModelRequest } from "../model/model.ts"
import type { TranscriptUnavailable } from "./packet/thread-source.ts"
import type { Queue } from "./queue.ts"

/** Raise a stage's with any change to its prompt, schema or packet: `explain` then knows why an old hash differs. */
export const PROMPT_VERSIONS: Readonly<Record<Recipe["stage"], number>> = {
  describe: 3,
  label: 4,
  group: 1,
  compile: 1,
  confirm: 2,
}

export const makeRequest = (content: Omit<ModelRequest, "hash">): ModelRequest => ({
  hash: digest(JSON.stringify([content.system, content.prompt, content.schema]), 20),
  ...content,
})

type Loading<A> = Effect.Effect<A, LogError | TranscriptUnavailable, Store | EventLog>

/** A request that could be made now. It holds no text until it is loaded, so a long list of them is small. */
export interface Waiting<A> {
  /** Logged with the request. Within a pass, a recipe is tried only once. */
  readonly recipe: Recipe
  /**
   * Every thread that its text comes from: of one session, of several, or of a whole project. Exclusion and
   * `forget` go by these.
   */
  readonly threads: ReadonlyArray<ThreadId>
  /** The threads that a failure counts against, if not all of those. */
  readonly subjects?: ReadonlyArray<ThreadId> | undefined
  readonly load: Loading<A>
}

/** One kind of question for the model. A `Batch` is what one request shows. */
export interface Stage<Batch> {
  /**
   * Called once a pass, and what it returns before each group of calls. The requests come most urgent first, and the
   * pass takes only as many as it needs.
   */
  readonly waiting: () => (queue: Queue) => Stream.Stream<Waiting<Batch>, LogError, Store | EventLog>
  readonly request: (batch: Batch) => ModelRequest
  /** The events that an answer amounts to, which must take the batch out of `waiting`; or what is wrong with it. */
  readonly read: (batch: Batch, answer: string, request: string) => Result.Result<ReadonlyArray<Event>, string>
  /** A past request, from its recipe and the records that it names. `undefined` for another stage's recipe. */
  readonly rebuild: (recipe: Recipe, records: ReadonlyMap<string, RecordDescribed>) => Loading<ModelRequest> | undefined
}

/** One request, with how to turn its answer into events. */
export interface Task extends Omit<Waiting<unknown>, "load"> {
  readonly request: ModelRequest
  readonly read: (answer: string) => Result.Result<ReadonlyArray<Event>, string>
}

/** A stage whose batches are wrapped in tasks, so that stages of different kinds fit in one list. */
export type AnyStage = Pick<Stage<Task>, "waiting" | "rebuild">

export const defineStage = <Batch>(stage: Stage<Batch>): AnyStage => {
  const asTask = ({ load, ...about }: Waiting<Batch>): Waiting<Task> => ({
    ...about,
    load: Effect.map(load, (batch): Task => {
      const request = stage.request(batch)
      return { ...about, request, read: (answer) => stage.read(batch, answer, request.hash) }
    }),
  })
  return {
    waiting: () => {
      const waitingIn = stage.waiting()
      return (queue) => Stream.map(waitingIn(queue), asTask)
    },
    rebuild: stage.rebuild,
  }
}
