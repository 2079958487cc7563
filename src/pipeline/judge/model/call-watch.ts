import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type { ModelFailed } from "./model.ts"
import type { PlanLimit } from "./overage.ts"

/** How a transport keeps in touch with the pass while it gets a call ready. */
export interface CallWatch {
  /** Fails if the call is no longer wanted. A transport runs it last of all, with no wait between it and sending. */
  readonly lastCheck: Effect.Effect<void, ModelFailed>
  readonly onPlanLimit: (limit: PlanLimit) => Effect.Effect<void>
}

export const CallWatch = Context.Reference<CallWatch>("vibesenpai/judge/CallWatch", {
  defaultValue: () => ({ lastCheck: Effect.void, onPlanLimit: () => Effect.void }),
})
