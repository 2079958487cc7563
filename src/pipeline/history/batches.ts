import type { FindingEvent } from "../../events/finding-events.ts"
import type { FixEvent } from "../../events/fix-events.ts"
import type { RouteEvent } from "../../events/route-events.ts"
import type { ThreadEvent } from "../../events/thread-events.ts"
import type { Entry } from "../../events/transcript-events.ts"

/** One commit's worth of reading. */
export interface Batch {
  readonly entriesJson?: Uint8Array
  readonly events: ReadonlyArray<ThreadEvent | FindingEvent | FixEvent | RouteEvent>
}

/** Leaves room in a commit for its envelope and read position. */
const MAX_BATCH_BYTES = 200_000
const MAX_OPENING_BYTES = 30_000
export const ENTRIES_PER_BATCH = 360

/** Serialises in as few runs as fit a commit each. */
const runsOf = <A>(items: ReadonlyArray<A>): Array<{ readonly items: ReadonlyArray<A>; readonly json: Buffer }> => {
  const json = Buffer.from(JSON.stringify(items)).subarray(1, -1)
  if (items.length <= 1 || json.length <= MAX_BATCH_BYTES) return [{ items, json }]
  const half = Math.ceil(items.length / 2)
  return [...runsOf(items.slice(0, half)), ...runsOf(items.slice(half))]
}

/**
 * `reached` advances the read position and comes last, so that a crash before it only repeats work. Entries that
 * overflow its commit go before it with `unmoved`, which indexes them without advancing.
 */
export const batchesOf = (
  entries: ReadonlyArray<Entry>,
  hits: ReadonlyArray<FindingEvent | FixEvent | RouteEvent>,
  marks: {
    readonly opening: ReadonlyArray<ThreadEvent>
    readonly unmoved: (isFirst: boolean) => ThreadEvent
    readonly reached: (isFirst: boolean) => ThreadEvent
  },
): ReadonlyArray<Batch> => {
  const batches: Array<Batch> = [
    ...(hits.length > 0 ? runsOf(hits) : []).map(({ items }) => ({ events: items })),
    ...runsOf(entries).map(({ json }, index, all) => ({
      entriesJson: json,
      events: [index === all.length - 1 ? marks.reached(index === 0) : marks.unmoved(index === 0)],
    })),
  ]
  if (Buffer.byteLength(JSON.stringify(marks.opening)) > MAX_OPENING_BYTES)
    return [...runsOf(marks.opening).map(({ items }) => ({ events: items })), ...batches]
  return batches.map((batch, index) =>
    index === 0 ? { ...batch, events: [...marks.opening, ...batch.events] } : batch,
  )
}
