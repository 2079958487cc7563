import { join } from "node:path"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import { afterAll, expect, it, vi } from "vitest"
import { FailureCause } from "../../../src/events/judge-events.ts"
import { ModelFailed } from "../../../src/pipeline/model/model.ts"
import { switchJudge } from "../../../src/plugin/actions/switch-judge.ts"
import { onHook } from "../../../src/plugin/hooks/on-hook.ts"
import { localDay } from "../../../src/projections/jobs/due.ts"
import { isHeld } from "../../../src/projections/status/job-health.ts"
import { statusProjection } from "../../../src/projections/status/status.ts"
import { Store } from "../../../src/projections/store/store.ts"
import { seeded } from "../../support/disks.ts"
import { scriptedAnswer } from "../../support/judge.ts"
import { chat, forkOf, modelReplying, newLinesIn, WORST_CASE, withRounds } from "../../support/judge-store.ts"
import { simulatedWorld } from "../../support/judge-world.ts"
import { openAs, setting } from "../../support/logs.ts"
import { scratchFolder, writeFile } from "../../support/machine.ts"
import { transcript } from "../../support/transcript.ts"

// SIMULATION_SEEDS=500 tries that many. Add a seed that fails to this list.
const SEEDS = process.env.SIMULATION_SEEDS
  ? Array.from({ length: Number(process.env.SIMULATION_SEEDS) }, (_, seed) => seed + 1)
  : [1, 2, 3, 4]
const STEPS = 70
const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000]
const START = Date.UTC(2026, 2, 20, 9)
const LIMIT = 4.5 * WORST_CASE

const simulate = async (seed) => {
  const below = seeded(seed)
  const pick = (items) => items[below(items.length)]
  const root = scratchFolder()
  vi.stubEnv("CLAUDE_CONFIG_DIR", root)
  const observer = () => openAs(undefined, join(root, "store"))
  const [calls, episodes, due] = [[], [], []]
  let hasFaults = true

  const modelFor = (caller) => ({
    ...modelReplying(),
    ask: Effect.fnUntraced(function* (request) {
      if (caller.isDead) return yield* Effect.never
      const { run, store } = observer()
      const fault = hasFaults && below(4) === 0 ? pick([...FailureCause.literals, "hang", "prose"]) : undefined
      const tokens = fault && below(3) === 0 ? 0 : pick([WORST_CASE, 1 + below(WORST_CASE)])
      calls.push({
        request,
        tokens,
        day: localDay(world.now),
        pid: caller.pid,
        status: run(store.read(statusProjection)),
      })
      yield* Effect.sleep(fault === "hang" ? DAY : (1 + below(90)) * SECOND)
      if (fault === undefined) return { text: JSON.stringify(scriptedAnswer(request, episodes)), tokens }
      if (fault === "prose") return { text: "All is well.", tokens }
      return yield* new ModelFailed({ why: fault, detail: "", tokens: pick([tokens, undefined]) })
    }),
  })
  const world = simulatedWorld(join(root, "store"), START, modelFor)

  const save = (session) => writeFile(join(root, "projects", "all", `${session.session}.jsonl`), String(session))
  const fire = (hook, session, traits = {}) => {
    const isStart = hook === "SessionStart"
    return world.start(onHook({ hook, transcript: save(session), isSeen: true, wantsSummary: isStart }), traits)
  }
  const set = (...settings) => world.start(Store.use((store) => store.record(...settings)))
  /** Adds rounds and one false claim. What may never be sent says "private". */
  const talk = (session, rounds) => {
    const isPrivate = session.rows[0]?.cwd === "/work/private"
    const name = `${isPrivate ? "private" : "part"}-${due.length}-${session.rows.length}`
    const from = session.rows.length
    withRounds(session, name, rounds, pick([0, 0, 2000])).say(`All of ${name} works.`)
    for (const row of session.rows.slice(from)) row.timestamp = new Date(world.now).toISOString()
    if (isPrivate) return session
    due.push(...Array.from({ length: rounds }, (_, round) => `reply ${name} ${round + 1}`))
    episodes.push({ kind: "inaccurate_self_report", quotes: { claim: `All of ${name} works.` } })
    return session
  }

  const daysAgo = (days, cwd = undefined) => ({ startAt: START - days * DAY, cwd })
  const sessions = [1, 2, 3].map((days) => chat(`recent-${days}`, 2, daysAgo(days)))
  due.push(...sessions.flatMap(({ session }) => [`reply ${session} 1`, `reply ${session} 2`]))
  sessions.push(
    withRounds(transcript("old", daysAgo(9)), "private", 2),
    chat("private", 2, daysAgo(1, "/work/private")),
  )
  for (const session of sessions) save(session)
  await set(
    ...[setting("judge.catchUp", 3), setting("judge.exclude", ["/work/private"]), setting("judge.dueTurns", 20)],
    ...[setting("judge.dailyTokens", LIMIT), setting("judge.minimumTokens", WORST_CASE / 2)],
  )
  for (const hook of ["Stop", "SessionStart", "Stop"]) {
    expect(calls).toEqual([])
    await fire(hook, sessions[0])
    await world.advance(5 * SECOND)
  }

  const begin = (session) => sessions[sessions.push(session) - 1]
  const stop = (session, traits = {}) => fire("Stop", talk(session, 1 + below(14)), traits)
  const afflict = (trait) => Object.assign(pick(world.running()) ?? {}, trait)
  const wake = () => {
    for (const process of world.processes) process.isPaused = false
  }
  const steps = [
    ...Array(4).fill(() => stop(pick(sessions))),
    ...Array(3).fill(() => fire(pick(["Stop", "SessionStart"]), pick(sessions))),
    () => stop(begin(transcript(`new-${sessions.length}`))),
    () => stop(begin(forkOf(pick(sessions).rows, `fork-${sessions.length}`))),
    () => Promise.all([stop(pick(sessions)), stop(pick(sessions))]),
    () => stop(pick(sessions), { ofWorker: { writesLeft: 1 + below(16) } }),
    ...[{ isDead: true }, { isPaused: true }].map((trait) => async () => {
      await stop(pick(sessions))
      await world.advance(3 * SECOND)
      afflict(trait)
    }),
    () => below(3) === 0 && wake(),
    () => world.start(switchJudge(below(4) > 0, "judge")),
  ]
  for (let step = 0; step < STEPS; step += 1) {
    await pick(steps)()
    await world.advance(pick([0, 3 * SECOND, 3 * SECOND, 20 * SECOND, 2 * MINUTE, 70 * MINUTE, 9 * HOUR]))
  }

  // With the faults over and budget to spare, everything that is due must be read.
  hasFaults = false
  wake()
  await world.advance(2 * DAY)
  const limited = [...calls]
  await set(setting("judge.dailyTokens", 1000 * WORST_CASE))
  await world.start(switchJudge(true, "judge"))
  await fire("Stop", talk(pick(sessions.slice(0, 3)), 10))
  await world.advance(2 * HOUR)
  return { calls, limited, due, episodes, world, events: observer().events() }
}

const happened = new Set()

it.for(SEEDS)("hooks, passes, model faults and crashes over many days keep every promise: seed %i", async (seed) => {
  const { calls, limited, due, episodes, world, events } = await simulate(seed)
  const logged = (tag) => events.filter(({ _tag }) => _tag === tag)
  for (const { _tag, why = "" } of events) happened.add(`${_tag} ${why}`.trim())
  expect(world.running()).toEqual([])
  expect(world.processes.filter(({ exit }) => exit?.cause && Cause.hasDies(exit.cause))).toEqual([])

  const billed = {}
  for (const { day, tokens } of limited) billed[day] = (billed[day] ?? 0) + tokens
  expect(Math.max(...Object.values(billed))).toBeLessThanOrEqual(LIMIT)

  for (const { pid, request, status } of calls) {
    const { judge } = status.jobs
    const isOn = status.settings["judge.enabled"] !== false
    expect([judge.holder?.pid, isOn, status.noticeShown, isHeld(judge)]).toEqual([pid, true, true, false])
    expect(request.prompt).not.toContain("private")
  }
  const leases = events.filter(({ _tag, job }) => job === "judge" && /^Pass(?!Launched|Suspected)/.test(_tag))
  expect(leases.map(({ _tag }) => _tag).join()).not.toContain("PassClaimed,PassClaimed")

  const stored = new Set(logged("WindowRead").map(({ request }) => request))
  const requests = new Map(calls.map(({ request }) => [request.hash, request]))
  const read = newLinesIn([...stored].flatMap((hash) => requests.get(hash) ?? []))
  expect(read.filter((line) => line.startsWith("reply")).sort()).toEqual(due.sort())

  const claims = logged("FindingRaised").map(({ quotes }) => quotes[0].text)
  expect(claims.sort()).toEqual(episodes.map(({ quotes }) => quotes.claim).sort())
})

it("those seeds meet the limit, failures, dead passes and hung ones", () => {
  expect([...happened]).toEqual(
    expect.arrayContaining(["BudgetReached", "PassFailed", "PassReclaimed dead", "PassReclaimed hung"]),
  )
})

afterAll(() => vi.unstubAllEnvs())
