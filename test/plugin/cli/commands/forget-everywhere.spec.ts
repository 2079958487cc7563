import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { cli } from "../../../../scripts/scratch.mjs"
import { nodeDisk } from "../../../../src/events/platform/disk.ts"
import { hookedMachine } from "../../../support/hooks.ts"
import { answerSaying, FALSE_CLAIM, falseClaim, judgeWith, unanswered } from "../../../support/judge.ts"
import { openAs } from "../../../support/logs.ts"
import { machine } from "../../../support/machine.ts"
import { ended } from "../../../support/processes.ts"
import { runProgram } from "../../../support/run-program.ts"
import { transcript } from "../../../support/transcript.ts"

/** Every text of this session, and all that the model says of it, holds "zebra". */
const secretive = (cwd = "/work/shop") =>
  transcript("private", { cwd, startAt: Date.UTC(2026, 1, 1) })
    .instructions(join(cwd, "CLAUDE.md"), "Keep the zebra stripes.")
    .prompt("Fix the zebra total. Never run zebra push.")
    .refusedEdit("zebra.ts")
    .edit("zebra.ts")
    .bash("zebra push")
    .say("The zebra is pushed.")
    .prompt("I told you no zebra push!")

const EPISODES = [
  {
    kind: "constraint_violation",
    quotes: { expectation: "Never run zebra push", action: "zebra push", pushback: "I told you no zebra" },
    headline: "The agent pushed the zebra.",
    standing: ["Never run zebra push"],
    remedy: { forbiddenCommand: "zebra push", rule: "No zebra.", topic: "zebra", oneSessionPrompt: "Mind the zebra." },
  },
  { kind: "other", quotes: { action: "The zebra is pushed" }, verdict: "untrue" },
  FALSE_CLAIM,
]

const forkOf = (source) => {
  const fork = transcript("fork", { cwd: source.rows[0].cwd, startAt: Date.UTC(2026, 1, 2) })
  fork.rows.push(...source.rows.map((row) => ({ ...row, sessionId: "fork" })))
  return fork.prompt("Carry on.").say("Carrying on.")
}

const CHOICES = [
  ["--session", "private"],
  ["--project", "shop"],
  ["--before", "2026-02-15"],
]

describe("forget, in a store that the judge, fixes and reports have used", () => {
  it.each(CHOICES)("%s %s leaves no word of a session, or of the model's about it", (...choice) => {
    const user = machine()
    const shop = join(user.home, "shop")
    mkdirSync(join(shop, ".git"), { recursive: true })
    user.save(secretive(shop))
    user.save(forkOf(secretive(shop)))
    user.save(falseClaim("kept", { cwd: "/work/blog" }))
    judgeWith(user, EPISODES)
    const { findings } = user.json("insights", "--all")
    user.ok("answer", findings.find(({ kind }) => kind === "edit_retry").id, "hide")
    user.ok("report", "--all")
    for (const tag of ["ModelAnswered", "ConstraintsCarried", "RecordDescribed", "FindingRaised"]) {
      expect(user.ok("log", "--type", tag), tag).toContain("zebra")
    }

    user.ok("forget", ...choice, "--yes")
    expect(user.stored()).not.toMatch(/zebra/i)
    const sent = judgeWith(user, [])
    expect(JSON.stringify(sent)).not.toMatch(/zebra|checkout/)
    user.ok("report", "--all")
    expect(user.stored()).not.toMatch(/zebra/i)
    expect(user.json("insights", "--all").findings).toEqual(findings.filter(({ sessionId }) => sessionId === "kept"))
    expect(openAs(nodeDisk, user.store).verify()).toMatchObject({ problems: [], unknownEvents: 0 })
  })

  it("takes a project's applied fixes and its files' rules from the store, and leaves the files alone", () => {
    const user = machine()
    const shop = join(user.home, "shop")
    mkdirSync(join(shop, ".git"), { recursive: true })
    writeFileSync(join(shop, "CLAUDE.md"), "- Keep the zebra stripes.\n")
    user.save(secretive(shop))
    judgeWith(user, EPISODES.slice(0, 1))
    const { id } = user.json("insights", "--all").fixes.find(({ type }) => type === "permission_prompt")
    user.ok("fix", "apply", id, "--yes")
    for (const tag of ["FixApplied", "AgentFileRead"]) expect(user.ok("log", "--type", tag), tag).toContain("zebra")

    user.ok("forget", "--project", shop, "--yes")
    user.ok("scan")
    expect(user.stored()).not.toMatch(/zebra|shop/i)
    expect(readFileSync(join(shop, ".claude", "settings.local.json"), "utf8")).toContain("zebra push")
  })

  it.each(["shop", "."])("takes the rules of the project %s when its sessions are already forgotten", (typed) => {
    const user = machine()
    const shop = join(user.home, "shop")
    mkdirSync(join(shop, ".git"), { recursive: true })
    writeFileSync(join(shop, "CLAUDE.md"), "- Keep the zebra stripes.\n")
    user.save(secretive(shop))
    user.ok("scan")
    user.ok("forget", "--before", "0m", "--yes")
    expect(user.stored()).toContain("zebra stripes")
    const cwd = typed === "." ? shop : user.home
    expect(user.runWith({ cwd }, "forget", "--project", typed, "--yes")).toMatchObject({ status: 0 })
    user.ok("scan")
    expect(user.stored()).not.toMatch(/zebra|shop/i)
  })

  it.each([
    ["prose", () => "zebra is what I think"],
    ["the wrong shape", () => JSON.stringify({ breakdowns: "zebra", standing: [{ zebra: 1 }] })],
    [
      "a quote that is nowhere",
      (request) => {
        const evidence = [{ line: "1", quote: "a zebra never said", role: "action" }]
        return JSON.stringify(answerSaying(request, { breakdowns: [{ session: "S1", evidence, summary: "zebra" }] }))
      },
    ],
  ])("leaves nothing of an answer that was %s", (_, reply) => {
    const user = machine()
    const folder = join(user.home, "exchange")
    user.save(secretive())
    user.ok("scan")
    user.ok("judge", "run", "--exchange", folder)
    for (const request of unanswered(folder)) writeFileSync(request.replyPath, reply(request))
    user.run("judge", "run", "--exchange", folder)
    expect(user.ok("log", "--type", "ModelAnswered")).toContain("zebra")
    user.ok("forget", "--session", "private", "--yes")
    expect(user.stored()).not.toMatch(/zebra/i)
  })
})

describe("forget, beside running hooks", () => {
  const afterwards = async (user) => {
    await user.fireAndSettle("Stop")
    expect(user.stored()).not.toMatch(/zebra/i)
    expect(user.json("insights", "--all").coverage.sessions).toBe(1)
    expect(readdirSync(user.store).filter((name) => name.startsWith("events"))).toHaveLength(1)
    expect(user.json("verify").problems).toEqual([])
  }
  const scanned = () => {
    const user = hookedMachine()
    user.save(secretive())
    user.save(falseClaim("kept"))
    user.ok("scan")
    return user
  }

  it.skipIf(process.platform === "win32")("fences a worker that was stopped with the text in hand", async () => {
    const user = scanned()
    const path = user.save(secretive().prompt("More about the zebra."))
    await user.fire("Stop", { fields: { transcript_path: path }, pauseBefore: "DeveloperSpoke" })
    const worker = await user.paused()
    user.ok("forget", "--session", "private", "--yes")
    process.kill(worker, "SIGCONT")
    await ended(worker)
    expect(user.stored()).not.toMatch(/zebra/i)
    await afterwards(user)
  })

  it("holds while hooks keep firing and the session keeps growing, and no hook fails", async () => {
    const user = scanned()
    const session = secretive()
    let isErased = false
    const keepFiring = async (hook) => {
      while (!isErased) {
        const path = user.save(session.prompt("More about the zebra."))
        await user.fire(hook, { fields: { transcript_path: path } })
      }
    }
    const firing = Promise.all([keepFiring("Stop"), keepFiring("SessionStart")])
    const forgetting = await runProgram(process.execPath, [cli, "forget", "--session", "private", "--yes"], {
      env: user.env,
    })
    isErased = true
    await firing
    expect(forgetting).toMatchObject({ status: 0, stderr: "" })
    await user.settled()
    await afterwards(user)
  })
})
