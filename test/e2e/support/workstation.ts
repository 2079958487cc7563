import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { onTestFinished } from "vitest"
import { cli } from "../../../scripts/scratch.mjs"
import { eventually } from "../../support/eventually.ts"
import { machine, writeFile } from "../../support/machine.ts"
import { killed } from "../../support/processes.ts"
import { runProgram } from "../../support/run-program.ts"
import { mockApi } from "./mock-api.ts"
import { openTerminal } from "./terminal.ts"

export const DUMMY_KEY = "sk-ant-dummy-key-for-the-mock-api"
export const builtPlugin = join(cli, "..", "plugin")

const commandLine = (pid) => {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, "utf8")
  } catch {
    return ""
  }
}

/** The run has a process namespace of its own, and one test runs at a time: every such process is this test's. */
const running = (script) =>
  readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid > 0 && commandLine(pid).includes(`/scripts/${script}`))

const succeeded = ({ status, stdout, stderr }, what) => {
  if (status !== 0) throw new Error(`${what} exited with ${status}: ${stdout}${stderr}`)
  return stdout
}

/**
 * A `machine()` with the real Claude Code on its PATH, logged in to a mock API, and a trusted project to work in.
 * The plugin is installed and the judge is off, unless told otherwise. The mock runs in the test's own process, so
 * anything that calls a model must go through `vibesenpai`, not the machine's blocking `run` or `ok`.
 */
export const workstation = async ({ plugin = true, judge = false, prefix = undefined } = {}) => {
  const base = machine(prefix)
  const { home, env } = base
  const api = await mockApi()
  const [bin, project, temporary] = ["bin", "shop", "tmp"].map((name) => join(home, name))
  for (const folder of [bin, project, temporary]) mkdirSync(folder)
  symlinkSync(process.env.E2E_CLAUDE, join(bin, "claude"))
  symlinkSync(process.execPath, join(bin, "node"))

  // The machine's commands share this object, so they too inherit nothing but the scratch paths.
  const { CLAUDE_CONFIG_DIR, VIBESENPAI_HOME } = env
  for (const name of Object.keys(env)) delete env[name]
  Object.assign(env, {
    ...{ HOME: home, CLAUDE_CONFIG_DIR, VIBESENPAI_HOME, CLAUDE_CODE_TMPDIR: temporary },
    ...{ PATH: `${bin}:/usr/bin:/bin`, SHELL: "/bin/bash", TERM: "xterm-256color", LANG: "C.UTF-8" },
    ...{ ANTHROPIC_BASE_URL: api.url, ANTHROPIC_API_KEY: DUMMY_KEY },
    ...{ CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1", DISABLE_AUTOUPDATER: "1" },
  })
  writeFile(
    join(CLAUDE_CONFIG_DIR, ".claude.json"),
    JSON.stringify({
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [DUMMY_KEY.slice(-20)], rejected: [] },
      projects: { [project]: { hasTrustDialogAccepted: true } },
    }),
  )
  onTestFinished(async () => {
    // Hooks first, since they start workers.
    for (const script of ["hook.cjs", "worker.cjs"]) await Promise.all(running(script).map(killed))
  })

  const placed = (options) => ({ cwd: project, ...options, env: { ...env, ...options.env } })
  const claude = (args, options = {}) => runProgram(join(bin, "claude"), args, placed(options))
  const claudeOk = async (...args) => succeeded(await claude(args), `claude ${args.join(" ")}`)
  const withMode = (args) => (args.includes("--permission-mode") ? args : ["--permission-mode", "acceptEdits", ...args])

  if (plugin) await claudeOk("plugin", "install", "vibesenpai", "--marketplace", builtPlugin)
  if (!judge) base.ok("judge", "off")

  return {
    ...{ ...base, api, project, claude, claudeOk },
    /** Writes a file in the project, and gives its path. */
    write: (path, content) => writeFile(join(project, path), content),
    /** The built CLI, run in the project: `{ status, stdout, stderr }`. */
    vibesenpai: (args, options = {}) => runProgram(process.execPath, [cli, ...args], placed(options)),
    /** One `claude -p` session. Gives what it printed. */
    ask: async (prompt, { args = [], ...options } = {}) =>
      succeeded(await claude(["-p", ...withMode(args)], { ...options, input: prompt }), `claude -p ${prompt}`),
    /** An interactive session, once its prompt is drawn. Options: `args`, `env`, `columns`, `rows`. */
    open: async ({ args = [], ...options } = {}) => {
      const terminal = openTerminal([join(bin, "claude"), ...withMode(args)], placed(options))
      await terminal.waitFor(/^❯/m)
      const exit = async () => {
        await terminal.send("/exit")
        await terminal.waitForExit()
      }
      return { ...terminal, exit }
    },
    /** Waits until the workers that hooks have started so far have ended. */
    settled: () =>
      eventually(
        () => running("worker.cjs").length === 0,
        () => "the workers to end",
      ),
  }
}
