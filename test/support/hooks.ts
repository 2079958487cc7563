import { existsSync, readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import { expect, onTestFinished } from "vitest"
import { cli } from "../../scripts/scratch.mjs"
import { statusProjection } from "../../src/projections/status/status.ts"
import { withCommand } from "./command-on-path.ts"
import { eventually } from "./eventually.ts"
import { openAs } from "./logs.ts"
import { machine } from "./machine.ts"
import { killed, realProcesses } from "./processes.ts"
import { runProgram } from "./run-program.ts"
import { transcript } from "./transcript.ts"

export const MINUTE = 60_000

const HOOK = join(cli, "..", "plugin", "scripts", "hook.cjs")
const MEDDLE = join(import.meta.dirname, "meddle.cjs")

/** A session with one finding. */
export const retriedEdit = (session, options = {}) =>
  transcript(session, options).prompt("Fix the total.").refusedEdit(`${session}.ts`).edit(`${session}.ts`).say("Done.")

/** A `machine()` whose built hooks a test fires as Claude Code would. The judge is off, and PATH holds no `claude`. */
export const hookedMachine = ({ judge = false, prefix = undefined } = {}) => {
  const user = machine(prefix)
  user.env.PATH = withCommand(user.home)
  if (!judge) user.ok("judge", "off")
  const pausedFile = join(user.home, "paused")
  const opened = () => openAs(undefined, user.store)
  const logged = (tag) =>
    opened()
      .events()
      .filter(({ _tag }) => _tag === tag)
  const status = () => {
    const { run, store } = opened()
    return run(store.read(statusProjection))
  }
  const liveWorkers = () =>
    logged("PassClaimed").filter((claim) => claim.pid !== process.pid && realProcesses.isRunning(claim))
  onTestFinished(async () => {
    for (const { pid } of liveWorkers()) await killed(pid)
  })

  /** Gives what the user is shown. Options: `fields` or raw `input` for stdin, `env`, and those of meddle.cjs. */
  const fire = async (hook, { fields = {}, input = undefined, env = {}, ...meddle } = {}) => {
    const sent = { hook_event_name: hook, transcript_path: join(user.projects, "project", "live.jsonl"), ...fields }
    const meddling = {
      NODE_OPTIONS: `--require ${JSON.stringify(MEDDLE)}`,
      MEDDLE: JSON.stringify({ ...meddle, pausedFile }),
    }
    const result = await runProgram(process.execPath, [HOOK, hook], {
      cwd: user.home,
      env: { ...user.env, ...meddling, ...env },
      input: input ?? JSON.stringify(sent),
    })
    expect({ status: result.status, stderr: result.stderr }).toEqual({ status: 0, stderr: "" })
    if (result.stdout === "") return ""
    // Any other field, or plain text, would reach the model.
    const { systemMessage, ...others } = JSON.parse(result.stdout)
    expect(others).toEqual({})
    return systemMessage
  }

  const settled = () =>
    eventually(
      () => Object.values(status().jobs).every(({ launched }) => !launched) && liveWorkers().length === 0,
      () => `the passes to end: ${JSON.stringify(status().jobs)}`,
    )

  return {
    ...{ ...user, fire, settled, logged, status },
    /** Fires a hook, and waits for whatever it started. */
    fireAndSettle: async (hook, options = {}) => {
      const shown = await fire(hook, options)
      await settled()
      return shown
    },
    /** The pid of the worker that `pauseBefore` stopped. */
    paused: async () => {
      const pid = await eventually(() => existsSync(pausedFile) && Number(readFileSync(pausedFile, "utf8")))
      rmSync(pausedFile)
      return pid
    },
    /** What `doctor` has to say against one part, with its advice. */
    complaints: (name, env = {}) =>
      JSON.parse(user.runWith({ env }, "doctor", "--json").stdout)
        .checks.filter((check) => check.name === name && check.status !== "ok")
        .map(({ status, detail, advice }) => `${status}: ${detail} ${advice}`)
        .join("\n"),
  }
}
