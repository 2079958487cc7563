import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { ControlEvent, Job } from "../../events/control-events.ts"
import { headOf } from "../../events/log/cursor.ts"
import { FORMAT_VERSION } from "../../events/log/envelope.ts"
import type { LogError } from "../../events/log/event-log.ts"
import { Processes } from "../../events/platform/processes.ts"
import { evolveStatus, type Status, statusProjection } from "../../projections/status/status.ts"
import { Store } from "../../projections/store/store.ts"
import { standingOf } from "./decide.ts"

type TakeOver =
  { readonly outcome: "taken"; readonly version: number } | { readonly outcome: "busy" | "declined" | "newer_release" }

/**
 * One try at a job's stream: watches over its holder, reclaims a dead or hung pass, and claims the next version with
 * whatever `decide` makes of the status once the lease is free.
 */
export const takeOver = Effect.fnUntraced(function* (
  job: Job,
  decide: (status: Status, now: number) => ControlEvent | undefined,
): Effect.fn.Return<TakeOver, LogError, Store> {
  const store = yield* Store
  const now = yield* Clock.currentTimeMillis
  const { state: status, cursor } = yield* store.viewed(statusProjection)
  const head = headOf(cursor, job)
  if (head.format > FORMAT_VERSION) return { outcome: "newer_release" }

  const { holder } = status.jobs[job]
  const standing = standingOf(job, holder, holder !== null && (yield* Processes).isRunning(holder), now)
  // A suspicion claims no version: it must not fence a holder that is only waking up.
  if (standing.state === "suspect") yield* store.commit({ stream: "hooks", events: [standing.event] })
  if (standing.state === "suspect" || standing.state === "running") return { outcome: "busy" }

  const reclaimed = standing.state === "lost" ? [standing.event] : []
  const claim = decide(
    reclaimed.reduce((state, event) => evolveStatus(state, event, now), status),
    now,
  )
  const events = claim ? [...reclaimed, claim] : reclaimed
  if (events.length === 0) return { outcome: "declined" }
  const version = head.version + 1
  const won = yield* store.commit({ stream: job, version, events })
  return won && claim ? { outcome: "taken", version } : { outcome: won ? "declined" : "busy" }
})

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
