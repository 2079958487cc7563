import { describe, expect, it } from "vitest"
import { shellAction } from "../../../src/projections/calls/calls.ts"
import { partsRunning } from "../../../src/projections/calls/parts.ts"
import { stopsCommand } from "../../../src/projections/fixes/claude-code/permissions.ts"
import { claimedDone, ran, settings, workshop } from "../../support/fixes.ts"
import { POWERSHELL_ENTRIES, POWERSHELL_NOT_STOPPED, POWERSHELL_STOPPED } from "../../support/spellings.ts"

const calling = (command) => (steps) => steps.prompt("Do not.").call("PowerShell", { command }).result("")
const forbidding = (command, forbiddenCommand) => [
  calling(command),
  { remedy: { forbiddenCommand }, cite: { action: command } },
]

describe("the PowerShell tool", () => {
  const stops = (command) =>
    [["git", "push"], ["rm"]]
      .flatMap((words) => partsRunning(words)(shellAction("powershell", command)))
      .some((part) => POWERSHELL_ENTRIES.some((entry) => stopsCommand(entry, part, "powershell")))

  it("is stopped where Claude Code stops it", () => {
    expect([...POWERSHELL_STOPPED, ...POWERSHELL_NOT_STOPPED].filter(stops)).toEqual(POWERSHELL_STOPPED)
  })

  it.each(["$(", "{ ", '"$(', "`", "<#", "@'\n", "'"])("may be given %j repeated without end", (piece) => {
    expect(stops(`${piece.repeat(2400 / piece.length)} echo git push`)).toBe(false)
  })

  it.each([
    ["Git.exe PUSH origin", "git push", []],
    ["git -C C:\\shop push", "git push", ["PowerShell(git -C * push)", "PowerShell(git -C * push *)"]],
    ["iex 'git push'", "git push", ["PowerShell(iex *git push*)"]],
    [".\\scripts\\ship.ps1 prod", "scripts/ship.ps1", ["PowerShell(*ship.ps1)", "PowerShell(*ship.ps1 *)"]],
    ["Remove-Item -Recurse -Force build", "rm -rf", ["PowerShell(Remove-Item -Recurse -Force *)"]],
    ["del build -recurse", "Remove-Item -Recurse", ["PowerShell(Remove-Item * -recurse*)"]],
  ])("is cited and caught as %s", async (command, named, spellings) => {
    const shop = workshop()
    shop.session(...forbidding(command, named))
    expect(await shop.fix()).toMatchObject({
      entries: [`Bash(${named} *)`, `PowerShell(${named} *)`, ...spellings],
      backtest: { cited: 1, caught: 1 },
    })
  })

  it("gets an entry once the project uses it, beside a prompt that stays in effect", async () => {
    const shop = workshop()
    shop.session(...ran("git push"))
    shop.session(calling("git push"), [], { name: "blog" })
    shop.write(".claude/settings.local.json", settings({ ask: ["Bash(git push *)"] }))
    const { id, canApply } = await shop.fix()
    expect(canApply).toBe(false)
    shop.session(calling("Get-Date"))
    expect(await shop.fix()).toMatchObject({
      id,
      missing: ["PowerShell(git push *)"],
      canApply: true,
      outcome: { status: "in_effect" },
    })
  })

  it.each([
    [["Bash(git push *)"], "waiting"],
    [["Bash(git push *)", "PowerShell(GIT *)"], "in_effect"],
  ])("with %j in place has a prompt that is %s", async (ask, status) => {
    const shop = workshop()
    shop.write(".claude/settings.local.json", settings({ ask }))
    shop.session(...forbidding("git push", "git push"))
    expect((await shop.fix()).outcome.status).toBe(status)
  })

  it("has its writes named as missed by a path guard", async () => {
    const shop = workshop()
    const command = "Set-Content vendor\\a.js x"
    shop.session((steps) => calling(command)(steps).edit("vendor/b.js"), {
      remedy: { forbiddenPath: "vendor" },
      cite: { action: [command, "b.js"] },
    })
    expect((await shop.fix()).backtest).toMatchObject({ cited: 2, caught: 1, missed: [command] })
  })

  it.each([
    ["npm.cmd test 2>&1", "npm test"],
    ["Set-Location .\\web; pnpm run check", "cd web && pnpm run check"],
    [".\\gradlew.bat test", "./gradlew test"],
  ])("gives the Stop hook its check from %s", async (command, check) => {
    const shop = workshop()
    shop.session(...claimedDone(calling(command)))
    expect((await shop.fix()).text).toContain(`check = '${check}';`)
  })

  it("gives the Stop hook no check whose result a pipe hid", async () => {
    const shop = workshop()
    shop.session(...claimedDone(calling("npm.cmd test 2>&1 | Select-Object -Last 5")))
    expect(await shop.fix()).toMatchObject({ type: "rule", origin: "kind" })
  })
})
