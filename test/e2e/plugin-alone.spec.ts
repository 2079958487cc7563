// What a user can do with the plugin and nothing else: no command on PATH, and at worst no Node.
import { cpSync, existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { SLASH_NAMES } from "../../src/plugin/hints/slash-names.ts"
import { retryEditsTwice } from "./support/retried-edit.ts"
import { builtPlugin, workstation } from "./support/workstation.ts"

/** The built plugin with its hooks.json changed. */
const installChanged = async (change) => {
  const user = await workstation({ plugin: false })
  const plugin = join(user.home, "plugin")
  cpSync(builtPlugin, plugin, { recursive: true })
  const path = join(plugin, "hooks/hooks.json")
  writeFileSync(path, JSON.stringify(change(JSON.parse(readFileSync(path, "utf8")))))
  await user.claudeOk("plugin", "install", "vibesenpai", "--marketplace", plugin)
  return user
}

/** As a client too old for the pane's module takes it. */
const withoutModule = ({ hooks }) => ({ hooks })

const inPowerShell = async () => {
  const user = await installChanged(({ hooks }) => {
    for (const [group] of Object.values(hooks)) group.hooks[0].shell = "powershell"
    return { hooks }
  })
  writeFileSync(join(user.home, "bin/pwsh"), `#!/bin/sh\nexec "${process.env.E2E_PWSH}" "$@"\n`, { mode: 0o755 })
  for (const [name, value] of Object.entries(process.env)) if (name.startsWith("DOTNET_")) user.env[name] = value
  return user
}

const INSTALLS = [
  ["the module", () => workstation()],
  ["the hook", () => installChanged(withoutModule)],
  ...(process.env.E2E_PWSH ? [["the hook in PowerShell", inPowerShell]] : []),
]

it("does what its own messages suggest, with no model call", async () => {
  const user = await workstation()
  await retryEditsTwice(user)
  const calls = user.api.requests.length
  const suggested = (text, name) => new RegExp(`\`(/vibesenpai:${name} [^\`]+)\``).exec(text)[1]

  const insights = await user.ask("/vibesenpai:insights")
  expect(await user.ask(suggested(insights, "show"))).toContain("Edits are refused")
  const apply = suggested(insights, "fix apply")
  const rules = join(user.project, ".claude/rules/vibesenpai.md")
  expect(await user.ask(apply)).toMatch(/^\+.*send the same command with --yes/ms)
  expect(existsSync(rules)).toBe(false)
  const written = await user.ask(`${apply} --text "Read a file's text first." --yes`)
  expect(readFileSync(rules, "utf8")).toContain("Read a file's text first.")
  expect(await user.ask(`${suggested(written, "fix undo")} --yes`)).toContain("Undone.")
  expect(existsSync(rules)).toBe(false)

  expect(await user.ask("/vibesenpai:doctor")).toMatch(/ok +plugin/)
  expect(await user.ask("/vibesenpai:rules all")).toContain("No CLAUDE.md")
  await user.ask("/vibesenpai:config set judge.dailyTokens 90000")
  expect(await user.ask("/vibesenpai:config")).toMatch(/judge\.dailyTokens +90,?000/)
  expect(await user.ask("/vibesenpai:forget --project . --yes")).toContain("Erased.")
  expect(user.json("insights", "--all").problems).toEqual([])
  expect(user.api.requests).toHaveLength(calls)
})

describe.each(INSTALLS)("through %s", (_, install) => {
  it("greets the user and answers a command", async () => {
    const user = await install()
    const session = await user.open()
    await session.waitFor("the first read of your history")
    await session.send("/vibesenpai:config get preset")
    await session.waitFor(/core|will finish in the background/)
    expect(user.api.requests.filter(({ raw }) => raw.includes("vibesenpai"))).toEqual([])
  })

  it("with no Node, says so once, and lets no command reach the model", async () => {
    const user = await install()
    const bin = join(user.home, "bin")
    rmSync(join(bin, "node"))
    for (const program of ["cat", "mkdir", "sh", "bash", "tmux", "env", "dirname"])
      symlinkSync(`/usr/bin/${program}`, join(bin, program))
    user.env.PATH = bin

    for (const name of SLASH_NAMES) expect(await user.ask(`/vibesenpai:${name}`)).toContain("Node.js 20.20 or later")
    expect(user.api.requests).toEqual([])

    const first = await user.open()
    await first.waitFor("vibesenpai cannot run")
    await first.exit()
    const second = await user.open()
    user.api.script("Say hello", "Hello there.")
    await second.send("Say hello.")
    expect(await second.waitFor("Hello there.")).not.toMatch(/vibesenpai cannot|hook error/)
    expect(user.api.requests.filter(({ raw }) => raw.includes("Node.js 20.20"))).toEqual([])
  })
})
