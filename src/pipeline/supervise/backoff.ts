import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"

/** The waits after successive failures. */
const backoff: Schedule.Schedule<unknown> = (["5 minutes", "30 minutes", "2 hours", "12 hours"] as const).reduceRight(
  (later: Schedule.Schedule<unknown>, wait) => Schedule.concat(Schedule.duration(wait), later),
  Schedule.spaced("24 hours"),
)

/** When a job may run again. The schedule is stepped over the logged failures, so it never sleeps or holds state. */
export const retryTime = Effect.fnUntraced(function* (failedAt: ReadonlyArray<number>) {
  const step = yield* Schedule.toStep(backoff)
  let due = 0
  for (const at of failedAt) due = at + Duration.toMillis((yield* step(at, undefined))[1])
  return due
}, Effect.orDie)
