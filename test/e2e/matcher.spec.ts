import { expect, it } from "vitest"
import { editEntry } from "../../src/projections/fixes/permissions.ts"
import { settings } from "../support/fixes.ts"
import { FLAG_LATER, GUARDED, NOT_STOPPED, STOPPED } from "../support/spellings.ts"
import { toolCall } from "./support/mock-api.ts"
import { workstation } from "./support/workstation.ts"

/** With no one to ask, Claude Code denies a call that would prompt, and lists it. */
const stoppedAmong = async (user, ask, calls) => {
  user.write(".claude/settings.local.json", settings({ ask }))
  user.api.script("Try each", ...calls, "Tried.")
  const { result, permission_denials } = JSON.parse(
    await user.ask("Try each.", { args: ["--output-format", "json", "--allowedTools", "Bash,Write"] }),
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
