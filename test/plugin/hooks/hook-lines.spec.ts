import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs"
import { basename, join } from "node:path"
import { describe, expect, it } from "vitest"
import { cli } from "../../../scripts/scratch.mjs"
import { machine } from "../../support/machine.ts"
import { beyondPowerShell5, pwsh, runLine, SHELLS } from "../../support/shells.ts"
import { transcript } from "../../support/transcript.ts"

const { hooks } = JSON.parse(
  readFileSync(join(import.meta.dirname, "../../../src/plugin/manifest/hooks/hooks.json"), "utf8"),
)
const LINES = Object.fromEntries(Object.entries(hooks).map(([event, [group]]) => [event, group.hooks[0].command]))

const installed = (shell, node) => {
  const user = machine()
  const [root, data, bin] = ["Zoë's $x & co", "plugin data", "bin"].map((name) => join(user.home, name))
  cpSync(join(cli, "../plugin"), root, { recursive: true })
  for (const folder of [data, bin]) mkdirSync(folder)
  for (const program of ["/bin/cat", "/bin/mkdir", "/bin/bash"]) symlinkSync(program, join(bin, basename(program)))
  if (node === "working") {
    symlinkSync(process.execPath, join(bin, "node"))
    // With its history read, a hook starts no worker that would outlive the test.
    user.save(transcript().prompt("Round the total.").say("Done."))
    user.ok("scan")
  }
  if (node === "too old") {
    const asOld = join(user.home, "as-old.cjs")
    writeFileSync(asOld, 'Object.defineProperty(process.versions, "node", { value: "18.20.5" })')
    writeFileSync(join(bin, "node"), `#!/bin/sh\nexec "${process.execPath}" -r "${asOld}" "$@"\n`, { mode: 0o755 })
  }
  const fire = (event, input = {}, variables = {}) => {
    const env = { ...user.env, PATH: bin, CLAUDE_PLUGIN_ROOT: root, CLAUDE_PLUGIN_DATA: data, ...variables }
    // For PowerShell, Claude Code puts the variable in place of its placeholder.
    const line = shell.program === pwsh ? LINES[event].replaceAll("{CLAUDE_", "{env:CLAUDE_") : LINES[event]
    const { status, stdout } = runLine(shell, line, { env, cwd: user.home, input: JSON.stringify(input) })
    expect(status).toBe(0)
    return stdout === "" ? undefined : JSON.parse(stdout)
  }
  return { ...user, fire }
}

describe.each(SHELLS)("the hooks' lines in %s", (_, shell) => {
  it("run the plugin, with what Claude Code sent, and print its reply alone", () => {
    const user = installed(shell, "working")
    user.ok("judge", "off")
    expect(user.fire("SessionStart", { source: "startup" }).systemMessage).toContain("no problems")
    const { reason } = user.fire("UserPromptExpansion", { command_name: "vibesenpai:judge", command_args: "zoë" })
    expect(reason).toMatch(/Use \/vibesenpai:judge on|rebuilding/)
    expect(user.fire("Stop")).toBeUndefined()
    expect(user.events("--type", "HookRan").map(({ hook }) => hook)).toEqual(["SessionStart", "Stop"])
  })

  it.each(["missing", "too old"])("with Node %s, tell a person once, and keep a command from the model", (node) => {
    const { fire } = installed(shell, node)
    expect(fire("SessionStart", {}, { CLAUDE_CODE_SESSION_ATTENDED: "0" })).toBeUndefined()
    expect(fire("SessionStart")).toEqual({ systemMessage: expect.stringContaining("Node.js 20.20 or later") })
    for (const event of ["SessionStart", "Stop", "SubagentStart", "PostToolUse"]) expect(fire(event)).toBeUndefined()
    expect(fire("UserPromptExpansion")).toEqual({ decision: "block", reason: expect.stringContaining("Node.js") })
  })
})

it.skipIf(!pwsh)("the hooks' lines hold none of the operators that PowerShell gained after 5.1", () => {
  const { env } = machine()
  expect(beyondPowerShell5("node hook.cjs || true", env)).toEqual(["OrOr"])
  for (const line of new Set(Object.values(LINES))) expect(beyondPowerShell5(line, env), line).toEqual([])
})
