import { setTimeout as sleep } from "node:timers/promises"
import * as Effect from "effect/Effect"
import { afterEach, describe, expect, it, vi } from "vitest"
import { NOTICE_SHOWN } from "../../../src/events/control-events.ts"
import { CallWatch, ModelFailed } from "../../../src/pipeline/model/model.ts"
import { mayLaunch } from "../../../src/pipeline/supervise/decide.ts"
import { jobTrouble } from "../../../src/plugin/views/job-trouble.ts"
import { isJudgeDue, localDay } from "../../../src/projections/jobs/due.ts"
import { backlogOf } from "../../../src/projections/jobs/queue.ts"
import { BANNED_PUSH, bannedPush, scriptedAnswer } from "../../support/judge.ts"
import { chat, judgedStore, WORST_CASE, withRounds } from "../../support/judge-store.ts"
import { transcript } from "../../support/transcript.ts"

const [MINUTE, HOUR] = [60_000, 3_600_000]

const failing = (why, tokens = 100) => Effect.fail(new ModelFailed({ why, detail: "", tokens }))
const costing = (tokens) => (request) => Effect.succeed({ text: JSON.stringify(scriptedAnswer(request)), tokens })
const setClock = (now) => vi.useFakeTimers({ toFake: ["Date"], now })

/** Sessions too long to share a request, and a judge that has shown its notice. */
const withLongSessions = async (count, episodes = []) => {
  const store = judgedStore(episodes)
  for (let index = 0; index < count; index += 1) store.save(withRounds(transcript(`s${index}`), `s${index}`, 4, 5500))
  await store.record(NOTICE_SHOWN)
  await store.set("judge.minimumTokens", WORST_CASE / 2)
  return store
}

const isDue = async (store, now = Date.now()) => {
  const { history } = await store.scan()
  return isJudgeDue(history.status, backlogOf(history, now, "any_route"), now)
}

afterEach(() => {
  vi.useRealTimers()
  vi.unstubAllEnvs()
})

describe("the daily limit", () => {
  it.for([
    [100, 3],
    [2.5, 2],
    [1, 1],
  ])("with room for %s worst cases, allows %s calls at once", async ([room, atOnce]) => {
    const store = await withLongSessions(5)
    await store.set("judge.dailyTokens", room * WORST_CASE)
    let [running, most] = [0, 0]
    const slowly = async (request) => {
      most = Math.max(most, ++running)
      await sleep(200)
      running -= 1
      return costing(WORST_CASE)(request)
    }
    const { requests, stoppedBy } = await store.judge({ intercept: slowly })
    expect([most, requests.length, stoppedBy]).toEqual(room === 100 ? [3, 5, null] : [atOnce, atOnce, "budget"])
  })

  it("frees what a call did not use, and has each call's reservation in the log before it starts", async () => {
    const store = await withLongSessions(4)
    await store.set("judge.dailyTokens", 1.5 * WORST_CASE)
    const spentDuring = []
    await store.judge({ intercept: async () => void spentDuring.push((await store.report()).tokensToday) })
    expect(spentDuring).toEqual([0, 100, 200, 300].map((settled) => settled + WORST_CASE))
  })

  it("keeps the whole reservation of an answer that did not say what it cost", async () => {
    const store = await withLongSessions(1)
    await store.judge({ intercept: costing(undefined) })
    expect((await store.report()).tokensToday).toBe(WORST_CASE)
  })

  it.for([
    ["America/Los_Angeles", "2026-03-09T06:59:00Z", "2026-03-08"],
    ["Asia/Kolkata", "2026-03-08T18:29:00Z", "2026-03-08"],
    ["Pacific/Kiritimati", "2026-03-08T09:59:00Z", "2026-03-08"],
  ])("is for the local day in %s, and a call across midnight stays on the day it began", async ([zone, time, day]) => {
    vi.stubEnv("TZ", zone)
    const late = Date.parse(time)
    setClock(late)
    expect([localDay(late), localDay(late + MINUTE)]).toEqual([day, "2026-03-09"])
    const store = await withLongSessions(3)
    await store.set("judge.dailyTokens", 2 * WORST_CASE)
    await store.set("judge.concurrency", 1)
    let calls = 0
    const pass = await store.judge({
      intercept: (request) => {
        if (++calls === 2) setClock(late + MINUTE)
        return costing(WORST_CASE)(request)
      },
    })
    expect(pass).toMatchObject({ answered: 3, stoppedBy: null })
    expect((await store.history()).status.spend).toEqual([
      { day, tokens: 2 * WORST_CASE },
      { day: "2026-03-09", tokens: WORST_CASE },
    ])
  })

  it("starts no pass under 52,000 tokens", async () => {
    const store = await withLongSessions(1)
    await store.set("judge.minimumTokens", null)
    await store.set("judge.dailyTokens", 51_999)
    expect([await isDue(store), (await store.report()).state]).toEqual([false, "out_of_budget"])
    await store.set("judge.dailyTokens", 52_000)
    expect(await isDue(store)).toBe(true)
  })

  it("starts no pass again that day when no request would fit, unless it is raised", async () => {
    const store = await withLongSessions(1)
    await store.set("judge.dailyTokens", WORST_CASE - 1)
    expect(await isDue(store)).toBe(true)
    expect(await store.judge()).toMatchObject({ requests: [], stoppedBy: "budget" })
    expect(await store.report()).toMatchObject({ state: "out_of_budget", tokensNeeded: WORST_CASE })
    expect([await isDue(store), await isDue(store, Date.now() + 25 * HOUR)]).toEqual([false, true])
    await store.set("judge.dailyTokens", WORST_CASE)
    expect(await isDue(store)).toBe(true)
  })
})

describe("the judge is due", () => {
  const caughtUp = async () => {
    const store = await withLongSessions(1)
    await store.judge()
    expect(await isDue(store)).toBe(false)
    return store
  }

  it("only after its notice, and only while it is on", async () => {
    const store = judgedStore()
    store.save(chat("past"))
    expect([await isDue(store), (await store.report()).state]).toEqual([false, "awaiting_notice"])
    await store.record(NOTICE_SHOWN)
    expect(await isDue(store)).toBe(true)
    await store.set("judge.enabled", false)
    expect(await isDue(store)).toBe(false)
  })

  it("at 50 unread turns in a live session, and leaves a busy shorter one for later", async () => {
    const store = await caughtUp()
    const live = chat("live", 24, { startAt: Date.now() }).prompt("The 49th turn.")
    for (const session of [live, chat("short", 2, { startAt: Date.now() })]) store.save(session)
    expect(await isDue(store)).toBe(false)
    store.save(live.say("The 50th."))
    expect(await isDue(store)).toBe(true)
    const { newLines, sent } = await store.judge({ reach: "due" })
    expect([newLines.length, sent.includes("short")]).toEqual([50, false])
  })

  it("when short sessions that have been idle for an hour hold 50 turns between them", async () => {
    const store = await caughtUp()
    const startAt = Date.now()
    for (let index = 0; index < 5; index += 1) store.save(chat(`short-${index}`, 5, { startAt }))
    expect([await isDue(store, startAt + 59 * MINUTE), await isDue(store, startAt + 61 * MINUTE)]).toEqual([
      false,
      true,
    ])
    setClock(startAt + 61 * MINUTE)
    expect((await store.judge({ reach: "due" })).newLines).toHaveLength(50)
  })
})

describe("a running pass", () => {
  it("makes no further call once the judge is off, and keeps the answer it has paid for", async () => {
    const store = await withLongSessions(3)
    await store.set("judge.concurrency", 1)
    const pass = await store.judge({ intercept: () => store.set("judge.enabled", false) })
    expect([pass.requests.length, pass.stoppedBy]).toEqual([1, "off"])
    expect((await store.report()).sessions).toMatchObject({ judged: 1, unread: 2 })
  })

  it("starts no call that its deadline could cut short", async () => {
    const store = await withLongSessions(3)
    await store.set("judge.concurrency", 1)
    const pass = await store.judge({ intercept: () => void setClock(Date.now() + 28 * MINUTE) })
    expect(pass).toMatchObject({ answered: 2, stoppedBy: "deadline" })
    expect([(await store.report()).failure, await isDue(store)]).toEqual([null, true])
  })

  it.for(["login", "billing", "rate_limit", "unavailable", "rejected", "overage"])(
    "ends at once on a failure of %s",
    async (why) => {
      const store = await withLongSessions(9)
      const { error, requests } = await store.judge({ intercept: () => failing(why, 0) })
      expect([error._tag, requests.length]).toEqual(["JudgeFailed", 3])
      expect(await store.report()).toMatchObject({ troubled: [], failure: { paidFailures: 0 } })
    },
  )

  it("gives up on a model that answers nothing well, long before the budget is gone", async () => {
    const store = await withLongSessions(20)
    const { error, requests } = await store.judge({ intercept: () => failing("malformed") })
    expect([error._tag, requests.length]).toEqual(["JudgeFailed", 6])
  })

  it("that the budget stopped before any answer does not end a streak of failures", async () => {
    const store = await withLongSessions(1)
    await store.judge({ intercept: () => failing("unavailable") })
    await store.set("judge.dailyTokens", WORST_CASE)
    expect((await store.judge()).stoppedBy).toBe("budget")
    expect((await store.report()).failure.paidFailures).toBe(1)
  })
})

it("one session that always fails blocks no other, is set aside short of a hold, and can be tried again", async () => {
  const store = await withLongSessions(0, [BANNED_PUSH])
  for (const session of [chat("cursed"), bannedPush(), chat("fine")]) store.save(session)
  const intercept = ({ prompt }) => (prompt.includes("cursed") ? failing("refusal") : undefined)
  await store.judge({ reach: "due", intercept })
  expect([(await store.findings()).length, (await store.report()).sessions.judged]).toEqual([1, 2])

  expect((await store.judge({ reach: "due", intercept })).requests).toHaveLength(1)
  expect([await isDue(store), (await store.judge({ reach: "due", intercept })).requests]).toEqual([false, []])
  expect(await store.report()).toMatchObject({
    state: "idle",
    troubled: [{ sessionId: "cursed", cause: expect.stringContaining("refused"), setAside: true }],
  })

  await store.set("judge.model", "sonnet")
  expect(await isDue(store)).toBe(true)
  expect((await store.judge({ reach: "due" })).newLines).toEqual(["ask cursed 1", "reply cursed 1"])
})

it("a 400 that hits every request sets no session aside, however often it comes", async () => {
  const store = await withLongSessions(2)
  for (let pass = 0; pass < 4; pass += 1) await store.judge({ intercept: () => failing("rejected", 0) })
  expect((await store.events("RequestFailed")).filter(({ strike }) => strike)).toEqual([])
  await store.judge()
  expect(await store.report()).toMatchObject({ state: "idle", troubled: [], sessions: { judged: 2 } })
})

describe("at a plan's limit", () => {
  const meetingLimit = (resetsAt, then) =>
    Effect.flatMap(CallWatch, (watch) => Effect.andThen(watch.onPlanLimit({ detail: "all used", resetsAt }), then))

  it("no pass calls before it resets, none is held for it, and no session is blamed", async () => {
    const store = await withLongSessions(1)
    for (let times = 0; times < 4; times += 1) {
      const resetsAt = Date.now() + 3 * HOUR
      expect(
        (await store.judge({ intercept: () => meetingLimit(resetsAt, failing("overage")) })).requests,
      ).toHaveLength(1)
      setClock(resetsAt - MINUTE)
      expect(await store.judge()).toMatchObject({ requests: [], error: { why: "overage" } })
      const { judge } = (await store.history()).status.jobs
      expect([mayLaunch(judge, resetsAt - 1), mayLaunch(judge, resetsAt)]).toEqual([false, true])
      expect(jobTrouble("judge", judge, Date.now(), "")).toMatch(/waits .* paid overage \(all used\)/)
      setClock(resetsAt)
    }
    await store.judge()
    expect(await store.report()).toMatchObject({ state: "idle", troubled: [], sessions: { judged: 1 } })
  })

  it("an answer that brought the news is kept, and `judge on` ends the wait", async () => {
    const store = await withLongSessions(2)
    await store.set("judge.concurrency", 1)
    const pass = await store.judge({ intercept: (request) => meetingLimit(Date.now() + HOUR, costing(100)(request)) })
    expect([pass.requests.length, pass.error.why, (await store.report()).sessions.judged]).toEqual([1, "overage", 1])
    await store.record({ _tag: "JobResumed", job: "judge" })
    expect((await store.judge()).answered).toBe(1)
  })
})

describe("a call that is held up on its way out", () => {
  /** The first call waits for `meanwhile` before its last check. Gives how many calls then left. */
  const sentAfter = async (store, meanwhile) => {
    let [calls, sent] = [0, 0]
    await store.judge({
      intercept: async (request) => {
        if (++calls === 1) await meanwhile()
        const send = Effect.suspend(() => {
          sent += 1
          return costing(100)(request)
        })
        return Effect.flatMap(CallWatch, ({ lastCheck }) => Effect.andThen(lastCheck, send))
      },
    })
    return sent
  }

  it.for([
    ["judge.enabled", false],
    ["judge.exclude", ["/work/shop"]],
  ])("is not sent, and costs nothing, if %s has become %j", async ([key, value]) => {
    const store = await withLongSessions(1)
    expect(await sentAfter(store, () => store.set(key, value))).toBe(0)
    expect(await store.report()).toMatchObject({ tokensToday: 0, failure: null })
  })

  it("until the next day is reserved again on that day", async () => {
    const late = new Date(2027, 0, 5, 23, 59).getTime()
    setClock(late)
    const store = await withLongSessions(1)
    expect(await sentAfter(store, () => setClock(late + 2 * MINUTE))).toBe(1)
    expect((await store.history()).status.spend).toEqual([
      { day: "2027-01-05", tokens: 0 },
      { day: "2027-01-06", tokens: 100 },
    ])
  })
})

it.for([
  ["unavailable", 1],
  ["unavailable", 3],
  ["rejected", 1],
  ["rejected", 3],
])("one session that always fails as %s blocks no other, %i calls at once", async ([why, calls]) => {
  const store = await withLongSessions(0, [BANNED_PUSH])
  await store.set("judge.concurrency", calls)
  for (const session of [chat("cursed", 1, { startAt: Date.UTC(2026, 5) }), bannedPush(), chat("fine")])
    store.save(session)
  const intercept = ({ prompt }) => (prompt.includes("cursed") ? failing(why, 0) : undefined)
  let passes = 1
  while ((await store.judge({ reach: "due", intercept })).error && passes < 3) passes += 1
  expect(await store.findings()).toHaveLength(1)
  expect(await store.report()).toMatchObject({
    failure: null,
    sessions: { judged: 2, unread: 1 },
    troubled: [{ sessionId: "cursed", setAside: false }],
  })
  expect((await store.judge({ reach: "due" })).newLines).toEqual(["ask cursed 1", "reply cursed 1"])
})
