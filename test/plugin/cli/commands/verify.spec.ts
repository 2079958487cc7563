import { readFileSync, rmSync, writeFileSync } from "node:fs"
import { expect, it } from "vitest"
import { logFilePath } from "../../../../src/events/store-paths.ts"
import { machine } from "../../../support/machine.ts"
import { transcript } from "../../../support/transcript.ts"

it("log finds a line, verify names it once damaged, and replay rebuilds the rest without transcripts", () => {
  const user = machine()
  for (const id of ["one", "two"])
    user.save(transcript(id).prompt(`Task ${id}`).refusedEdit("a.ts").edit("a.ts").padded())
  user.ok("scan")
  rmSync(user.projects, { recursive: true })
  expect(user.ok("verify")).toContain("No damage.")

  const prompts = user.events("--session", "one", "--type", "DeveloperSpoke")
  expect(prompts).toMatchObject([{ textSummary: "Task one", log: { stream: "history" } }])
  const path = logFilePath(user.store, 1)
  const lines = readFileSync(path, "utf8").split("\n")
  const { line } = prompts[0].log
  writeFileSync(path, lines.with(line - 1, lines[line - 1].replace("Task one", "Task 0ne")).join("\n"))

  const { status, stdout, stderr } = user.run("verify")
  expect(status).toBe(1)
  expect(stdout.match(/^Lines? \d+/gm)).toEqual([`Line ${line}`])
  expect(stderr).toContain("1 problem")
  expect(user.json("replay")).toMatchObject({ sessions: 1, turns: 5 })
})
