import { existsSync, readdirSync, rmSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/testing/TestClock"
import { inTime, WORKING_TIME_MS } from "../../../src/plugin/slash/in-time.ts"
import { eventually } from "../../support/eventually.ts"
import { machine, writeFile } from "../../support/machine.ts"
import { transcript } from "../../support/transcript.ts"

it.effect.each([
  ["3 seconds", "the answer"],
  ["17 seconds", "rebuilding its views"],
])("within the hook's five seconds, work of %s gives: %s", ([duration, expected]) =>
  Effect.gen(function* () {
    const command = { name: "insights", args: "", cwd: "/", deadline: WORKING_TIME_MS }
    const waiting = yield* Effect.forkChild(inTime(command, Effect.delay(Effect.succeed("the answer"), duration)))
    yield* TestClock.adjust("4500 millis")
    expect(yield* Fiber.join(waiting)).toContain(expected)
  }),
)

it.effect.each([
  ["forget", "--before 0m", "changed nothing"],
  ["fix", "apply 1a", "changed nothing"],
  ["doctor", "", "changed nothing"],
  ["forget", "--before 0m --yes", "will finish"],
  ["scan", "", "will finish"],
])("a slow `%s %s` says: %s", ([name, args, expected]) =>
  Effect.gen(function* () {
    const waiting = yield* Effect.forkChild(inTime({ name, args, cwd: "/", deadline: WORKING_TIME_MS }, Effect.never))
    yield* TestClock.adjust("4500 millis")
    expect(yield* Fiber.join(waiting)).toContain(expected)
  }),
)

describe("a slash command whose time has run out", () => {
  /** The hook believes that it started long ago, and its child waits until `release`, which resolves when it ends. */
  const late = (user, name, args) => {
    const [go, done] = ["go", "done"].map((file) => join(user.home, file))
    const preload = writeFile(
      join(user.home, "late.cjs"),
      `const fs = require("node:fs")
      process.uptime = () => 60
      if (process.argv[3]?.startsWith("{")) {
        while (!fs.existsSync(${JSON.stringify(go)}) && fs.existsSync(__filename))
          Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50)
        process.on("exit", () => fs.writeFileSync(${JSON.stringify(done)}, ""))
      }`,
    )
    const env = { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` }
    const reply = user.slash(name, args, { env, timeout: 60_000 })
    const release = () => writeFile(go, "") && eventually(() => existsSync(done))
    return { ...reply, release }
  }

  it("says so, and the views are rebuilt after the hook has ended", async () => {
    const user = machine()
    const snapshots = join(user.store, "snapshots")
    user.save(transcript().prompt("Round the total to cents.").refusedEdit("a.ts").edit("a.ts"))
    user.ok("scan")
    rmSync(snapshots, { recursive: true })
    const { decision, reason, release } = late(user, "insights", "all")
    expect([decision, reason, existsSync(snapshots)]).toEqual(["block", expect.stringContaining("rebuilding"), false])
    await release()
    expect(readdirSync(snapshots)).toContainEqual(expect.stringMatching(/^catalog/))
    expect(user.slash("insights").reason).toContain("in 1 session")
  })

  it("finishes a change that the user has agreed to", async () => {
    const user = machine()
    const { reason, release } = late(user, "config", "set preset all")
    expect(reason).toContain("will finish in the background")
    await release()
    expect(user.json("config", "get", "preset")).toBe("all")
  })

  it.each([
    ["off", "on", "being turned off"],
    ["on", "off", "Try again"],
  ])("leaves the judge off after `%s`, as nobody saw the notice of `on`", async (typed, before, told) => {
    const user = machine()
    user.ok("judge", before)
    const { reason, release } = late(user, "judge", typed)
    expect(reason).toContain(told)
    await release()
    expect(user.json("judge", "status").enabled).toBe(false)
  })
})
