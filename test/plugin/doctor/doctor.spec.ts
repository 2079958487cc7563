import { appendFileSync, chmodSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { hookedMachine, MINUTE, retriedEdit } from "../../support/hooks.ts"
import { commitBytes } from "../../support/logs.ts"
import { writeFile } from "../../support/machine.ts"

// With the real Claude Code, doctor is tested in test/e2e.

const program = (user, name, script) => chmodSync(writeFile(join(user.home, name), `#!/bin/sh\n${script}\n`), 0o755)
const logOf = (user) => join(user.store, "events-000001.ndjson")

it("on a bare machine names what is missing, fails, and creates nothing", () => {
  const user = hookedMachine({ judge: true })
  const { status, stdout, stderr } = user.run("doctor")
  expect([status, stderr]).toEqual([1, expect.stringContaining("2 problems")])
  expect(stdout).toMatch(/^problem +node +There is no `node` on PATH.*\n +→ Put Node 20/m)
  expect(stdout).toMatch(/^problem +claude +There is no `claude` on PATH.*\n +→ Install Claude Code/m)
  expect(stdout).toMatch(/^warning +sources +No transcripts in ~.\.claude.projects/m)
  expect(readdirSync(user.home)).toEqual([])
})

it("gives advice, in JSON too, for everything that is not ok and nothing else", () => {
  const { ok, checks } = JSON.parse(hookedMachine().run("doctor", "--json").stdout)
  expect([ok, new Set(checks.map(({ name }) => name))]).toEqual([
    false,
    new Set(["node", "claude", "plugin", "store", "snapshots", "log", "sources", "hooks", "jobs"]),
  ])
  for (const { status, advice } of checks) expect(advice === null).toBe(status === "ok")
})

it.each(["install", "uninstall"])("%s without `claude` says so and changes nothing", (command) => {
  const user = hookedMachine({ judge: true })
  expect(user.run(command)).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining("no `claude` on PATH"),
  })
  expect([existsSync(user.store), existsSync(user.env.CLAUDE_CONFIG_DIR)]).toEqual([false, false])
})

describe.skipIf(process.platform === "win32")("programs and permissions", () => {
  it.each([
    ["v20.9.0", "too old"],
    ["v20.20.0", ""],
    ["v100.0.0", ""],
  ])("compares Node %s by number", (version, complaint) => {
    const user = hookedMachine()
    program(user, "node", `echo ${version}`)
    expect(user.complaints("node").match(/too old|$/)[0]).toBe(complaint)
  })

  it("names a Claude Code that is old, that answers oddly, or that fails", () => {
    const user = hookedMachine()
    program(user, "claude", "echo '2.1.99 (Claude Code)'")
    expect(user.complaints("claude")).toMatch(/^warning: Claude Code 2\.1\.99 cannot draw the pane.*claude update/)
    expect(user.complaints("plugin")).toMatch(/^problem: .*not the expected JSON/)
    program(user, "claude", "echo 'bad binary' >&2; exit 3")
    expect(user.complaints("claude")).toMatch(/^problem: `claude --version` failed: bad binary/)
  })

  it("names a store that others can look into", () => {
    const user = hookedMachine()
    expect(user.complaints("store")).toBe("")
    chmodSync(user.store, 0o755)
    expect(user.complaints("store")).toContain("chmod 700")
  })

  it("names a source that is gone and a transcript that cannot be read", () => {
    const user = hookedMachine()
    user.save(retriedEdit("fine"))
    expect(user.complaints("sources")).toBe("")
    user.ok("config", "set", "sources", join(user.home, "unplugged"))
    symlinkSync(join(user.home, "nowhere"), join(user.projects, "linked"))
    expect(user.complaints("sources")).toMatch(/nothing at ~\/unplugged.*\n.*Cannot read ~\/.*linked \(ENOENT/)
  })
})

it("names the damaged line of a log", () => {
  const user = hookedMachine()
  user.ok("scan")
  expect(user.complaints("log")).toBe("")
  writeFileSync(logOf(user), readFileSync(logOf(user), "utf8").replace("judge.enabled", "judge.enables"))
  expect(user.complaints("log")).toMatch(/damaged in 1 place, first at line 2\b.*vibesenpai verify/)
})

it.each([
  ["a worker that never began", { _tag: "PassLaunched" }, /^problem: .*launched 20 minutes ago.*vibesenpai install/],
  ["a pass past its deadline", { _tag: "PassClaimed", pid: process.pid, deadline: 1 }, /^warning: .*past its deadline/],
])("names %s", (_, event, complaint) => {
  const user = hookedMachine()
  const events = [{ ...event, job: "history", pass: "p" }]
  appendFileSync(
    logOf(user),
    commitBytes({ id: "c", stream: "history", version: 1, at: Date.now() - 20 * MINUTE, events }),
  )
  expect(user.complaints("jobs")).toMatch(complaint)
})

it("finds no fault in a judge that waits for a plan's limit to reset", () => {
  const user = hookedMachine()
  user.ok("config", "set", "judge.enabled", "true")
  const pass = { job: "judge", pass: "p" }
  const resetsAt = Date.now() + 90 * MINUTE
  const events = [
    { _tag: "PassClaimed", ...pass, pid: process.pid, deadline: resetsAt },
    { _tag: "PlanLimitReached", job: "judge", detail: "all used", resetsAt },
    { _tag: "PassFailed", ...pass, paid: false, cause: "overage", retryAt: resetsAt },
  ]
  appendFileSync(logOf(user), commitBytes({ id: "c", stream: "judge", version: 1, at: Date.now(), events }))
  expect(user.run(["doctor"]).stdout).toContain("The judge waits")
  expect(user.complaints("jobs")).toBe("")
})
