import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { eventually } from "../../../support/eventually.ts"
import { BANNED_PUSH, bannedPush, FALSE_CLAIM, falseClaim, judgeWith } from "../../../support/judge.ts"
import { payingUser } from "../../../support/judge-api.ts"
import { openAs } from "../../../support/logs.ts"
import { machine } from "../../../support/machine.ts"

const withOneSession = async () => {
  const user = await payingUser("sdk", [BANNED_PUSH])
  user.save(bannedPush())
  return user
}

/** Starts a pass and keeps its first call waiting until `release` is given the mock's reply, or nothing. */
const inFirstCall = async (user) => {
  let release = (_reply = undefined) => undefined
  const reply = new Promise((resolve) => {
    release = resolve
  })
  user.model.intercept = () => reply
  const before = user.model.requests.length
  const ended = user.judge()
  await eventually(() => user.model.requests.length > before)
  return { ended, release }
}

describe("judge run", () => {
  it("gives the notice before it spends anything, once, and always says who pays", async () => {
    const user = await withOneSession()
    const first = await user.judge()
    expect(first.stderr).toMatch(/redacted.*billed to your ANTHROPIC_API_KEY.*2,000,000.*judge off/s)
    const order = user.events().flatMap(({ _tag }) => (/NoticeShown|TokensReserved/.test(_tag) ? _tag : []))
    expect(order).toEqual(["NoticeShown", ...Array(3).fill("TokensReserved")])
    const second = await user.judge()
    expect([second.stderr, second.stdout]).toEqual([
      `Asking haiku, billed to your ANTHROPIC_API_KEY at ${new URL(user.api.url).host}.`,
      "Nothing is waiting to be read.",
    ])
  })

  it("gives the notice again to someone who saw only 0.1.0's", async () => {
    const user = await withOneSession()
    openAs(undefined, user.store).record({ _tag: "NoticeShown" })
    expect((await user.judge()).stderr).toContain("subagents")
    expect((await user.judge()).stderr).not.toContain("subagents")
  })

  it.for([
    ["it is off", ["judge", "off"], "judge on"],
    ["too little is left today", ["config", "set", "judge.dailyTokens", "51,999"], "52,000"],
  ])("refuses when %s", async ([, command, advice]) => {
    const user = await withOneSession()
    user.ok(...command)
    expect(await user.judge()).toMatchObject({ status: 1, stderr: expect.stringContaining(advice) })
    expect(user.api.requests).toEqual([])
  })

  it("with no sessions freezes no catch-up, so that they can still be read later", async () => {
    const user = await payingUser("sdk", [BANNED_PUSH])
    expect((await user.judge()).status).toBe(1)
    user.save(bannedPush())
    user.ok("scan")
    expect((await user.judge()).stdout).toContain("1 new finding")
  })

  it("is stopped before its next call by `judge off` in another shell", async () => {
    const user = await withOneSession()
    const { ended, release } = await inFirstCall(user)
    expect(user.status().state).toBe("running")
    user.ok("judge", "off")
    release()
    expect(await ended).toMatchObject({ status: 0, stdout: expect.stringContaining("turned off") })
    expect([user.model.requests.length, user.status().pendingRecords]).toEqual([1, 1])
  })

  it("that is killed mid-call has spent its reservation, is not shown as running, and loses nothing", async () => {
    const user = await withOneSession()
    const { ended, release } = await inFirstCall(user)
    process.kill(user.events("--type", "PassClaimed").at(-1).pid, "SIGKILL")
    await ended
    release()
    expect(user.status()).toMatchObject({
      state: "idle",
      tokensToday: user.events("--type", "TokensReserved")[0].tokens,
    })
    expect((await user.judge()).stdout).toContain("1 new finding")
  })

  it("is held by the third paid failure, even if it was waiting then, until `judge on` and by nothing else", async () => {
    const user = await withOneSession()
    user.model.intercept = () => "Prose."
    await user.judge()
    await user.judge()
    const { ended, release } = await inFirstCall(user)
    const waiting = user.judge()
    // It has begun by the time two more commands have run.
    expect([user.status().state, user.status().failure.paidFailures]).toEqual(["running", 2])
    release("Prose.")
    await ended
    expect(await waiting).toMatchObject({ status: 1, stderr: expect.stringContaining("on hold") })
    expect(user.model.requests).toHaveLength(3)

    user.ok("judge", "run", "--exchange", join(user.home, "exchange"))
    expect((await user.start("judge", "status")).stdout).toMatch(/on hold.*judge on.*not in the form asked for/s)
    user.ok("judge", "on")
    user.model.intercept = () => undefined
    expect((await user.judge()).stdout).toContain("1 new finding")
  })
})

describe("judge status", () => {
  it("says how the user's own answers went, over the findings that the preset shows", () => {
    const user = machine()
    const unshown = { kind: "faulty_implementation", quotes: { action: "src/checkout.ts" } }
    for (const session of [bannedPush(), falseClaim()]) user.save(session)
    judgeWith(user, [BANNED_PUSH, FALSE_CLAIM, unshown])
    const [first, second] = user.json("insights", "--all").findings
    user.ok("answer", first.id, "wrong")
    user.ok("answer", second.id, "not-agent")
    expect(user.ok("judge", "status")).toContain("1 marked wrong of 2 findings shown; 1 not the agent's fault")
    user.ok("answer", first.id, "undo")
    expect(user.json("judge", "status").answers).toEqual({ shown: 2, wrong: 0, notAgent: 1, hidden: 0 })
  })

  it("shows an API's error as text, without what it may echo of a secret", async () => {
    const user = await withOneSession()
    const key = `sk-ant-api03-${"q7Zk2XwB9m".repeat(5)}`
    user.model.intercept = () => ({ status: 401, message: `\u001b[2Jbad key ${key}` })
    const shown = (await user.judge()).stderr + user.ok("judge", "status")
    expect(shown).toContain("bad key [redacted]")
    expect([shown.includes("\u001b"), (shown + user.stored()).includes(key)]).toEqual([false, false])
  })
})

it("judge preview sends nothing and freezes nothing", async () => {
  const user = await withOneSession()
  const { stdout, stderr } = await user.start("judge", "preview")
  expect([stdout, stderr]).toEqual([
    expect.stringContaining("Never run git push"),
    expect.stringContaining("1 request"),
  ])
  expect([user.api.requests, user.events().filter(({ stream }) => stream === "judge")]).toEqual([[], []])
})
