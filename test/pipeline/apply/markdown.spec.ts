import { expect, it } from "vitest"
import { bulletLines, readMarkdown } from "../../../src/pipeline/claude-code/instructions/markdown.ts"

it.each([
  ["an inline triple backtick", "```npm``` is banned.\n\nUse pnpm.", ["```npm``` is banned.", "Use pnpm."]],
  ["a fence within a longer one", "````\n```\nhidden\n````\nUse pnpm.", ["Use pnpm."]],
  ["a wrapped item", "- Use pnpm,\r\n  never npm.\r\n- Be brief.", ["Use pnpm, never npm.", "Be brief."]],
  ["nested items and quotes", "1. Tools\n   - Use pnpm.\n\n> Be\n> brief.", ["Tools", "Use pnpm.", "Be brief."]],
  ["one rule a line", "Use pnpm\nBe brief", ["Use pnpm Be brief", "Use pnpm", "Be brief"]],
  ["what is no rule", "---\npaths: a\n---\n# Title\n<!-- a\n\nb -->\n\n    code\n\nUse pnpm.", ["Use pnpm."]],
  ["rules in a tag", "<important>\n- Use pnpm.\n- Be brief.\n</important>", ["Use pnpm.", "Be brief."]],
  ["no-break spaces", "-\u00a0Use pnpm.\n-\u00a0Be\u00a0brief.", ["Use pnpm.", "Be brief."]],
  ["a table", "| Do | Not |\n|--|--|\n| pnpm | npm |", ["| Do | Not |", "| pnpm | npm |"]],
  ["a rule above dashes", "Use pnpm.\n---", ["Use pnpm."]],
  ["a very long fence", `~~~~js\n${"code\n\n~~~\n".repeat(5000)}~~~~\nUse pnpm.`, ["Use pnpm."]],
  ["a very long comment", `<!--\n${"note\n\n".repeat(5000)}-->\nUse pnpm.`, ["Use pnpm."]],
])("reads %s", (_, text, passages) => expect(readMarkdown(text).passages).toEqual(passages))

it("keeps every wrapped item of a very long list whole", () => {
  const rules = Array.from({ length: 2000 }, (_, index) => `Rule ${index} goes\n  on here.`)
  expect(readMarkdown(rules.map((rule) => `- ${rule}\n`).join("")).passages).toEqual(
    rules.map((rule) => rule.replace("\n ", "")),
  )
})

it.each(["> ", "- ", "_a @*", "[@", "![@", "[a](@", "@`a``", "<a @", "> a\nb\n", "<!--", "<div>\n", " ", "\n", "@"])(
  "gets through 2 MB of %j",
  (unit) => {
    const text = `Use pnpm.\n\n${unit.repeat(2e6 / unit.length)}\n-->\n- Be brief.`
    expect(readMarkdown(text).passages[0]).toBe("Use pnpm.")
    expect(bulletLines(text).at(-1)).toBe("Be brief.")
  },
)

it("finds our own lines after an open fence and before a user's text, but not in a comment", () => {
  expect(bulletLines("<!--\n- Hidden.\n-->\n- Use pnpm.\nMy note.\n```\n- Be brief.\n")).toEqual([
    "Use pnpm.",
    "Be brief.",
  ])
})
