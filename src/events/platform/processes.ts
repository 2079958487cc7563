import { readFileSync } from "node:fs"
import * as Context from "effect/Context"
import { errorCode } from "./disk.ts"

export interface ProcessIdentity {
  readonly pid: number
  /** Tells a process from a later one with the same pid. Absent where the system does not say cheaply. */
  readonly processStart?: string | undefined
}

export interface Processes {
  readonly self: () => ProcessIdentity
  readonly isRunning: (identity: ProcessIdentity) => boolean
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

const startOf = (pid: number): string | undefined => {
  try {
    return process.platform === "linux" ? linuxStart(pid) : process.platform === "darwin" ? macStart(pid) : undefined
  } catch {
    return undefined
  }
}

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

export const Processes = Context.Reference<Processes>("vibesenpai/supervise/Processes", {
  defaultValue: () => ({ self: () => ({ pid: process.pid, processStart: startOf(process.pid) }), isRunning }),
})
