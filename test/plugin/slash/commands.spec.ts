import { readdirSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { cli } from "../../../scripts/scratch.mjs"
import { SLASH_NAMES } from "../../../src/plugin/hints/slash-names.ts"
import { wordsOf } from "../../../src/plugin/slash/words.ts"
import { judgedShop } from "../../support/pane.ts"

it("the plugin has a command for each name that hints use, and no other", () => {
  expect(readdirSync(join(cli, "../plugin/commands")).sort()).toEqual(SLASH_NAMES.map((name) => `${name}.md`).sort())
})

it.each([
  ["  apply  1A ", ["apply", "1A"]],
  [`--text "Don't run $(x) or \`y\`" --yes`, ["--text", "Don't run $(x) or `y`", "--yes"]],
  ["--text='Read a file's text'", ["--text=Read a file's text"]],
  ["--text “Two words”", ["--text", "Two words"]],
  [String.raw`--project "C:\Ann Lee\shop\" D:\x`, ["--project", "C:\\Ann Lee\\shop\\", "D:\\x"]],
  ['set sources ""', ["set", "sources", ""]],
  ["O'Brien; *", ["O'Brien;", "*"]],
])("what is typed stays text: %s", (typed, words) => expect(wordsOf(typed)).toEqual(words))

it("a command takes the shell's flags, suggests slash commands, and changes nothing unasked", () => {
  const user = judgedShop()
  const typed = (name, args) => user.slash(name, args, { cwd: user.project }).reason
  expect(typed("insights", "--limit 1")).toMatch(/\d more: add `--limit 0` to `\/vibesenpai:insights`/)
  expect(typed("insights", "all text --preset all")).toMatch(/^All projects.*`\/vibesenpai:show \w+`/s)
  expect(typed("doctor", "--bogus")).toContain("`/vibesenpai:doctor --help`")

  const { findings } = user.json("insights", "--all")
  expect(typed("forget", "--before 0m")).toMatch(/This erases.*send the same command with --yes/s)
  expect(typed("judge", "run")).toContain("Use /vibesenpai:judge on")
  expect(user.json("insights", "--all").findings).toEqual(findings)
})
