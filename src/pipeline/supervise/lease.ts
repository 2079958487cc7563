import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Semaphore from "effect/Semaphore"
import { Job } from "../../events/control-events.ts"
import { type Cursor, headOf } from "../../events/log/cursor.ts"
import type { Draft, LogError } from "../../events/log/event-log.ts"
import { statusProjection } from "../../projections/status/status.ts"
import type { Store } from "../../projections/store/store.ts"

export class LeaseLost extends Schema.TaggedError<LeaseLost>()("LeaseLost", { job: Job }) {
  override get message(): string {
    return `This ${this.job} pass was replaced by another, or stopped by \`forget\`. What it had stored is kept: run it again.`
  }
}

export interface Lease {
  readonly pass: string
  /** Fails once the pass has been replaced. */
  readonly confirm: Effect.Effect<void, LeaseLost | LogError>
  readonly append: (draft: Omit<Draft, "stream" | "version">) => Effect.Effect<void, LeaseLost | LogError>
}

/**
 * A pass only ever claims the version after its own last one. Whoever replaces it takes that version, so a pass that
 * was paused after its check still loses: that is the fence.
 */
export const makeLease = (store: Store["Service"], job: Job, pass: string, claimedVersion: number): Lease => {
  const oneAtATime = Semaphore.makeUnsafe(1).withPermit
  let version = claimedVersion

  const isHeld = (end: Cursor): boolean => headOf(end, job).version === version

  const confirm = Effect.flatMap(store.viewed(statusProjection), ({ cursor }) =>
    isHeld(cursor) ? Effect.void : Effect.fail(new LeaseLost({ job })),
  )
  const append = Effect.fnUntraced(function* (draft: Omit<Draft, "stream" | "version">) {
    if (!(yield* store.commit({ ...draft, stream: job, version: version + 1 }, isHeld)))
      return yield* new LeaseLost({ job })
    version += 1
  }, Effect.uninterruptible)

  return { pass, confirm: oneAtATime(confirm), append: (draft) => oneAtATime(append(draft)) }
}
