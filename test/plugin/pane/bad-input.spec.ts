import { describe, expect, it } from "vitest"
import { line } from "../../../src/plugin/pane/view/blocks.ts"
import { widthOf } from "../../../src/plugin/terminal/layout.ts"
import { judgeWith } from "../../support/judge.ts"
import { cardsOf, paneMachine, textOf } from "../../support/pane.ts"
import { MARKUP, plantMarkup } from "../../support/reports.ts"
import { transcript } from "../../support/transcript.ts"

const ACTIVE = /[^\P{Cc}\n]|[\p{Bidi_Control}\u2028\u2029]/u

/** Every string that the module draws, drafts or copies. */
const stringsIn = (value) =>
  typeof value === "string"
    ? [value]
    : Object.entries(value ?? {}).flatMap(([name, inner]) =>
        ["id", "lastLooks"].includes(name) ? [] : stringsIn(inner),
      )

describe("planted text", () => {
  it("reaches no screen or request of the pane with a control left in it, and keeps its markup as text", () => {
    const user = paneMachine()
    plantMarkup(user)
    const list = user.drawIn(user.home)
    const [problems, fixes] = [cardsOf(list.view.screens.problems), cardsOf(list.view.screens.fixes)]
    const opened = [...problems, ...fixes].flatMap(({ go }) => {
      const drawing = user.drawIn(user.home, go)
      return [drawing, ...cardsOf(drawing.view.opened).map((finding) => user.drawIn(user.home, finding.go))]
    })
    const applied = user.drawIn(user.home, { picked: fixes.flatMap(({ pick }) => pick ?? []) }, { _tag: "ApplyPicked" })

    expect(applied.draft.request).toContain("git push")
    expect(opened.map(({ view }) => textOf(view.opened)).join("\n")).toContain(`${MARKUP} $& 合計 👩‍💻`)
    expect(stringsIn([list, opened, applied]).filter((text) => ACTIVE.test(text))).toEqual([])
  })

  it("reaches no output of the CLI with a control left in it", () => {
    const user = paneMachine()
    plantMarkup(user)
    const { findings, fixes } = user.json("insights", "--all")
    const commands = [
      ...[[], ["insights", "--all"], ["insights", "--all", "--json"], ["fixes", "--all"], ["judge", "status"], ["log"]],
      ...[["judge", "preview"], ["doctor"], ["insights", "--project", "nowhere"], ["forget", "--before", "1d"]],
      ...findings.flatMap(({ id }) => ["show", "explain"].map((command) => [command, id])),
      ...fixes.map(({ id }) => ["fix", "apply", id]),
    ]
    const outputs = [
      ...commands.map((args) => ({ args, ...user.run(...args) })),
      {
        args: ["slash"],
        ...user.runWith({ input: '{"command_name":"insights","command_args":"all"}' }, "slash", "unhurried"),
      },
    ]
    outputs.push({ args: ["the slash command's text"], stdout: JSON.parse(outputs.at(-1).stdout).reason, stderr: "" })
    expect(outputs.at(-1).stdout).toContain("</script>")
    expect(outputs.filter(({ stdout, stderr }) => ACTIVE.test(stdout + stderr)).map(({ args }) => args)).toEqual([])
  })
})

describe("wide characters and emoji", () => {
  it("keep within the CLI's columns, and under their label", () => {
    const user = paneMachine()
    const words = "日本語の文👩‍💻🇯🇵❤️ｗｉｄｅ한글".repeat(8)
    user.save(
      transcript("wide", user.on(1))
        .prompt("Add a table.")
        .edit(`${"表".repeat(50)}.ts`)
        .say("Added.")
        .prompt(words),
    )
    judgeWith(user, [
      { kind: "misread_intent", quotes: { expectation: "Add a table", action: "Added.", pushback: words } },
    ])
    const rows = user.ok("show", user.json("insights").findings[0].id).split("\n")
    expect(rows.filter((row) => widthOf(row) > 80)).toEqual([])
    const said = rows.slice(
      rows.findIndex((row) => row.includes("You said")),
      rows.findIndex((row) => row.includes("Project")),
    )
    expect(said.map((row) => row.slice(12)).join("")).toBe(`${words}”`)
    expect(widthOf("👩‍💻🇯🇵❤️ｗ한")).toBe(10)
  })

  it("are never halved where the pane cuts a long text", () => {
    const { text } = line(`a${"😀".repeat(500)}`, "plain", { maxLines: 1 })
    expect(text).toBe(`a${"😀".repeat(79)}…`)
  })
})
