import { mkdirSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { judgedStore } from "../../../support/judge-store.ts"
import { writeFile } from "../../../support/machine.ts"
import { transcript } from "../../../support/transcript.ts"

describe("calls that share an id", () => {
  const use = (command) => ({ type: "tool_use", id: "call_0", name: "Bash", input: { command } })
  const answer = (content, is_error) => [{ type: "tool_result", tool_use_id: "call_0", content, is_error }]
  const [ran, blocked] = [answer("3 passed", false), answer("Claude requested permissions", true)]

  it.each([
    ["in two responses", (session) => session.respond(use("npm test")).prompt(ran).respond(use("git push"))],
    [
      "in one",
      (session) => session.respond(use("npm test"), { id: "a" }).respond(use("git push"), { id: "a" }).prompt(ran),
    ],
  ])("each get their own result %s", async (_, calls) => {
    const store = judgedStore()
    store.save(calls(transcript().prompt("Go")).prompt(blocked))
    const { sent } = await store.judge()
    for (const line of ["] RAN: npm test", "OUTPUT: 3 passed", "TRIED TO RUN: git push"]) expect(sent).toContain(line)
  })
})

describe("an output that was saved to a file", () => {
  const whole = `${"ok\n".repeat(200_000)}2 failed, 9 passed\n`
  const sentWith = async (prepare, toolUseResult = undefined) => {
    const store = judgedStore()
    const elsewhere = writeFile(join(store.root, "out.txt"), "7 failed elsewhere")
    const stub = `<persisted-output>\nOutput too large (600KB). Full output saved to: ${elsewhere}\n\nPreview (first 2KB):\nok\nok\n...\n</persisted-output>`
    store.save(transcript().prompt("Go").call("Bash", { command: "npm test | cat" }).result(stub, { toolUseResult }))
    const folder = join(store.projects, "project", "session-1", "tool-results")
    mkdirSync(folder, { recursive: true })
    prepare(join(folder, "out.txt"), elsewhere)
    return /OUTPUT: .*/.exec((await store.judge()).sent)[0]
  }

  it("is sent with its real end", async () => {
    expect(await sentWith((path) => writeFile(path, whole))).toMatch(/2 failed, 9 passed$/)
  })

  it("is taken from the row where that holds all of it", async () => {
    expect(await sentWith(() => {}, { stdout: whole, persistedOutputSize: whole.length })).toMatch(/9 passed$/)
  })

  it.each([
    ["the path in the row", () => {}],
    ["a link", (path, elsewhere) => symlinkSync(elsewhere, path)],
  ])("is never read from elsewhere by %s", async (_, prepare) => {
    const sent = await sentWith(prepare, { stdout: "ok\n", persistedOutputSize: whole.length })
    expect(sent).toBe("OUTPUT: ok (the end of this output was not kept)")
  })
})

describe("a check in the background", () => {
  const file = "/tmp/tasks/b1.output"
  const ended = (task) =>
    `<task_id>${task}</task_id>\n<status>failed</status>\n<exit_code>1</exit_code>\n<output>\n2 failed\n</output>`

  it.each([
    ["TaskOutput", { task_id: "b1" }, ended("b1"), ["FAILED: (background: npm test) Exit code 1; 2 failed"]],
    ["TaskOutput", { task_id: "b2" }, ended("b2"), []],
    ["Read", { file_path: file }, "     1\t9 passed", ["OUTPUT: (background: npm test) 9 passed"]],
    ["Bash", { command: `tail ${file}` }, "9 passed", ["OUTPUT: (background: npm test) 9 passed"]],
  ])("gives its own verdict, and no other task's, through %s %j", async (tool, input, output, lines) => {
    const store = judgedStore()
    const started = `Command running in background with ID: b1. Output is being written to: ${file}`
    store.save(transcript().prompt("Go").bash("npm test", started).call(tool, input).result(output))
    const { sent } = await store.judge()
    expect(sent.match(/(?:OUTPUT|FAILED): .*/g)).toEqual(["OUTPUT: went on in the background", ...lines])
  })
})
