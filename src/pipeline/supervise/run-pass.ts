import * as Cause from "effect/Cause"
import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Schedule from "effect/Schedule"
import * as Schema from "effect/Schema"
import { type ControlEvent, Job } from "../../events/control-events.ts"
import { type LogError, newId } from "../../events/log/event-log.ts"
import { errorMessage } from "../../events/platform/disk.ts"
import { Processes } from "../../events/platform/processes.ts"
import { refreshReadModels } from "../../projections/queries/read-models.ts"
import { type Status, statusProjection } from "../../projections/status/status.ts"
import { Store } from "../../projections/store/store.ts"
import { excerpt } from "../redaction/excerpt.ts"
import { DEADLINE_MS, HEARTBEAT_MS } from "./decide.ts"
import { type Lease, makeLease } from "./lease.ts"
import { takeOver } from "./take-over.ts"

export class DeadlinePassed extends Schema.TaggedError<DeadlinePassed>()("DeadlinePassed", { job: Job }) {
  override get message(): string {
    return `The ${this.job} pass reached its ${DEADLINE_MS[this.job] / 60_000}-minute limit. The next one continues from there.`
  }
}

export class NewerRelease extends Schema.TaggedError<NewerRelease>()("NewerRelease", { job: Job }) {
  override get message(): string {
    return `A newer release of vibesenpai has run the ${this.job} job in this store, so this one leaves it alone. Upgrade it.`
  }
}

/** One try at the lease. `isWanted` sees the status with any dead pass already reclaimed. */
export const claim = Effect.fnUntraced(function* (
  job: Job,
  pass: string,
  isWanted: (status: Status, now: number) => boolean,
): Effect.fn.Return<Lease | "busy" | "declined", LogError | NewerRelease, Store> {
  const self = (yield* Processes).self()
  const result = yield* takeOver(job, (status, now) =>
    isWanted(status, now) ? { _tag: "PassClaimed", job, pass, ...self, deadline: now + DEADLINE_MS[job] } : undefined,
  )
  if (result.outcome === "taken") return makeLease(yield* Store, job, pass, result.version)
  return result.outcome === "newer_release" ? yield* new NewerRelease({ job }) : result.outcome
})

/** For a command typed in a shell: waits for a running pass, and ignores the backoff. */
export const claimWhenFree = Effect.fnUntraced(function* (
  job: Job,
  onWait: Effect.Effect<void>,
): Effect.fn.Return<Lease, LogError | NewerRelease, Store> {
  for (let tries = 0; ; tries += 1) {
    const lease = yield* claim(job, newId(), () => true)
    if (lease !== "busy" && lease !== "declined") return lease
    if (tries === 2) yield* onWait
    yield* Effect.sleep("200 millis")
  }
})

/** The waits after successive failures. */
const backoff: Schedule.Schedule<unknown> = (["5 minutes", "30 minutes", "2 hours", "12 hours"] as const).reduceRight(
  (later: Schedule.Schedule<unknown>, wait) => Schedule.concat(Schedule.duration(wait), later),
  Schedule.spaced("24 hours"),
)

/** When a job may run again. The schedule is stepped over the logged failures, so it never sleeps or holds state. */
const retryTime = Effect.fnUntraced(function* (failedAt: ReadonlyArray<number>) {
  const step = yield* Schedule.toStep(backoff)
  let due = 0
  for (const at of failedAt) due = at + Duration.toMillis((yield* step(at, undefined))[1])
  return due
}, Effect.orDie)

const ending = Effect.fnUntraced(function* (
  job: Job,
  { pass }: Lease,
  exit: Exit.Exit<unknown, unknown>,
): Effect.fn.Return<ControlEvent, LogError, Store> {
  if (Exit.isSuccess(exit)) return { _tag: "PassFinished", job, pass }
  if (Cause.hasInterruptsOnly(exit.cause)) return { _tag: "PassInterrupted", job }
  const { holder, failures } = (yield* (yield* Store).read(statusProjection)).jobs[job]
  const retryAt = yield* retryTime([...failures.map(({ at }) => at), yield* Clock.currentTimeMillis])
  const cause = excerpt(errorMessage(Cause.squash(exit.cause)), 400)
  return { _tag: "PassFailed", job, pass, paid: (holder?.billedCalls ?? 0) > 0, cause, retryAt }
})

/**
 * Does a job's work under its lease: heartbeats, stops at the deadline, and logs how it ended. An inconclusive end is
 * neither a success nor a failure.
 */
export const runPass = <A, E, R>(
  job: Job,
  lease: Lease,
  work: Effect.Effect<A, E, R>,
  isInconclusive: (exit: Exit.Exit<A, unknown>) => boolean = () => false,
) => {
  const refresh = Effect.ignore(refreshReadModels)
  const heartbeat = lease
    .append({ events: [{ _tag: "HeartbeatSent", job, pass: lease.pass }] })
    // A judge pass may take an hour, and hooks should tell of what it has found so far.
    .pipe(Effect.andThen(job === "judge" ? refresh : Effect.void), Effect.delay(HEARTBEAT_MS), Effect.forever)
  const deadline = Effect.delay(Effect.fail(new DeadlinePassed({ job })), DEADLINE_MS[job])
  return Effect.raceAllFirst([work, heartbeat, deadline]).pipe(
    // Before the end is logged, since a hook that sees the end takes the read models to be current.
    Effect.ensuring(refresh),
    Effect.onExit((exit) => {
      // The sync here is the one that makes a pass's turns durable.
      const end = Effect.flatMap(ending(job, lease, isInconclusive(exit) ? Exit.interrupt() : exit), (event) =>
        lease.append({ events: [event], sync: true }),
      )
      // If a failure cannot be logged either, the first cause is the one to report.
      return Exit.isSuccess(exit) ? end : Effect.ignore(end)
    }),
  )
}
