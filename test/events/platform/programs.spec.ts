import { existsSync } from "node:fs"
import { constants, getPriority } from "node:os"
import { join } from "node:path"
import * as NodeServices from "@effect/platform-node/NodeServices"
import * as Effect from "effect/Effect"
import { expect, it } from "vitest"
import { nodeProcesses } from "../../../src/events/platform/processes.ts"
import { runProgram } from "../../../src/events/platform/programs.ts"
import { eventually } from "../../support/eventually.ts"
import { scratchFolder } from "../../support/machine.ts"

const run = (effect) => Effect.runPromise(Effect.provide(effect, NodeServices.layer))
const node = (script, limit = "1 minute") => runProgram(process.execPath, ["-e", script], limit)

it("gives a program's exit code and all that it printed", async () => {
  const script = 'process.stdout.write("é".repeat(200000)); process.stderr.write("no"); process.exitCode = 3'
  expect(await run(node(script))).toEqual({ exitCode: 3, stdout: "é".repeat(200_000), stderr: "no" })
})

it("says why a program gave no exit code", async () => {
  const missing = runProgram(join(scratchFolder(), "missing"), [], "1 minute")
  expect((await run(Effect.flip(missing))).detail).toContain("ENOENT")
  expect((await run(Effect.flip(node("setInterval(() => {}, 1000)", "50 millis")))).detail).toContain("in time")
})

it.skipIf(getPriority() > constants.priority.PRIORITY_BELOW_NORMAL)(
  "starts a detached one at a low priority",
  async () => {
    const cwd = scratchFolder()
    const script = `setInterval(() => {
    if (os.getPriority() !== ${constants.priority.PRIORITY_BELOW_NORMAL}) return
    fs.writeFileSync("lowered", "")
    process.exit()
  }, 10)
  setTimeout(process.exit, 20000)`
    nodeProcesses.startDetached(["-e", script], { cwd, env: {} })
    expect(await eventually(() => existsSync(join(cwd, "lowered")))).toBe(true)
  },
)
