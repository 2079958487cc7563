// The second stage: the model weighs the records of the first, rejects what is untrue or nobody's fault, and labels the rest.
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Stream from "effect/Stream"
import type { RecordDescribed } from "../../../events/judge-events.ts"
import { progressOf } from "../../../projections/jobs/progress.ts"
import { groupedBy } from "../../../projections/memo.ts"
import { TranscriptUnavailable } from "../packet/thread-source.ts"
import { PACKET_BYTES } from "../packet/window.ts"
import type { Queue } from "../queue.ts"
import { defineStage, PROMPT_VERSIONS, type Waiting } from "../stage.ts"
import { labelRequest, renderRecord, VERDICTS } from "./prompt.ts"
import { readVerdicts } from "./read-answer.ts"

/** More than these and a small model starts to lose track, or its answer runs past the output cap. */
const MAX_RECORDS_PER_REQUEST = 8

type Records = ReadonlyArray<RecordDescribed>

interface Group {
  readonly records: Array<RecordDescribed>
  bytes: number
}

const fitTogether = (a: Group, b: Group): boolean =>
  a.records.length + b.records.length <= MAX_RECORDS_PER_REQUEST && a.bytes + b.bytes <= PACKET_BYTES

/** A session's records stay together as far as they fit, since the model tells duplicates only within one request. */
const partsOf = (records: Records): ReadonlyArray<Group> => {
  const parts: Array<Group> = []
  for (const record of records) {
    const alone = { records: [record], bytes: Buffer.byteLength(renderRecord(record)) }
    const last = parts.at(-1)
    if (last && fitTogether(last, alone)) {
      last.records.push(record)
      last.bytes += alone.bytes
    } else parts.push(alone)
  }
  return parts
}

/**
 * Each session joins the first group with room whose sessions were read in the same pass as its own. So neither answering
 * one group nor reading more changes the others, and a request that `--exchange` has written keeps its hash.
 */
const groupsIn = ({ state, records, isUnread, failuresOf }: Queue): ReadonlyArray<Records> => {
  const groups: Array<Group> = []
  const openTo = new Map<string, Array<Group>>()
  for (const [thread, own] of groupedBy(records, (record) => record.thread)) {
    const hasFailed = failuresOf(thread) > 0
    // A long session's records wait for its last window, so that one problem seen twice is weighed once.
    if (!hasFailed && isUnread(thread)) continue
    // A session that has failed goes alone, so that it takes no other with it.
    const key = hasFailed ? thread : progressOf(state.judge, thread).readIn
    const open = openTo.get(key) ?? []
    openTo.set(key, open)
    for (const part of partsOf(own)) {
      const group = open.find((one) => fitTogether(one, part))
      if (group) {
        group.records.push(...part.records)
        group.bytes += part.bytes
      } else for (const list of [open, groups]) list.push(part)
    }
  }
  return groups.map((group) => group.records)
}

const threadsIn = ({ thread, quotes }: RecordDescribed) => [
  thread,
  ...quotes.flatMap(({ subagent, earlierSession }) => (subagent ?? earlierSession)?.thread ?? []),
]

const asWaiting = (records: Records): Waiting<Records> => ({
  recipe: { stage: "label", prompts: PROMPT_VERSIONS.label, records: records.map(({ record }) => record) },
  threads: [...new Set(records.flatMap(threadsIn))],
  subjects: [...new Set(records.map(({ thread }) => thread))],
  load: Effect.succeed(records),
})

export const labelStage = defineStage<Records>({
  waiting: () => (queue) => Stream.fromIterable(groupsIn(queue).map(asWaiting)),
  request: labelRequest,
  read: (records, answer, request) =>
    Result.flatMap(VERDICTS.decode(answer), (said) =>
      Result.fromNullishOr(readVerdicts(request, records, said), () => "the answer left a record undecided"),
    ),
  rebuild: (recipe, records) => {
    if (recipe.stage !== "label") return undefined
    const shown = recipe.records.flatMap((record) => records.get(record) ?? [])
    return shown.length === recipe.records.length
      ? Effect.succeed(labelRequest(shown))
      : Effect.fail(new TranscriptUnavailable({ message: "a record that it showed is no longer in the log" }))
  },
})
