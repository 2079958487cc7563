import * as Effect from "effect/Effect"
import type { Job } from "../../events/control-events.ts"
import { headOf } from "../../events/log/cursor.ts"
import { FORMAT_VERSION } from "../../events/log/envelope.ts"
import type { LogError } from "../../events/log/event-log.ts"
import { statusProjection } from "../../projections/status/status.ts"
import { Store } from "../../projections/store/store.ts"

/** Ends a job's running or launched pass by taking its next version: from then on it stores and starts nothing. */
export const callOff = Effect.fnUntraced(function* (job: Job): Effect.fn.Return<void, LogError, Store> {
  const store = yield* Store
  for (;;) {
    const { state, cursor } = yield* store.viewed(statusProjection)
    const { version, format } = headOf(cursor, job)
    if (format > FORMAT_VERSION || !(state.jobs[job].holder || state.jobs[job].launched)) return
    const events = [{ _tag: "PassInterrupted", job }] as const
    if (yield* store.commit({ stream: job, version: version + 1, events, sync: true })) return
  }
})
