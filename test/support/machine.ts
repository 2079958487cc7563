import { spawnSync } from "node:child_process"
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { onTestFinished } from "vitest"
import { cli, scratchEnvironment } from "../../scripts/scratch.mjs"

export const scratchFolder = (prefix = "vibesenpai-test-") => {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), prefix)))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }))
  return folder
}

export const writeFile = (path, content) => {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, content)
  return path
}

/** A user's machine with nothing on it, removed when the test ends. It runs the built CLI. */
export const machine = (prefix?: string) => {
  const home = scratchFolder(prefix)
  const env = scratchEnvironment(home)
  const store = env.VIBESENPAI_HOME
  const projects = join(env.CLAUDE_CONFIG_DIR, "projects")
  const runWith = (options, ...args) =>
    spawnSync(process.execPath, [cli, ...args], {
      cwd: home,
      encoding: "utf8",
      maxBuffer: 1 << 28,
      ...options,
      env: { ...env, ...options.env },
    })
  const run = (...args) => runWith({}, ...args)
  const ok = (...args) => {
    const { status, stdout, stderr } = run(...args)
    if (status !== 0) throw new Error(`vibesenpai ${args.join(" ")} exited with ${status}: ${stderr}`)
    return stdout
  }
  return {
    ...{ home, env, store, projects, run, runWith, ok },
    json: (...args) => JSON.parse(ok(...args, "--json")),
    /** What the plugin's hook answers to `/vibesenpai:NAME ARGS`. */
    slash: (name, args = "", { cwd = home, ...options } = {}) => {
      const input = JSON.stringify({ command_name: `vibesenpai:${name}`, command_args: args, cwd })
      // A busy machine must not turn an answer into word that the work goes on.
      return JSON.parse(runWith({ input, ...options }, "slash", "unhurried").stdout)
    },
    events: (...args) =>
      ok("log", ...args)
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
    /** Saves a transcript where Claude Code would. */
    save: (transcript, name = `${transcript.session}.jsonl`) =>
      writeFile(join(projects, "project", name), String(transcript)),
    /** The text of every file in the store. */
    stored: () =>
      readdirSync(store, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"))
        .join("\n"),
  }
}
