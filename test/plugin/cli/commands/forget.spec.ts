import { spawn } from "node:child_process"
import { once } from "node:events"
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs"
import { join } from "node:path"
import { setTimeout } from "node:timers/promises"
import { describe, expect, it, onTestFinished } from "vitest"
import { cli } from "../../../../scripts/scratch.mjs"
import { nodeDisk } from "../../../../src/events/platform/disk.ts"
import { logFilePath } from "../../../../src/events/store-paths.ts"
import { failingAt, intercepted } from "../../../support/disks.ts"
import { openAs, setting } from "../../../support/logs.ts"
import { machine, scratchFolder, writeFile } from "../../../support/machine.ts"
import { storeState } from "../../../support/store-state.ts"
import { transcript } from "../../../support/transcript.ts"

const retried = (session, file) => session.refusedEdit(file).edit(file)
const original = () => retried(transcript("first").prompt("Rename SECRET-prompt").bash("cat SECRET-arg"), "SECRET.ts")

/** A fork starts with copies of its original's rows, under its own session id. */
const forkOf = (source, id) => {
  const fork = transcript(id, { startAt: Date.UTC(2026, 2, 5) })
  fork.rows.push(...source.rows.map((row) => ({ ...row, sessionId: id })))
  return retried(fork.prompt(`Words of ${id}`), "kept.ts")
}

const spend = { _tag: "TokensReserved", reservation: "r", request: "q", tokens: 700, day: "2026-03-01" }

/** A scanned session with a subagent and a fork, a session of another project, some spend and a setting. */
const used = () => {
  const user = machine()
  user.save(original())
  user.save(
    retried(transcript("sub", { startAt: Date.UTC(2026, 2, 2) }), "SECRET-sub.ts"),
    "first/subagents/agent-1.jsonl",
  )
  user.save(forkOf(original(), "fork"))
  const elsewhere = transcript("blog", { cwd: "/work/blog", startAt: Date.UTC(2026, 2, 9) })
  user.save(retried(elsewhere.prompt("Words of blog"), "post.md"))
  user.ok("scan")
  openAs(nodeDisk, user.store).record(spend, setting("preset", "standard"))
  return user
}

const viewOf = (home) => {
  const { status, sessions, findings } = openAs(nodeDisk, home).run(storeState)
  const ids = (items, key) => items.map((item) => item[key]).sort()
  const { spend, settings } = status
  return { sessions: ids(sessions.all, "id"), findings: ids(findings, "sessionId"), spend, settings }
}
const untouched = { spend: [{ day: "2026-03-01", tokens: 700 }], settings: { preset: "standard" } }

describe("forget", () => {
  it.each([
    [["--session", "first"], /SECRET|\bfirst\b/, ["blog", "fork"]],
    [["--before", "2026-03-04"], /SECRET/, ["blog", "fork"]],
    [["--project", "/work/shop"], /SECRET|Words of (?:fork|again)|shop/, ["blog"]],
  ])("%j removes the text from every file, for good, and keeps the rest", (choice, text, left) => {
    const user = used()
    for (const leftover of ["events-000002.ndjson.dead.tmp", "snapshots/hits-v0.snapshot", "snapshots/x.1.tmp"]) {
      writeFile(join(user.store, leftover), "SECRET")
    }
    expect(user.stored()).toMatch(/SECRET-sub/)
    user.ok("forget", ...choice, "--yes")
    expect(user.stored()).not.toMatch(text)
    expect(viewOf(user.store)).toEqual({ sessions: left, findings: left, ...untouched })

    // One file is replaced, so it is read from its first byte, and one is forked anew.
    user.save(`{"type":"summary"}\n${forkOf(original(), "fork")}`, "fork.jsonl")
    user.save(forkOf(original(), "again"))
    user.ok("scan")
    expect(user.stored()).not.toMatch(text)
    expect(viewOf(user.store).findings).toEqual(left.includes("fork") ? ["again", ...left] : left)
    expect(openAs(nodeDisk, user.store).verify()).toMatchObject({ problems: [], unknownEvents: 0 })
  })

  it("keeps out what a fork copied from the session's later turns, which were never read", () => {
    const user = used()
    user.ok("forget", "--session", "first", "--yes")
    const resumed = original().prompt("SECRET said later")
    const fork = transcript("branch", { startAt: Date.UTC(2026, 2, 6) })
    fork.rows.push(...resumed.rows.map((row) => ({ ...row, sessionId: "branch", forkedFrom: { sessionId: "first" } })))
    user.save(resumed)
    user.save(fork.prompt("Words of branch"))
    user.ok("scan")
    expect(user.stored()).toContain("Words of branch")
    expect(user.stored()).not.toContain("SECRET")
  })

  it("says what will go, and goes ahead only on a yes", () => {
    const user = used()
    const answer = (input) => user.runWith({ input }, "forget", "--session", "fir")
    const unanswered = answer("")
    expect(unanswered.stdout.replaceAll("\n", " ")).toMatch(
      /session first .* 11 turns and 2 findings in 1 session.*\(fork\)/,
    )
    expect(unanswered).toMatchObject({ status: 1, stderr: expect.stringContaining("--yes") })
    expect(answer("n\n").status).toBe(1)
    expect(user.stored()).toContain("SECRET")
    expect(answer("Y\r\n").status).toBe(0)
    expect(user.stored()).not.toContain("SECRET")
  })

  it("takes a project's worktrees with it, still reads its later sessions, and refuses a near miss", () => {
    const user = machine()
    const shop = join(user.home, "shop")
    mkdirSync(join(shop, ".git"), { recursive: true })
    user.save(transcript("main", { cwd: shop }).prompt("SECRET"))
    user.save(transcript("tree", { cwd: "/gone/worktrees/shop/branch" }).prompt("SECRET too"))
    user.ok("scan")
    const refusal = (...args) => user.runWith({ cwd: shop }, "forget", "--yes", ...args).stderr
    expect(refusal("--project", "shpo")).toContain("No session has been read")
    expect(refusal("--project", join(shop, "typo"))).toContain("is not a project")
    expect(refusal("--before", "2999-01-01")).toContain("still to come")
    expect(refusal("--session", "main", "--before", "1d")).toContain("Give one of")

    expect(user.json("forget", "--project", shop, "--yes")).toEqual({ sessions: 2, turns: 2, findings: 0 })
    user.save(transcript("later", { cwd: shop, startAt: Date.now() }).prompt("New work"))
    user.ok("scan")
    expect(user.stored()).toContain("New work")
    expect(user.stored()).not.toContain("SECRET")
  })

  it("is whole or absent after a crash at any I/O call, once any command has run", () => {
    const user = used()
    const pristine = scratchFolder()
    cpSync(user.store, pristine, { recursive: true })
    const before = viewOf(user.store)
    const after = { sessions: ["blog", "fork"], findings: ["blog", "fork"], ...untouched }
    // A killed process loses nothing that it wrote, so waiting for the disk would only cost time.
    const unsynced = intercepted(nodeDisk, (name, call, args) => (name.startsWith("sync") ? undefined : call(...args)))
    const outcomes = []
    for (let n = 1, reached = true; reached; n++) {
      rmSync(user.store, { recursive: true })
      cpSync(pristine, user.store, { recursive: true })
      const crashing = failingAt(unsynced, n, "crash")
      const { attempt, store } = openAs(crashing.disk, user.store)
      attempt(store.erase({ sessions: ["first"], projects: [] }))
      reached = crashing.reached
      const isSealed = /LogSealed.*\}\n|HistoryForgotten/.test(user.stored())
      outcomes.push(isSealed)

      openAs(unsynced, user.store).run(storeState)
      expect(viewOf(user.store), `call ${n}`).toEqual(isSealed ? after : before)
      expect(user.stored().includes("SECRET"), `call ${n}`).toBe(!isSealed)
      expect(readdirSync(user.store).filter((name) => name.startsWith("events"))).toHaveLength(1)
    }
    expect(new Set(outcomes)).toEqual(new Set([false, true]))
  })

  it.skipIf(process.platform === "win32")("stops a scan that is under way, and none of its text lands", async () => {
    const user = used()
    const long = original()
    for (let n = 0; n < 15_000; n++) long.prompt(`SECRET ${n}`)
    user.save(long)
    const log = logFilePath(user.store, 1)
    const sizeBefore = statSync(log).size
    const scan = spawn(process.execPath, [cli, "scan"], { env: user.env, stdio: ["ignore", "ignore", "pipe"] })
    onTestFinished(() => void scan.kill("SIGKILL"))
    const [closed, complaint] = [once(scan, "close"), scan.stderr.toArray()]
    while (scan.exitCode === null && statSync(log).size < sizeBefore + 50_000) await setTimeout(1)
    scan.kill("SIGSTOP")
    user.ok("forget", "--session", "first", "--yes")
    scan.kill("SIGCONT")

    expect((await closed)[0]).toBe(1)
    expect((await complaint).join("")).toContain("forget")
    expect(existsSync(log)).toBe(false)
    expect(user.stored()).not.toContain("SECRET")
    user.ok("scan")
    expect(user.stored()).not.toContain("SECRET")
    expect(viewOf(user.store).sessions).toEqual(["blog", "fork"])
  })
})
