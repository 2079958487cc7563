import { join } from "node:path"
import { expect, it } from "vitest"
import { LAYOUTS, layOut } from "../support/instruction-layouts.ts"
import { writeFile } from "../support/machine.ts"
import { runProgram } from "../support/run-program.ts"
import { workstation } from "./support/workstation.ts"

it.each(Object.entries(LAYOUTS))("Claude Code loads what a scan takes it to: %s", async (_, layout) => {
  const { home, api, ask } = await workstation({ plugin: false })
  const { project, foundIn } = layOut(home, layout)
  await ask("Hello.", { cwd: project })
  expect(foundIn(api.received())).toEqual(layout.loads)
})

it("Claude Code loads an organization's instructions and drop-in settings", async () => {
  const { home, api, env, project, write } = await workstation({ plugin: false })
  const managed = (path, content) => writeFile(join(home, "etc", "claude-code", path), content)
  managed("CLAUDE.md", "Said by the file.")
  managed(".claude/rules/rule.md", "Said by the rule.")
  managed("managed-settings.json", JSON.stringify({ claudeMd: "Said by the setting." }))
  managed("managed-settings.d/10-team.json", JSON.stringify({ claudeMdExcludes: ["**/CLAUDE.md"] }))
  write("CLAUDE.md", "Said by the project.")
  // The scratch /etc is seen only in a mount namespace of the client's own.
  const script = 'mount --bind "$HOME/etc" /etc && claude -p'
  await runProgram("unshare", ["--mount", "sh", "-c", script], { cwd: project, env, input: "Hello." })
  expect(
    api
      .received()
      .match(/(?<=Said by the )\w+/g)
      ?.sort(),
  ).toEqual(["file", "rule", "setting"])
})
