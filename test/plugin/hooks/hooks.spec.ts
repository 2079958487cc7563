import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { eventually } from "../../support/eventually.ts"
import { hookedMachine, MINUTE, retriedEdit } from "../../support/hooks.ts"
import { judgeWith } from "../../support/judge.ts"
import { commitBytes, openAs, setting } from "../../support/logs.ts"
import { writeFile } from "../../support/machine.ts"
import { zshWall } from "../../support/reports.ts"
import { transcript } from "../../support/transcript.ts"

const UNATTENDED = { env: { CLAUDE_CODE_SESSION_ATTENDED: "0" } }

const RETRIES = "Edits are refused, and have to be made again"

/** Edit retries are a problem once two sessions have them. */
const scanned = (options = {}) => {
  const user = hookedMachine(options)
  user.save(retriedEdit("earlier"))
  const path = user.save(retriedEdit("live"))
  user.ok("scan")
  return { ...user, path, passes: () => user.logged("PassFinished").length - 1 }
}

const failed = (user, job, ...paid) =>
  openAs(undefined, user.store).record(
    ...paid.flatMap((isPaid) => [
      { _tag: "PassClaimed", job, pass: "p", pid: process.pid, deadline: 0 },
      {
        _tag: "PassFailed",
        job,
        pass: "p",
        paid: isPaid,
        cause: "No\u001b[31m\nluck.",
        retryAt: Date.now() + 30 * MINUTE,
      },
    ]),
  )

describe("the opening summary", () => {
  it("says that the first read is under way, then what it found, and then nothing", async () => {
    const user = hookedMachine()
    for (const session of ["first", "second"]) user.save(retriedEdit(session))
    expect(await user.fireAndSettle("SessionStart")).toMatch(/^vibesenpai: the first read .* is under way/)
    expect((await user.fire("SessionStart")).split("\n")).toEqual([
      "vibesenpai: 1 problem in 2 sessions. See /vibesenpai:insights.",
      `In 2 sessions of shop: ${RETRIES}`,
    ])
    expect(await user.fire("SessionStart")).toBe("")
  })

  it("says when the judge will start, until the agent has finished a turn", async () => {
    const user = hookedMachine({ judge: true })
    expect(await user.fireAndSettle("SessionStart")).toContain("starts when the agent first finishes a turn")
    expect(await user.fireAndSettle("SessionStart")).toBe("")
    await user.fireAndSettle("Stop", { fields: { transcript_path: user.save(retriedEdit("only")) } })
    const later = await user.fire("SessionStart")
    expect(later).toMatch(/^vibesenpai: no problems in 1 session/)
    expect(later).not.toContain("first finishes a turn")
  })

  it.each([
    ["is working: 0 times in 6 sessions since, against 3 in 3 before", 0],
    ["is not working: 6 times in 6 sessions since, against 3 in 3 before", 6],
  ])("says once that a fix %s", async (verdict, relapses) => {
    const user = hookedMachine()
    const cwd = join(user.home, "blog")
    writeFile(join(cwd, ".git/HEAD"), "")
    for (const name of ["a", "b", "c"]) user.save(zshWall(name, { cwd }, name))
    user.ok("scan")
    const [{ fix }] = user.json("insights", "--all").problems
    user.ok("fix", "apply", fix.id, "--yes")
    expect(await user.fire("SessionStart")).not.toContain("a fix")

    const rules = join(cwd, fix.file)
    for (let count = 0; count < 6; count++) {
      const options = { cwd, startAt: Date.now() + (count + 1) * MINUTE }
      const session = transcript(`later${count}`, options).instructions(rules, readFileSync(rules, "utf8"))
      session.prompt(`Find total ${count}.`)
      if (count < relapses)
        session
          .call("Bash", { command: `grep -rn total${count} src --include=*.ts` })
          .result("Exit code 1\n(eval):1: no matches found: --include=*.ts", { failed: true })
      user.save(session.bash(`grep -rn total${count} src --include='*.ts'`, "cart.ts:3: total"))
    }
    user.ok("scan")
    await user.fire("SessionStart", UNATTENDED)
    expect(await user.fire("SessionStart")).toContain(
      `a fix in blog ${verdict}. See /vibesenpai:fixes.\nThe problem was: zsh stops commands`,
    )
    expect(await user.fire("SessionStart")).toBe("")
  })

  it("counts the problems that are new or seen again, and leads with the best of those", async () => {
    const user = scanned()
    const summaryAfter = async (...sessions) => {
      const paths = sessions.map((session) => user.save(session))
      await user.fireAndSettle("Stop", { fields: { transcript_path: paths[0] } })
      return (await user.fire("SessionStart")).split("\n")
    }
    await user.fire("SessionStart")
    expect(await summaryAfter(...["a", "b", "c"].map((name) => zshWall(name, { cwd: "/work/blog" }, name)))).toEqual([
      "vibesenpai: 2 problems in 5 sessions, 1 new or seen again. See /vibesenpai:insights.",
      "In 3 sessions of blog: zsh stops commands whose glob matches nothing",
    ])
    expect(await summaryAfter(retriedEdit("later"))).toEqual([
      "vibesenpai: 2 problems in 6 sessions, 1 new or seen again. See /vibesenpai:insights.",
      `In 3 sessions of shop: ${RETRIES}`,
    ])
  })

  it("does not announce a slip that the agent mended by itself", async () => {
    const user = hookedMachine()
    user.save(retriedEdit("only"))
    user.ok("scan")
    expect(await user.fire("SessionStart")).toMatch(/^vibesenpai: no problems in 1 session\./)
    expect(await user.fire("SessionStart")).toBe("")
  })

  it("keeps its news and the judge's notice for a session that a person sees", async () => {
    const user = scanned({ judge: true })
    await user.fire("SessionStart", UNATTENDED)
    await user.fire("SessionStart", { env: { CLAUDE_CODE_ENTRYPOINT: "sdk-cli" } })
    expect(await user.fire("SessionStart", { fields: { source: "compact" } })).toBe("")
    expect(await user.fire("Stop")).toBe("")
    expect([user.logged("NoticeShown"), user.logged("PassLaunched")]).toEqual([[], []])

    expect(await user.fire("SessionStart")).toMatch(/Edits are refused.*\n.*billed to .*\/vibesenpai:judge off/)
    expect(await user.fire("SessionStart")).not.toContain("billed")
  })

  it("holds the judge back for someone who saw only 0.1.0's notice, and shows today's once", async () => {
    const user = scanned({ judge: true })
    const showFirstEdition = () => openAs(undefined, user.store).record({ _tag: "NoticeShown" })
    showFirstEdition()
    await user.fireAndSettle("Stop")
    expect([user.json("judge", "status").state, user.logged("CatchUpFrozen")]).toEqual(["awaiting_notice", []])

    expect(await user.fire("SessionStart")).toContain("subagents")
    showFirstEdition()
    expect(await user.fire("SessionStart")).not.toContain("subagents")
    await user.fireAndSettle("Stop")
    expect(user.logged("CatchUpFrozen")).toHaveLength(1)
  })

  it("follows the preset", async () => {
    const user = hookedMachine({ judge: true })
    const headline = "The agent blamed the cache for a wrong rate."
    user.save(transcript().prompt("Why is the tax wrong?").say("The cache is stale.").prompt("No, it is the rate."))
    const quotes = { action: "The cache is stale", pushback: "it is the rate" }
    judgeWith(user, [{ kind: "wrong_diagnosis", headline, quotes }])
    user.ok("judge", "off")
    expect(await user.fire("SessionStart")).toMatch(/^vibesenpai: no problems in 1 session\./)
    expect(await user.fire("SessionStart", { env: { VIBESENPAI_PRESET: "all" } })).toContain(headline)
  })

  it("gives a failing job one plain sentence, and waits out its backoff", async () => {
    const user = scanned()
    failed(user, "history", false)
    expect((await user.fire("SessionStart")).split("\n").slice(2)).toEqual([
      "vibesenpai: The history pass failed and will try again in 30 minutes (No luck).",
    ])
    expect(user.logged("PassLaunched")).toEqual([])
    expect(user.complaints("jobs")).toMatch(/^problem: .*No luck.*vibesenpai scan/)
    await user.fireAndSettle("SessionStart", { clockShift: 31 * MINUTE })
    expect(user.status().jobs.history.failures).toEqual([])
  })

  it("says how to lift a hold, unless the judge is off", async () => {
    const user = scanned({ judge: true })
    failed(user, "judge", true, true, true)
    expect(await user.fire("SessionStart")).toContain("on hold after three paid failures, until /vibesenpai:judge on")
    await user.fire("Stop")
    expect(user.logged("PassLaunched")).toEqual([])
    expect(user.complaints("jobs")).toMatch(/^problem: .*on hold.*`vibesenpai judge on`/)
    user.ok("judge", "off")
    expect(await user.fire("SessionStart")).not.toContain("hold")
  })

  it("says so when a newer release has used the store", async () => {
    const user = scanned()
    const newer = commitBytes({ id: "newer", format: 99, stream: "history", version: 999 })
    appendFileSync(join(user.store, "events-000001.ndjson"), newer)
    expect(await user.fire("SessionStart", { clockShift: 60 * MINUTE })).toMatch(/^vibesenpai: a newer release/)
    expect([user.logged("PassLaunched"), user.complaints("jobs")]).toEqual([[], expect.stringContaining("Upgrade")])
  })
})

describe("the history pass", () => {
  it("is due after ten minutes", async () => {
    const user = scanned()
    await user.fireAndSettle("SessionStart", { clockShift: 8 * MINUTE })
    expect(user.passes()).toBe(0)
    await user.fireAndSettle("SessionStart", { clockShift: 10 * MINUTE })
    expect(user.passes()).toBe(1)
  })

  it("is due at a Stop whose transcript grew", async () => {
    const user = scanned()
    await user.fireAndSettle("Stop")
    user.save(retriedEdit("live").prompt("More."))
    await user.fireAndSettle("SessionStart")
    expect(user.passes()).toBe(0)
    await user.fireAndSettle("Stop")
    expect(user.passes()).toBe(1)
  })

  it("reads the folder that the session's own transcript is in, wherever that is", async () => {
    const user = hookedMachine()
    writeFile(join(user.home, "elsewhere/projects/a/old.jsonl"), String(retriedEdit("old")))
    await user.fireAndSettle("SessionStart", {
      fields: { transcript_path: join(user.home, "elsewhere/projects/b/new.jsonl") },
    })
    expect(user.logged("FindingRaised")).toHaveLength(1)
  })

  it.skipIf(process.platform === "win32")(
    "is launched again, and said to have failed, when a worker never claimed it",
    async () => {
      const user = hookedMachine()
      openAs(undefined, user.store).record({ _tag: "PassLaunched", job: "history", pass: "lost" })
      await user.fire("SessionStart", { clockShift: -1000 })
      expect(user.logged("PassLaunched")).toHaveLength(1)
      expect(await user.fire("SessionStart", { clockShift: MINUTE, pauseBefore: "PassClaimed" })).toBe(
        "vibesenpai: The history pass failed and is trying again (its process never began work).",
      )
      process.kill(await user.paused(), "SIGCONT")
      await user.settled()
      expect(user.logged("PassFinished")).toHaveLength(1)
    },
  )

  it("starts when the temporary folder is gone", async () => {
    const user = hookedMachine()
    await user.fireAndSettle("SessionStart", { env: { TMPDIR: join(user.home, "gone") } })
    expect(user.logged("PassFinished")).toHaveLength(1)
  })
})

it("does nothing at all under VIBESENPAI_DISABLE", async () => {
  const user = hookedMachine({ judge: true })
  const env = { VIBESENPAI_DISABLE: "1" }
  expect([await user.fire("SessionStart", { env }), await user.fire("Stop", { env })]).toEqual(["", ""])
  expect(existsSync(user.store)).toBe(false)
  expect(user.complaints("hooks", env)).toContain("VIBESENPAI_DISABLE is set")
})

describe("bad input", () => {
  it.each([
    ["nothing", "", "sent nothing"],
    ["white space", " \r\n", "sent nothing"],
    ["text", "not json", "garbled"],
    ["half an object", '{"transcript_path":"/a', "garbled"],
    ["bytes", Buffer.from([0xff, 0xfe, 0, 0x1b, 0x80]), "garbled"],
    ["null", "null", "garbled"],
    ["fields of the wrong type", '{"transcript_path":7,"source":{}}', "garbled"],
    ["a path longer than a command line", JSON.stringify({ transcript_path: `/${"a".repeat(3e6)}.jsonl` }), "garbled"],
  ])("with %s on stdin, both hooks do their work and doctor says what they met", async (_, input, cause) => {
    const user = hookedMachine()
    for (const session of ["old", "older"]) user.save(retriedEdit(session))
    expect(await user.fireAndSettle("Stop", { input })).toBe("")
    expect(await user.fire("SessionStart", { input })).toContain("1 problem")
    expect(user.complaints("hooks")).toMatch(new RegExp(`SessionStart .*${cause}.*\n.*Stop .*${cause}`))
  })

  it("takes a byte-order mark and CRLF as clean input", async () => {
    const user = scanned()
    const transcript_path = user.save(retriedEdit("second"))
    await user.fireAndSettle("Stop", { input: `\ufeff${JSON.stringify({ transcript_path })}\r\n` })
    expect([user.passes(), user.complaints("hooks")]).toEqual([1, ""])
  })

  it.each(["gone.jsonl", "nul\0.jsonl"])("names a missing transcript, %j, until a Stop finds one", async (name) => {
    const user = scanned()
    const fields = { transcript_path: join(user.projects, "project", name) }
    await user.fireAndSettle("Stop", { fields, clockShift: 10 * MINUTE })
    expect([user.passes(), user.complaints("hooks")]).toEqual([1, expect.stringContaining("found no transcript")])
    await user.fireAndSettle("Stop", { clockShift: 10 * MINUTE })
    expect(user.complaints("hooks")).toBe("")
  })

  it("names a store that is a file", async () => {
    const user = hookedMachine()
    const env = { VIBESENPAI_HOME: writeFile(join(user.home, "file"), "") }
    expect(await user.fire("SessionStart", { env })).toMatch(/^vibesenpai: Cannot use the store .* not a folder.*\.$/)
    expect(await user.fire("Stop", { env })).toBe("")
    expect(user.complaints("store", env)).toMatch(/^problem: .*not a folder[^\n]*$/)
  })

  it.each([
    ["emptied", () => ""],
    ["cut short", (bytes) => bytes.subarray(0, -9)],
    ["changed", (bytes) => String(bytes).replace('"offset":', '"offset":1')],
  ])("rebuilds snapshots that were %s, and doctor names them before and after", async (_, damage) => {
    const user = scanned()
    const folder = join(user.store, "snapshots")
    for (const name of readdirSync(folder)) writeFileSync(join(folder, name), damage(readFileSync(join(folder, name))))
    expect(user.complaints("snapshots")).toMatch(/Damaged: .*status-v\d+\.f\d+\.snapshot.*vibesenpai replay/)

    expect(await user.fireAndSettle("SessionStart")).toContain("bringing its views up to date")
    expect([user.complaints("snapshots"), user.complaints("hooks")]).toEqual([
      "",
      expect.stringContaining("damaged snapshot"),
    ])
    expect(await user.fire("SessionStart")).toContain("1 problem")
  })

  it("leaves a long log without snapshots to the worker", async () => {
    const user = scanned()
    const writer = openAs(undefined, user.store)
    for (let commit = 0; commit < 6; commit++) writer.record(setting("padding", "x".repeat(200_000)))
    rmSync(join(user.store, "snapshots"), { recursive: true })
    expect(await user.fire("SessionStart")).toContain("bringing its views up to date")
    await eventually(() => user.passes() === 1)
    await user.settled()
    expect(user.logged("HookRan")).toHaveLength(1)
    expect(await user.fire("SessionStart")).toContain("1 problem")
  })

  it("works where paths have spaces, quotes and accents", async () => {
    const user = hookedMachine({ prefix: "Zoë's 日本 $(dossier) " })
    const paths = ["été", "hiver"].map((session) => user.save(retriedEdit(session, { cwd: "/work/café crème" })))
    await user.fireAndSettle("Stop", { fields: { transcript_path: paths[0] } })
    expect(await user.fire("SessionStart")).toContain(`In 2 sessions of café crème: ${RETRIES}`)
  })
})
