import { dirname } from "node:path"
import { expect, it } from "vitest"
import { editEntry, stopsEdit } from "../../src/projections/fixes/claude-code/permissions.ts"
import { ruleGlobs } from "../../src/projections/fixes/remedy.ts"
import { ruleLines } from "../../src/projections/fixes/request.ts"
import { settings } from "../support/fixes.ts"
import { writeFile } from "../support/machine.ts"
import {
  FLAG_LATER,
  GUARDED,
  NOT_STOPPED,
  POWERSHELL_ENTRIES,
  POWERSHELL_NOT_STOPPED,
  POWERSHELL_STOPPED,
  SCOPES,
  SPELLED,
  STOPPED,
} from "../support/spellings.ts"
import { toolCall } from "./support/mock-api.ts"
import { workstation } from "./support/workstation.ts"

/** With no one to ask, Claude Code denies a call that would prompt, and lists it. */
const stoppedAmong = async (user, ask, calls, options = {}) => {
  user.write(".claude/settings.local.json", settings({ ask }))
  user.api.script("Try each", ...calls, "Tried.")
  const { result, permission_denials } = JSON.parse(
    await user.ask("Try each.", {
      ...options,
      args: ["--output-format", "json", "--allowedTools", "Bash,PowerShell,Write"],
    }),
  )
  expect(result).toBe("Tried.")
  return permission_denials.map(({ tool_input }) => tool_input.command ?? tool_input.file_path)
}

it("stops the same spellings of a command as the backtest", async () => {
  const user = await workstation({ plugin: false })
  const calls = [...STOPPED, ...NOT_STOPPED].map((command) => toolCall("Bash", { command }))
  expect(await stoppedAmong(user, [], calls)).toEqual([])
  expect(await stoppedAmong(user, ["Bash(git push *)"], calls)).toEqual(STOPPED)
})

it("stops a flag further on as the backtest does", async () => {
  const user = await workstation({ plugin: false })
  const calls = FLAG_LATER.map(([command]) => toolCall("Bash", { command }))
  const stopped = FLAG_LATER.flatMap(([command, isStopped]) => (isStopped ? command : []))
  expect(await stoppedAmong(user, ["Bash(git commit * --no-verify*)"], calls)).toEqual(stopped)
})

it("stops a banned wrapper, a script and a short flag", async () => {
  const user = await workstation({ plugin: false })
  const stopped = ["sudo -n true", "bash scripts/ship.sh prod", "./scripts/ship.sh", "git push origin main -f"]
  const calls = [...stopped, "git push origin --follow-tags"].map((command) => toolCall("Bash", { command }))
  const ask = ["Bash(sudo *)", "Bash(bash scripts/ship.sh *)", "Bash(./scripts/ship.sh *)", "Bash(git push * -f*)"]
  expect(await stoppedAmong(user, ask, calls)).toEqual(stopped)
})

it("stops the same edits as the backtest, whatever characters a path holds", async () => {
  const user = await workstation({ plugin: false })
  const at = (path) => `${user.project}/${path}`
  const entries = GUARDED.map(([path, isFolder]) => editEntry(at(path), isFolder))
  const calls = GUARDED.flatMap(([, , ...files]) =>
    files.map((file) => toolCall("Write", { file_path: at(file), content: "" })),
  )
  expect(await stoppedAmong(user, entries, calls)).toEqual(GUARDED.map(([, , inside]) => at(inside)))
})

it("stops each spelling with the entries that are added for it", async () => {
  const user = await workstation({ plugin: false })
  const commands = SPELLED.map(([command]) => command)
  const calls = [...commands, "git -C . status", "sh -c 'git status'"].map((command) => toolCall("Bash", { command }))
  expect(
    await stoppedAmong(
      user,
      SPELLED.flatMap(([, entries]) => entries),
      calls,
    ),
  ).toEqual(commands)
})

it.runIf(process.env.E2E_PWSH)("stops the same PowerShell commands as the backtest", async () => {
  const user = await workstation({ plugin: false })
  const env = {
    PATH: `${user.env.PATH}:${dirname(process.env.E2E_PWSH)}`,
    CLAUDE_CODE_USE_POWERSHELL_TOOL: "1",
    DOTNET_ROOT: process.env.DOTNET_ROOT ?? "",
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1",
  }
  const calls = [...POWERSHELL_STOPPED, ...POWERSHELL_NOT_STOPPED].map((command) => toolCall("PowerShell", { command }))
  expect(await stoppedAmong(user, ["Bash(git push *)"], calls.slice(0, 1), { env })).toEqual([])
  expect(await stoppedAmong(user, POWERSHELL_ENTRIES, calls, { env, timeout: 240_000 })).toEqual(POWERSHELL_STOPPED)
})

it.each(["", "/web"])("anchors patterns as the backtest does, in a session started in shop%s", async (below) => {
  const user = await workstation({ plugin: false })
  const [cwd, config] = [user.project + below, user.env.CLAUDE_CONFIG_DIR]
  const own = ["Edit(/a/**)", "Edit(./b/**)", "Edit(c)", "Edit(./d)", "Edit(e/f/**)", "Edit(~/shop/g/**)"]
  writeFile(`${config}/settings.json`, settings({ ask: own }))
  user.write("web/README.md", "")
  const files = [config, user.project, `${user.project}/web`]
    .flatMap((folder) => ["a", "b", "c", "d", "e/f", "g"].map((name) => `${folder}/${name}/new.txt`))
    .filter((file) => !file.startsWith(config) || file.includes("/a/"))
  const calls = files.map((file_path) => toolCall("Write", { file_path, content: "" }))
  const anchors = { cwd, source: config, home: user.home }
  const expected = files.filter((file) => own.some((entry) => stopsEdit(entry, file, anchors)))
  expect(expected.length).toBeGreaterThan(5)
  expect(await stoppedAmong(user, [], calls, { cwd })).toEqual(expected)
})

it("loads a scoped rule whatever characters its folder's name holds", async () => {
  const user = await workstation({ plugin: false })
  const rules = SCOPES.map(([named], at) => ({ text: `Rule number ${at}.`, paths: ruleGlobs({ rulePaths: [named] }) }))
  for (const [at, rule] of rules.entries()) user.write(`.claude/rules/${at}.md`, ruleLines(rule).join("\n"))
  const loaded = () => rules.filter(({ text }) => user.api.received().includes(text))
  user.api.script("Read another", toolCall("Read", { file_path: user.write("app/i/page.ts", "x") }), "Read.")
  await user.ask("Read another.")
  expect(loaded()).toEqual([])
  const reads = SCOPES.map(([, , file]) => toolCall("Read", { file_path: user.write(file, "x") }))
  user.api.script("Read each", ...reads, "Read.")
  await user.ask("Read each.")
  expect(loaded()).toEqual(rules)
})
