import * as Result from "effect/Result"
import fc from "fast-check"
import { describe, expect, it } from "vitest"
import { withoutRule, withRule } from "../../../src/pipeline/claude-code/edits/rules.ts"
import { withEntries, withoutEntries } from "../../../src/pipeline/claude-code/edits/settings.ts"

const ENTRY = "Bash(git push *)"
const added = (before, entries = [ENTRY]) => Result.getOrThrow(withEntries("settings.json", before, entries))
const removed = ({ text, made }, entries = [ENTRY]) =>
  Result.getOrThrow(withoutEntries("settings.json", text, entries, made)).text

describe("adding to permissions.ask", () => {
  it.each([
    [undefined, `{\n  "permissions": {\n    "ask": [\n      "${ENTRY}"\n    ]\n  }\n}\n`],
    ['{"a":1.0,"b":"\\u00e9"}', `{"a":1.0,"b":"\\u00e9","permissions":{"ask":["${ENTRY}"]}}`],
    ['{ "permissions": { "ask": ["A", "B"] } }', `{ "permissions": { "ask": ["A", "B", "${ENTRY}"] } }`],
    [
      '{\r\n\t"permissions": {\r\n\t\t"allow": ["A"]\r\n\t}\r\n}',
      `{\r\n\t"permissions": {\r\n\t\t"allow": ["A"],\r\n\t\t"ask": [\r\n\t\t\t"${ENTRY}"\r\n\t\t]\r\n\t}\r\n}`,
    ],
    [
      '{\n    "permissions": {\n        "ask": []\n    }\n}\n',
      `{\n    "permissions": {\n        "ask": [\n            "${ENTRY}"\n        ]\n    }\n}\n`,
    ],
    [
      '{"permissions":{"ask":["A"]},"permissions":{"ask":["B"]}}',
      `{"permissions":{"ask":["A"]},"permissions":{"ask":["B","${ENTRY}"]}}`,
    ],
  ])("follows the layout of %j", (before, after) => {
    expect(added(before).text).toBe(after)
    expect(removed(added(before))).toBe(before)
  })

  it.each(["", " \r\n", "{}", "{ }", "{\n}\n", '{"permissions":{ }}'])("gives %j back as it was", (before) => {
    expect(JSON.parse(added(before).text).permissions.ask).toEqual([ENTRY])
    expect(removed(added(before))).toBe(before)
  })

  it("changes nothing else in any settings, and is undone byte for byte", () => {
    const list = fc.array(fc.string(), { maxLength: 3 })
    const settings = fc.record(
      {
        env: fc.jsonValue({ maxDepth: 2 }),
        permissions: fc.record({ ask: list, deny: list }, { requiredKeys: [] }),
        model: fc.string(),
      },
      { requiredKeys: [] },
    )
    const entries = fc.uniqueArray(
      fc.string({ unit: "binary" }).map((text) => `Edit(${text})`),
      { minLength: 1, maxLength: 2 },
    )
    fc.assert(
      fc.property(
        settings,
        entries,
        fc.constantFrom(0, 2, 4, "\t"),
        fc.constantFrom("\n", "\r\n"),
        (value, entries, indent, eol) => {
          const before = JSON.stringify(value, null, indent).replaceAll("\n", eol)
          const { permissions, ...rest } = JSON.parse(before)
          const edit = added(before, entries)
          expect(JSON.parse(edit.text)).toEqual({
            ...rest,
            permissions: { ...permissions, ask: [...(permissions?.ask ?? []), ...entries] },
          })
          expect(removed(edit, entries)).toBe(before)
        },
      ),
    )
  })

  it.each(
    [
      ['{\r\n  "model": "a"\r\n  "b": 1\r\n}', "line 3, column 3: comma expected"],
      ['{\n  // mine\n  "a": 1\n}', "line 2, column 3: a comment"],
      ['{"a": [1,]}', "line 1, column 10"],
      ['{"a": "cut', "line 1, column 7"],
      ["[]", "one object"],
      ['{"permissions": null}', '"permissions" must be an object'],
      ['{"permissions": {\n"ask": "Bash"}}', 'line 2, column 8: "ask" must be a list'],
      ["[".repeat(200_000), "line 1, column 1"],
    ].map(([text, where]) => [where, text]),
  )("refuses a broken file and says where: %s", (where, text) => {
    expect(withEntries("settings.json", text, [ENTRY]).failure.message).toContain(where)
  })

  it("leaves what was added since when it is undone, and refuses if its entry was edited", () => {
    const { text, made } = added(undefined)
    const grown = text.replace(`"${ENTRY}"`, `"${ENTRY}", "Bash(rm *)"`)
    expect(JSON.parse(removed({ text: grown, made }))).toEqual({ permissions: { ask: ["Bash(rm *)"] } })
    expect(withoutEntries("settings.json", text.replace("push", "push -f"), [ENTRY], made).failure.message).toContain(
      "no longer holds",
    )
  })
})

describe("adding a rule", () => {
  const rule = { text: "Use pnpm ($& and $1).", paths: [] }

  it.each([
    [undefined, "- Use pnpm ($& and $1).\n"],
    ["", "- Use pnpm ($& and $1).\n"],
    ["# Mine\r\n- A", "# Mine\r\n- A\r\n- Use pnpm ($& and $1).\r\n"],
  ])("to %j is undone byte for byte", (before, after) => {
    const { text, made } = Result.getOrThrow(withRule("rules.md", before, rule))
    expect(text).toBe(after)
    expect(Result.getOrThrow(withoutRule("rules.md", text, rule, made)).text).toBe(before)
  })

  it("takes out only its own line, and refuses if that was edited", () => {
    expect(Result.getOrThrow(withoutRule("rules.md", `- A\n- ${rule.text}\n- B\n`, rule, ["file"])).text).toBe(
      "- A\n- B\n",
    )
    expect(Result.isFailure(withoutRule("rules.md", `- ${rule.text} Mostly.\n`, rule, []))).toBe(true)
  })

  it("neither overwrites nor removes a scoped rule's file that holds anything else", () => {
    const scoped = { ...rule, paths: ["docs/**"] }
    const { text } = Result.getOrThrow(withRule("rules.md", undefined, scoped))
    expect(Result.getOrThrow(withoutRule("rules.md", text.replaceAll("\n", "\r\n"), scoped, [])).text).toBeUndefined()
    expect(Result.isFailure(withoutRule("rules.md", `${text}- Mine\n`, scoped, []))).toBe(true)
    expect(Result.isFailure(withRule("rules.md", "- Mine\n", scoped))).toBe(true)
  })
})
