import { readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { logFilePath } from "../../../src/events/store-paths.ts"
import { readEvents } from "../../../src/index.ts"
import { toolUseOf } from "../../../src/pipeline/claude-code/transcripts/tool-roles.ts"
import { machine, writeFile } from "../../support/machine.ts"

it.each([
  ["NotebookEdit", "edit"],
  ["Read", "read"],
  ["WebSearch", "search"],
  ["TaskGet", "poll"],
  ["TaskOutput", "wait"],
  ["mcp__ci__await_build", "pause"],
  ["mcp__ci__watchers", "external"],
  ["TaskCreate", "bookkeeping"],
  ["Task", "delegate"],
  ["ExitPlanMode", "plan"],
  ["AskUserQuestion", "question"],
  ["constructor", "other"],
])("gives %s the role %s", (tool, role) => expect(toolUseOf(tool)).toEqual({ role }))

it("names a shell's language", () => expect(toolUseOf("PowerShell")).toEqual({ role: "shell", language: "powershell" }))

it("gives the calls in a log of 0.1.0 their roles, on reading and when a scan rewrites it", async () => {
  const user = machine()
  const fixture = join(import.meta.dirname, "..", "..", "fixtures", "logs", "0.1.0", "events.ndjson")
  writeFile(logFilePath(user.store, 1), readFileSync(fixture))
  const uses = async () => {
    const found = new Set()
    for await (const event of readEvents(user.store))
      if (event._tag === "ToolCalled") found.add([event.tool, event.role, event.language].join(" ").trim())
    return [...found]
  }
  const onReading = await uses()
  expect(onReading).toEqual(expect.arrayContaining(["Bash shell bash", "Edit edit"]))
  user.ok("scan")
  expect(user.stored()).toContain('"role":"shell","language":"bash"')
  expect(await uses()).toEqual(onReading)
})
