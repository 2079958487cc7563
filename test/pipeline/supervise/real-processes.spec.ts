import { spawn } from "node:child_process"
import * as Effect from "effect/Effect"
import { describe, expect, it, onTestFinished } from "vitest"
import { Processes } from "../../../src/events/platform/processes.ts"
import { claim } from "../../../src/pipeline/supervise/run-pass.ts"
import { mockApi, textOf } from "../../e2e/support/mock-api.ts"
import { eventually } from "../../support/eventually.ts"
import { hookedMachine, MINUTE, retriedEdit } from "../../support/hooks.ts"
import { bannedPush, scriptedAnswer } from "../../support/judge.ts"
import { openAs } from "../../support/logs.ts"
import { ended, killed, realProcesses } from "../../support/processes.ts"

const withSessions = (count) => {
  const user = hookedMachine()
  for (let index = 0; index < count; index++) user.save(retriedEdit(`session-${index}`).padded())
  return user
}

const findings = (user) => user.json("insights", "--all").findings.length
const everything = (user) => openAs(undefined, user.store).events()

/** Two hooks, one past the deadline and one two heartbeats on. The second starts the successor. */
const replaceHung = async (user, hook, deadline) => {
  await user.fire(hook, { clockShift: deadline + MINUTE })
  expect([user.logged("PassSuspected").length, user.logged("PassReclaimed")]).toEqual([1, []])
  await user.fire(hook, { clockShift: deadline + 2 * MINUTE })
  expect(user.logged("PassReclaimed")).toMatchObject([{ why: "hung" }])
}

const resume = async (pid) => {
  process.kill(pid, "SIGCONT")
  await ended(pid)
}

it.each(["SessionStart", "Stop"])("20 %s hooks fired at once start one pass", async (hook) => {
  const user = withSessions(5)
  const fields = { transcript_path: user.save(retriedEdit("live")) }
  await Promise.all(Array.from({ length: 20 }, () => user.fire(hook, { fields })))
  await user.settled()
  const counts = ["HookRan", "PassLaunched", "PassClaimed", "PassFinished"].map((tag) => user.logged(tag).length)
  expect(counts).toEqual([20, 1, 1, 1])
  expect(findings(user)).toBe(6)
})

describe.skipIf(process.platform === "win32")("a pass that is signalled", () => {
  it("is reclaimed by the next hook after SIGKILL, and resumes where it stopped", async () => {
    const user = withSessions(10)
    await user.fire("SessionStart", { pauseBefore: "ThreadRead", nth: 5 })
    await killed(await user.paused())
    expect(user.logged("ThreadRead")).toHaveLength(4)
    expect(user.complaints("jobs")).toMatch(/^warning: The history pass was killed/)

    await user.fireAndSettle("SessionStart")
    expect(user.logged("PassReclaimed")).toMatchObject([{ job: "history", why: "dead" }])
    expect([user.logged("ThreadRead").length, user.logged("FindingRaised").length]).toEqual([10, 10])
    expect(await user.fire("SessionStart")).not.toContain("failed")
    expect(user.complaints("jobs")).toBe("")
  })

  it("stores nothing once stopped, replaced and resumed", async () => {
    const user = withSessions(6)
    await user.fire("SessionStart", { pauseBefore: "ThreadRead", nth: 3 })
    const pid = await user.paused()
    await replaceHung(user, "SessionStart", 15 * MINUTE)
    await eventually(() => user.logged("PassFinished").length === 1)

    const before = everything(user)
    await resume(pid)
    expect(everything(user)).toEqual(before)
    // It did write: the fence, and not its own check, is what kept that out.
    expect(user.json("verify")).toMatchObject({ ok: true, lostClaims: 1 })
    expect(user.logged("FindingRaised")).toHaveLength(6)
  })

  it.each([
    ["forward", 9000 * MINUTE],
    ["back", -9000 * MINUTE],
  ])("keeps its lease through a jump of the clock %s", async (_, clockShift) => {
    const user = withSessions(3)
    await user.fire("SessionStart", { pauseBefore: "ThreadRead", nth: 2 })
    const pid = await user.paused()
    await Promise.all([user.fire("SessionStart", { clockShift }), user.fire("SessionStart", { clockShift })])
    await resume(pid)
    expect(["PassReclaimed", "PassClaimed", "PassFinished"].map((tag) => user.logged(tag).length)).toEqual([0, 1, 1])
    expect(findings(user)).toBe(3)
  })

  it("is reclaimed when its pid now belongs to another process, which is left alone", async () => {
    const user = withSessions(1)
    const bystander = spawn(process.execPath, ["-e", "process.stdin.resume()"])
    onTestFinished(() => void bystander.kill())
    const reused = { ...realProcesses, self: () => ({ ...realProcesses.self(), pid: bystander.pid }) }
    const old = openAs(undefined, user.store)
    const lease = old.run(
      Effect.provideService(
        claim("history", "old", () => true),
        Processes,
        reused,
      ),
    )

    await user.fireAndSettle("SessionStart")
    expect(user.logged("PassReclaimed")).toMatchObject([{ pass: "old", why: "dead" }])
    expect(old.attempt(lease.append({ events: [] })).failure._tag).toBe("LeaseLost")
    expect([findings(user), realProcesses.isRunning({ pid: bystander.pid })]).toEqual([1, true])
  })

  it("reads a turn whose Stop fired while it held the lease", async () => {
    const user = withSessions(1)
    await user.fire("SessionStart", { pauseBefore: "ThreadRead" })
    const pid = await user.paused()
    await user.fire("Stop", { fields: { transcript_path: user.save(retriedEdit("live")) } })
    await resume(pid)
    expect([findings(user), user.logged("PassClaimed").length]).toEqual([2, 1])
  })
})

describe.skipIf(process.platform === "win32")("the judge", () => {
  const judging = async () => {
    const user = hookedMachine({ judge: true })
    const api = await mockApi()
    const answer = ({ messages, output_config }) =>
      JSON.stringify(scriptedAnswer({ prompt: textOf(messages[0].content), schema: output_config.format.schema }))
    api.when(() => true, answer)
    Object.assign(user.env, { ANTHROPIC_BASE_URL: api.url, ANTHROPIC_API_KEY: "dummy" })
    user.ok("config", "set", "judge.transport", "sdk")
    user.save(bannedPush())
    await user.fireAndSettle("SessionStart")
    return { user, api }
  }

  it("starts no call and stores nothing once stopped, replaced and resumed", async () => {
    const { user, api } = await judging()
    await user.fire("Stop", { pauseBefore: "TokensReserved" })
    const pid = await user.paused()
    await replaceHung(user, "Stop", 60 * MINUTE)
    await eventually(() => user.status().jobs.judge.finishedAt)

    const before = everything(user)
    await resume(pid)
    expect([api.requests.length, everything(user)]).toEqual([1, before])
  })

  it("is launched, and taken over, by Stop alone", async () => {
    const { user, api } = await judging()
    await user.fireAndSettle("SessionStart")
    expect(user.status().jobs.judge).toMatchObject({ finishedAt: null, launched: null })

    await user.fire("Stop", { pauseBefore: "TokensReserved" })
    await killed(await user.paused())
    await user.fireAndSettle("SessionStart")
    expect([user.logged("PassReclaimed"), api.requests]).toEqual([[], []])

    await user.fireAndSettle("Stop")
    expect(user.logged("PassReclaimed")).toMatchObject([{ job: "judge", why: "dead" }])
    expect(api.requests).toHaveLength(1)
  })

  it("is not started by a history worker that was replaced", async () => {
    const { user, api } = await judging()
    await user.fire("Stop", { fields: { transcript_path: user.save(retriedEdit("live")) }, pauseBefore: "ThreadRead" })
    const pid = await user.paused()
    await replaceHung(user, "SessionStart", 15 * MINUTE)
    await resume(pid)
    await user.settled()
    expect(api.requests).toEqual([])
  })
})
