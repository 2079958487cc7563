// The lines that fixes put in a user's settings, run in each shell that Claude Code may give them to.
import { existsSync, mkdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { cli } from "../../../scripts/scratch.mjs"
import { guardDataPath } from "../../../src/events/store-paths.ts"
import { guardHooks } from "../../../src/projections/fixes/claude-code/guard-hook.ts"
import { stopHookText } from "../../../src/projections/fixes/claude-code/stop-hook.ts"
import { machine, writeFile } from "../../support/machine.ts"
import { repository } from "../../support/repositories.ts"
import { beyondPowerShell5, pwsh, runLine, SHELLS } from "../../support/shells.ts"

const AWKWARD = "vibesenpai Zoë's (a) & test-"
const BAN = { _tag: "NeverRun", commands: ["git push"] }

const stopLines = (check) => {
  const { PostToolUse, Stop } = JSON.parse(stopHookText(check)).hooks
  return [PostToolUse, Stop].map(([{ hooks }]) => hooks[0].command)
}

const guardLine = (guard, home) => guardHooks({ guard, check: BAN }, { home, usesPowerShell: true })[0].hooks[0].command

/** Notes where it ran, and fails while a file named `broken` is there. */
const CHECK_SCRIPT = `const fs = require("fs")
fs.appendFileSync(process.env.RUNS, process.cwd() + "\\n")
if (fs.existsSync("broken")) {
  for (let line = 1; line <= 50; line++) console.log("line " + line)
  console.error('2 "carts" failed ✗')
  process.exitCode = 1
}`

describe.each(SHELLS)("in %s", (_, shell) => {
  const withStopHook = ({ isRepository = true } = {}) => {
    const user = machine(AWKWARD)
    const shop = isRepository ? repository(user.home, "shop") : { path: join(user.home, "shop") }
    const [temporary, runs] = ["tmp", "runs"].map((name) => join(user.home, name))
    mkdirSync(temporary)
    writeFile(join(shop.path, "web/check.cjs"), CHECK_SCRIPT)
    const env = { ...user.env, CLAUDE_PROJECT_DIR: shop.path, TMPDIR: temporary, TEMP: temporary, RUNS: runs }
    const [onEdit, onStop] = stopLines("cd web && node ./check.cjs")
    const fire = (line, sent) => {
      const input = JSON.stringify({ session_id: "one", ...sent })
      const { status, stdout, stderr } = runLine(shell, line, { env, input, cwd: shop.path })
      expect({ status, stderr }).toEqual({ status: 0, stderr: "" })
      expect(stdout).toMatch(/^[ -~\r\n]*$/)
      return stdout === "" ? undefined : JSON.parse(stdout)
    }
    return {
      ...{ user, shop },
      edit: (file_path) => fire(onEdit, { tool_input: { file_path } }),
      stop: (sent = {}) => fire(onStop, sent),
      ranIn: () => (existsSync(runs) ? readFileSync(runs, "utf8").trim().split("\n") : []),
    }
  }

  it("the Stop hook blocks a failing check once, and only after an edit in its own session", () => {
    const { shop, edit, stop, ranIn } = withStopHook()
    const broken = writeFile(join(shop.path, "web/broken"), "")
    expect([stop(), edit(broken), stop({ session_id: "two" }), ranIn()]).toEqual([undefined, undefined, undefined, []])
    const { decision, reason } = stop()
    const lines = reason.split(/\r?\n/)
    expect([decision, lines.length, lines.at(-1)]).toEqual(["block", 41, '2 "carts" failed ✗'])
    edit(broken)
    expect([stop({ stop_hook_active: true }), stop(), ranIn().length]).toEqual([undefined, undefined, 1])
  })

  it("the Stop hook checks each checkout that was edited, once", () => {
    const { user, shop, edit, stop, ranIn } = withStopHook()
    const worktree = join(user.home, "far away")
    shop.git("worktree", "add", "-b", "cart", worktree)
    const script = writeFile(join(worktree, "web/check.cjs"), CHECK_SCRIPT)
    for (const file of [script, script, join(user.home, "notes.md")]) edit(file)
    expect(stop()).toBeUndefined()
    expect(ranIn()).toEqual([join(worktree, "web"), join(shop.path, "web")])
  })

  it("the Stop hook checks a project that is no repository", () => {
    const { shop, edit, stop } = withStopHook({ isRepository: false })
    edit(writeFile(join(shop.path, "web/broken"), ""))
    expect(stop().decision).toBe("block")
  })

  // PowerShell reads all but the first as numbers.
  it.each(["0123456789ab", "001234567890", "0000000001e5", "12345e678901", "00000000012d", "0b0000000101"])(
    "guard %s stops a call",
    (guard) => {
      const user = machine(AWKWARD)
      for (const name of ["guard.cjs", "guard-check.cjs"])
        writeFile(join(user.store, name), readFileSync(join(cli, "../plugin/scripts", name)))
      const guarded = { guard, project: user.home, file: "CLAUDE.md", line: 1, text: "Café ✗", check: BAN, scripts: [] }
      writeFile(guardDataPath(user.store, guard), JSON.stringify(guarded))
      const input = JSON.stringify({ tool_name: "PowerShell", tool_input: { command: "git push" }, cwd: user.home })
      const { status, stdout } = runLine(shell, guardLine(guard, user.store), { env: user.env, input })
      expect([status, JSON.parse(stdout).hookSpecificOutput]).toMatchObject([
        0,
        { permissionDecision: "ask", permissionDecisionReason: expect.stringContaining("Café ✗") },
      ])
    },
  )

  it("a guard whose script is gone stops nothing", () => {
    const { store, env } = machine()
    expect(runLine(shell, guardLine("0123456789ab", store), { env, input: "{}" })).toMatchObject({
      status: 0,
      stdout: "",
    })
  })
})

it("the Stop hook's scripts hold nothing that a shell acts on between double quotes", () => {
  for (const line of stopLines("cd web && ./gradlew test")) expect(line).toMatch(/^node -e "[^"$`\\!%]+"$/)
})

it.skipIf(!pwsh)("no line needs a PowerShell newer than 5.1", () => {
  const { env } = machine()
  expect(beyondPowerShell5("a || b && c; $d ?? 1; e &", env)).toEqual([
    "OrOr",
    "AndAnd",
    "QuestionQuestion",
    "Background",
  ])
  const homes = ["C:\\Users\\Ada Lovelace\\AppData\\Local\\vibesenpai", "\\\\files\\Users\\ada\\vibesenpai"]
  for (const line of [...stopLines("cd web && npm test"), ...homes.map((home) => guardLine("0123456789ab", home))])
    expect(beyondPowerShell5(line, env), line).toEqual([])
})
