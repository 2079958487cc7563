import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { HookName, HookSnag } from "../../events/control-events.ts"
import { Environment } from "../../events/platform/environment.ts"
import { Processes } from "../../events/platform/processes.ts"
import { RouteEvent } from "../../events/route-events.ts"
import { storeHome } from "../../events/store-paths.ts"
import { builtScript } from "../scripts.ts"

/** What a hook asks of the worker that it starts. */
export const WorkOrder = Schema.Struct({
  hook: HookName,
  /** The passes that the hook launched. With neither, the hook could not read the status and the worker decides. */
  history: Schema.optional(Schema.String),
  judge: Schema.optional(Schema.String),
  transcript: Schema.optional(Schema.String),
  /** For the worker to log, when the hook could not. */
  snag: Schema.optional(HookSnag),
  routeSeen: Schema.optional(RouteEvent.cases.RouteSeen),
})
export type WorkOrder = typeof WorkOrder.Type

/** Starts a worker that outlives the hook and the session. One that fails to start is made up for by a later hook. */
const launchDetached = Effect.fnUntraced(function* (order: WorkOrder) {
  const environment = yield* Environment
  const home = storeHome(environment)
  const { startDetached } = yield* Processes
  startDetached([builtScript("worker.cjs"), JSON.stringify(order)], {
    // Not the project's folder, which a running process would keep from being deleted on Windows.
    cwd: home,
    env: { ...environment.variables, VIBESENPAI_HOME: home },
  })
})

export const Launcher = Context.Reference<(order: WorkOrder) => Effect.Effect<void>>("vibesenpai/hooks/Launcher", {
  defaultValue: () => launchDetached,
})
