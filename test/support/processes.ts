import * as Effect from "effect/Effect"
import { Processes } from "../../src/events/platform/processes.ts"
import { eventually } from "./eventually.ts"

export const realProcesses = Effect.runSync(Effect.service(Processes))

export const ended = (pid) =>
  eventually(
    () => !realProcesses.isRunning({ pid }),
    () => `process ${pid} to end`,
  )

/** Ends a process that the test started, unless it has ended already. */
export const killed = async (pid) => {
  try {
    process.kill(pid, "SIGKILL")
  } catch (error) {
    if (error.code !== "ESRCH") throw error
  }
  await ended(pid)
}
