import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import { storeHome } from "../../events/store-paths.ts"
import { builtScript } from "../scripts.ts"
import type { WorkOrder } from "./work-order.ts"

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
