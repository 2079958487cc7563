// Who this process is, whether another still runs, and starting one that outlives us.
//   const { self, isRunning, startDetached } = yield* Processes
// Plain code is given `isRunning` by its caller. Tests provide a world of their own, in which processes die on cue.
// To run a program and hear what it says, see programs.ts, which is apart because hooks must not load it.

import { readFileSync } from "node:fs"
import { constants, setPriority } from "node:os"
import * as Context from "effect/Context"
import { errorCode } from "./disk.ts"
import type { Variables } from "./environment.ts"
import { attempt } from "./files.ts"

interface ProcessIdentity {
  readonly pid: number
  /** Tells a process from a later one with the same pid. Absent where the system does not say cheaply. */
  readonly processStart?: string | undefined
}

export interface Processes {
  readonly self: () => ProcessIdentity
  readonly isRunning: (identity: ProcessIdentity) => boolean
  /** Starts Node with these arguments at a low priority, and never learns whether it ran. */
  readonly startDetached: (args: ReadonlyArray<string>, where: { cwd: string; env: Variables }) => void
}

const EXITED = "exited"

const linuxStart = (pid: number): string | undefined => {
  const stat = readFileSync(`/proc/${pid}/stat`, "latin1")
  // The command's name may hold spaces, so fields are counted from its closing bracket.
  const [state, ...fields] = stat.slice(stat.lastIndexOf(")") + 2).split(" ")
  const boot = readFileSync("/proc/sys/kernel/random/boot_id", "latin1").slice(0, 8)
  return state === "Z" ? EXITED : `${boot}:${fields[18]}`
}

const macStart = (pid: number): string =>
  process
    .getBuiltinModule("node:child_process")
    .execFileSync("/bin/ps", ["-o", "lstart=", "-p", String(pid)], {
      env: { LC_ALL: "C", TZ: "UTC" },
      encoding: "utf8",
      timeout: 1000,
    })
    .trim()

const startOf = (pid: number): string | undefined =>
  attempt(() =>
    process.platform === "linux" ? linuxStart(pid) : process.platform === "darwin" ? macStart(pid) : undefined,
  )

const isRunning = ({ pid, processStart }: ProcessIdentity): boolean => {
  try {
    process.kill(pid, 0)
  } catch (error) {
    // Another user's process has the pid, and only its start time can tell whether that is news.
    if (errorCode(error) !== "EPERM") return false
  }
  const start = startOf(pid)
  return start !== EXITED && (start === undefined || processStart === undefined || start === processStart)
}

const startDetached: Processes["startDetached"] = (args, { cwd, env }) => {
  // Loaded here, since a hook that starts nothing need not pay for it.
  const { spawn } = process.getBuiltinModule("node:child_process")
  const child = spawn(process.execPath, args, { cwd, env, detached: true, stdio: "ignore", windowsHide: true })
  child.on("error", () => undefined).unref()
  // On Linux each thread has its own priority. Lowered from here, before Node has made its threads, all inherit it.
  attempt(() => child.pid && setPriority(child.pid, constants.priority.PRIORITY_BELOW_NORMAL))
}

export const nodeProcesses: Processes = {
  self: () => ({ pid: process.pid, processStart: startOf(process.pid) }),
  isRunning,
  startDetached,
}

export const Processes = Context.Reference<Processes>("vibesenpai/platform/Processes", {
  defaultValue: () => nodeProcesses,
})
