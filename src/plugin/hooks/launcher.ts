import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { HookName, HookSnag } from "../../events/control-events.ts"
import { RouteEvent } from "../../events/route-events.ts"
import { storeHome } from "../../events/store-paths.ts"
import { builtScript } from "../scripts.ts"

/** Starts a worker that outlives the hook and the session. */
const launchDetached = (order: WorkOrder): Effect.Effect<void> =>
  Effect.sync(() => {
    // Loaded here, since a hook that starts nothing need not pay for it.
    const { spawn } = process.getBuiltinModule("node:child_process")
    // Linux lowers the priority of one thread only, so V8's own would compete with the session.
    spawn(process.execPath, ["--single-threaded", builtScript("worker.cjs"), JSON.stringify(order)], {
      // Not the project's folder, which a running process would keep from being deleted on Windows.
      cwd: storeHome(),
      env: { ...process.env, VIBESENPAI_HOME: storeHome() },
      detached: true,
      stdio: "ignore",
      windowsHide: true,
    })
      // A launch that fails is never claimed, and a later hook makes another.
      .on("error", () => undefined)
      .unref()
  })

export const Launcher = Context.Reference<(order: WorkOrder) => Effect.Effect<void>>("vibesenpai/hooks/Launcher", {
  defaultValue: () => launchDetached,
})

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
