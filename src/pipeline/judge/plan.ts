import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import type { Event } from "../../events/event.ts"
import type { ThreadId } from "../../events/ids.ts"
import type { Recipe, RecordDescribed } from "../../events/judge-events.ts"
import { Descriptions, describeRequest } from "./describe/prompt.ts"
import { readDescriptions, type ThreadWindow } from "./describe/read-answer.ts"
import { withEnumCase } from "./enum-case.ts"
import { labelRequest, renderRecord, Verdicts } from "./label/prompt.ts"
import { readVerdicts } from "./label/read-answer.ts"
import { MAX_WINDOW_ENTRIES, PACKET_BYTES } from "./packet/window.ts"
import { type ModelRequest, PROMPTS_VERSION } from "./request.ts"

/** More than these and a small model starts to lose track, or its answer runs past the output cap. */
const MAX_SESSIONS_PER_REQUEST = 6
const MAX_RECORDS_PER_REQUEST = 8

/** One request, with how to turn its answer into events. */
export interface Task {
  readonly request: ModelRequest
  readonly recipe: Recipe
  readonly threads: ReadonlyArray<ThreadId>
  /** Fails with what is wrong with the answer. */
  readonly read: (answer: string) => Result.Result<ReadonlyArray<Event>, string>
}

const parseJson = Schema.decodeUnknownResult(Schema.fromJsonString(Schema.Unknown))

/** Models that are not held to a schema like to fence their JSON. */
const decode = <A>(schema: Schema.Codec<A, unknown>, request: ModelRequest, answer: string): Result.Result<A, string> =>
  parseJson(answer.trim().replace(/^```(?:json)?|```$/gi, "")).pipe(
    Result.flatMap((json) => Schema.decodeUnknownResult(schema)(withEnumCase(json, request.schema))),
    Result.mapError((error) => error.message),
  )

const describeTask = (windows: ReadonlyArray<ThreadWindow>): Task => {
  const request = describeRequest(windows)
  return {
    request,
    recipe: { stage: "describe", prompts: PROMPTS_VERSION, windows: windows.map(({ recipe }) => recipe) },
    threads: windows.map(({ recipe }) => recipe.thread),
    read: (answer) =>
      Result.map(decode(Descriptions, request, answer), (said) => readDescriptions(request.hash, windows, said)),
  }
}

const labelTask = (records: ReadonlyArray<RecordDescribed>): Task => {
  const request = labelRequest(records)
  return {
    request,
    recipe: { stage: "label", prompts: PROMPTS_VERSION, records: records.map(({ record }) => record) },
    threads: [...new Set(records.map(({ thread }) => thread))],
    read: (answer) =>
      Result.flatMap(decode(Verdicts, request, answer), (said) =>
        Result.fromNullishOr(readVerdicts(request.hash, records, said), () => "the answer left a record undecided"),
      ),
  }
}

const sum = <A>(items: ReadonlyArray<A>, size: (item: A) => number): number =>
  items.reduce((total, item) => total + size(item), 0)

/**
 * First fit: taking a whole bin's items away leaves the other bins as they were. So a request that `--exchange` has
 * written keeps its hash while others are answered.
 */
const pack = <A>(
  items: ReadonlyArray<A>,
  fits: (bin: ReadonlyArray<A>) => boolean,
): ReadonlyArray<ReadonlyArray<A>> => {
  const bins: Array<Array<A>> = []
  for (const item of items) {
    const bin = bins.find((candidate) => fits([...candidate, item]))
    if (bin) bin.push(item)
    else bins.push([item])
  }
  return bins
}

/** Forks share turns. Only the first window to hold a turn goes now; the other starts after it. */
const withoutSharedTurns = (windows: ReadonlyArray<ThreadWindow>): ReadonlyArray<ThreadWindow> => {
  const taken = new Set<string>()
  return windows.filter(({ keys }) => {
    if (keys.some((key) => taken.has(key))) return false
    for (const key of keys) taken.add(key)
    return true
  })
}

/** The requests that can be made now: second stages first, then windows in the order given, failures last. */
export const planTasks = (
  windows: ReadonlyArray<ThreadWindow>,
  records: ReadonlyArray<RecordDescribed>,
  strikesOf: (thread: ThreadId) => number,
): ReadonlyArray<Task> => {
  const hasFailed = (thread: ThreadId): boolean => strikesOf(thread) > 0
  // A session that has failed goes alone, so that it takes no other with it.
  const canShare = ({ recipe, isLast }: ThreadWindow): boolean =>
    recipe.from === 0 && isLast && !hasFailed(recipe.thread)
  const batches = pack(
    withoutSharedTurns(windows.toSorted((a, b) => strikesOf(a.recipe.thread) - strikesOf(b.recipe.thread))),
    (bin) =>
      bin.every(canShare) &&
      bin.length <= MAX_SESSIONS_PER_REQUEST &&
      sum(bin, ({ bytes }) => bytes) <= PACKET_BYTES &&
      sum(bin, ({ keys }) => keys.length) <= MAX_WINDOW_ENTRIES,
  )

  // A long session's records wait for its last window, so that one problem seen twice is weighed once.
  const unfinished = new Set(windows.map(({ recipe }) => recipe.thread).filter((thread) => !hasFailed(thread)))
  const belongTogether = (a: RecordDescribed, b: RecordDescribed): boolean =>
    a.thread === b.thread || (a.request === b.request && !hasFailed(a.thread) && !hasFailed(b.thread))
  const groups = pack(
    records.filter(({ thread }) => !unfinished.has(thread)),
    (bin) =>
      bin.length <= MAX_RECORDS_PER_REQUEST &&
      bin.every((record) => belongTogether(record, bin[0] ?? record)) &&
      sum(bin, (record) => Buffer.byteLength(renderRecord(record))) <= PACKET_BYTES,
  )

  const tasks = [...groups.map(labelTask), ...batches.map(describeTask)]
  const strikes = ({ threads }: Task): number => Math.max(...threads.map(strikesOf))
  return tasks.toSorted((a, b) => strikes(a) - strikes(b))
}
