import * as Effect from "effect/Effect"
import type { FailureCause, Gate, Recipe, Transport } from "../../events/judge-events.ts"
import type { EventLog, LogError } from "../../events/log/event-log.ts"
import { type Rebuilt, rebuildRequest } from "../../pipeline/judge/stages.ts"
import { type Trace, tagged } from "../../projections/queries/trace.ts"
import type { Sessions } from "../../projections/sessions/sessions.ts"
import type { Store } from "../../projections/store/store.ts"

/** One call to the model. Until it is settled, all that it reserved counts as spent. */
export interface Call {
  readonly day: string
  readonly reserved: number
  readonly settled: number | null
}

export interface RequestExplanation {
  readonly hash: string
  readonly stage: Recipe["stage"]
  /** These three are `null` once `forget` has erased every session in the request. Its spend stays. */
  readonly model: string | null
  readonly transport: Transport | null
  readonly at: string | null
  readonly sessions: ReadonlyArray<string>
  readonly rebuilt: Rebuilt
  readonly answer: string | null
  readonly failures: ReadonlyArray<{ readonly cause: FailureCause; readonly detail: string }>
  /** The other records in its answer that a gate stopped. */
  readonly rejected: ReadonlyArray<{ readonly record: string; readonly gate: Gate; readonly detail: string }>
  readonly calls: ReadonlyArray<Call>
  readonly tokens: number
}

const ERASED: Rebuilt = { outcome: "unavailable", cause: "it held text that was erased with `forget`" }

export const explainRequest = Effect.fnUntraced(function* (
  sessions: Sessions,
  trace: Trace,
  { hash, stage }: Pick<RequestExplanation, "hash" | "stage">,
): Effect.fn.Return<RequestExplanation, LogError, Store | EventLog> {
  const events = trace.events.filter((event) => "request" in event && event.request === hash)
  const prepared = tagged(events, "RequestPrepared").at(-1)
  const settled = new Map(tagged(trace.events, "TokensSettled").map(({ reservation, tokens }) => [reservation, tokens]))
  const calls = tagged(events, "TokensReserved").map(
    ({ day, tokens, reservation }): Call => ({ day, reserved: tokens, settled: settled.get(reservation) ?? null }),
  )
  return {
    hash,
    stage,
    model: prepared?.model ?? null,
    transport: prepared?.transport ?? null,
    at: prepared?.log.at ?? null,
    sessions: [...new Set(prepared?.threads.flatMap((thread) => sessions.ofThread.get(thread)?.id ?? []))],
    rebuilt: prepared && !prepared.erasedInPart ? yield* rebuildRequest(prepared, trace.records) : ERASED,
    answer: tagged(events, "ModelAnswered").findLast(({ erasedInPart }) => !erasedInPart)?.answer ?? null,
    failures: tagged(events, "RequestFailed").map(({ cause, detail }) => ({ cause, detail })),
    rejected: tagged(events, "RecordRejected").map(({ record, gate, detail }) => ({ record, gate, detail })),
    calls,
    tokens: calls.reduce((sum, call) => sum + (call.settled ?? call.reserved), 0),
  }
})
