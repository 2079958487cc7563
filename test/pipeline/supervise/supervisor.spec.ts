import { describe, expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as TestClock from "effect/testing/TestClock"
import { Disk } from "../../../src/events/platform/disk.ts"
import { Processes } from "../../../src/events/platform/processes.ts"
import { openStore } from "../../../src/pipeline/open-store.ts"
import { mayLaunch } from "../../../src/pipeline/supervise/decide.ts"
import { claim, claimWhenFree, runPass } from "../../../src/pipeline/supervise/run-pass.ts"
import { callOff } from "../../../src/pipeline/supervise/take-over.ts"
import { statusProjection } from "../../../src/projections/status/status.ts"
import { Store } from "../../../src/projections/store/store.ts"
import { memoryDisk } from "../../support/disks.ts"
import { commitBytes, diskHolding, HOME, LOG, openAs, setting } from "../../support/logs.ts"

const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000]

/** One store on a disk in memory, and processes that live until the test kills them. */
const world = (disk = memoryDisk()) => {
  const dead = new Set()
  let pids = 0
  /** Gives a way to run effects as a new process, with its own views of the store. */
  const spawn = Effect.suspend(() => {
    const pid = ++pids
    const processes = { self: () => ({ pid }), isRunning: (holder) => !dead.has(holder.pid) }
    const layer = openStore(HOME).pipe(Layer.provide(Layer.succeed(Disk, disk)), Layer.fresh)
    return Effect.map(Layer.build(layer), (context) => ({
      kill: () => dead.add(pid),
      run: (effect) => effect.pipe(Effect.provideContext(context), Effect.provideService(Processes, processes)),
    }))
  })
  /** As a hook's worker would: only when the lease is free and the job clear of its backoff. */
  const start = Effect.fnUntraced(function* (job) {
    const process = yield* spawn
    const lease = yield* process.run(claim(job, `pass-${pids}`, ({ jobs }, now) => mayLaunch(jobs[job], now)))
    if (typeof lease === "string") return lease
    return { ...process, lease, work: (effect) => Effect.exit(process.run(runPass(job, lease, effect))) }
  })
  const reader = () => openAs(disk)
  return {
    ...{ spawn, start },
    record: (...events) => Effect.flatMap(spawn, ({ run }) => run(Store.use((store) => store.record(...events)))),
    logged: (tag) =>
      reader()
        .events()
        .filter(({ _tag }) => _tag === tag),
    health: (job) => reader().run(Store.use((store) => store.read(statusProjection))).jobs[job],
  }
}

const failing = Effect.fail(new Error("no luck"))
let reservations = 0
const reserve = ({ lease }, settledAt = undefined) => {
  const reservation = `r${++reservations}`
  const settled = settledAt === undefined ? [] : [{ _tag: "TokensSettled", reservation, tokens: settledAt }]
  return lease.append({
    events: [{ _tag: "TokensReserved", reservation, request: "q", tokens: 9, day: "d" }, ...settled],
  })
}

const failJudge = Effect.fnUntraced(function* ({ start }, tokens) {
  yield* TestClock.adjust(24 * HOUR)
  const pass = yield* start("judge")
  yield* pass.work(Effect.andThen(reserve(pass, tokens), failing))
})

describe("the backoff", () => {
  it.effect("waits 5 min, 30 min, 2 h, 12 h and then 24 h each time, to the millisecond", () =>
    Effect.gen(function* () {
      const { start, logged } = world()
      let pass = yield* start("history")
      for (const wait of [5 * MINUTE, 30 * MINUTE, 2 * HOUR, 12 * HOUR, ...Array(5).fill(24 * HOUR)]) {
        yield* pass.work(failing)
        yield* TestClock.adjust(wait - 1)
        expect(yield* start("history")).toBe("declined")
        yield* TestClock.adjust(1)
        pass = yield* start("history")
      }
      expect(logged("PassClaimed")).toHaveLength(10)
      expect(logged("PassFailed")[0]).toMatchObject({ cause: "no luck", paid: false, retryAt: 5 * MINUTE })
    }),
  )

  it.effect("starts over after a success", () =>
    Effect.gen(function* () {
      const { start, health } = world()
      for (const work of [failing, failing, Effect.void, failing]) {
        yield* TestClock.adjust(HOUR)
        yield* (yield* start("history")).work(work)
      }
      expect(health("history").retryAt).toBe(4 * HOUR + 5 * MINUTE)
    }),
  )

  it.effect("is not made longer by a clock that is set back", () =>
    Effect.gen(function* () {
      const { start } = world()
      yield* TestClock.setTime(1000 * HOUR)
      yield* (yield* start("history")).work(failing)
      yield* TestClock.setTime(HOUR)
      expect(yield* start("history")).toHaveProperty("lease")
    }),
  )

  it.effect("holds back neither the other job nor a typed command", () =>
    Effect.gen(function* () {
      const { start, spawn } = world()
      yield* (yield* start("history")).work(failing)
      expect(yield* start("judge")).toHaveProperty("lease")
      expect(yield* (yield* spawn).run(claimWhenFree("history", Effect.void))).toHaveProperty("pass")
    }),
  )
})

describe("a running pass", () => {
  it.effect("heartbeats every 30 s and ends itself at its deadline", () =>
    Effect.gen(function* () {
      for (const [job, minutes] of Object.entries({ history: 15, judge: 60 })) {
        const { start, logged } = world()
        yield* Effect.forkChild((yield* start(job)).work(Effect.never))
        yield* TestClock.adjust(minutes * MINUTE - 1)
        expect([logged("HeartbeatSent").length, logged("PassFailed")]).toEqual([minutes * 2 - 1, []])
        yield* TestClock.adjust(1)
        expect(logged("PassFailed")[0].cause).toContain(`${minutes}-minute limit`)
      }
    }),
  )

  it.effect("writes nothing to a store that was deleted and begun again under it", () =>
    Effect.gen(function* () {
      const disk = memoryDisk()
      const { start, record, logged } = world(disk)
      const pass = yield* start("judge")
      disk.remove(LOG)
      yield* record(setting("new"))
      expect((yield* Effect.flip(reserve(pass)))._tag).toBe("LeaseLost")
      expect(logged("TokensReserved")).toEqual([])
    }),
  )

  it.effect("makes a typed command wait, and say so once", () =>
    Effect.gen(function* () {
      const { start, spawn, logged } = world()
      yield* Effect.forkChild((yield* start("history")).work(Effect.sleep(5 * SECOND)))
      let said = 0
      const onWait = Effect.sync(() => void said++)
      const typed = yield* Effect.forkChild((yield* spawn).run(claimWhenFree("history", onWait)))
      yield* TestClock.adjust(4 * SECOND)
      expect(logged("PassClaimed")).toHaveLength(1)
      yield* TestClock.adjust(2 * SECOND)
      yield* Fiber.join(typed)
      expect([logged("PassClaimed").length, said]).toEqual([2, 1])
    }),
  )

  it.effect("is no failure when interrupted, and its work stays due", () =>
    Effect.gen(function* () {
      const { start, health } = world()
      const running = yield* Effect.forkChild((yield* start("history")).work(Effect.never))
      yield* TestClock.adjust(SECOND)
      yield* Fiber.interrupt(running)
      expect(health("history")).toMatchObject({ holder: null, failures: [], unfinished: true })
    }),
  )

  it.effect("stops at its next heartbeat once called off", () =>
    Effect.gen(function* () {
      const { start, spawn, logged, health } = world()
      const running = yield* Effect.forkChild((yield* start("judge")).work(Effect.never))
      yield* (yield* spawn).run(callOff("judge"))
      yield* TestClock.adjust(30 * SECOND)
      expect(String(yield* Fiber.join(running))).toContain("LeaseLost")
      expect([logged("HeartbeatSent"), health("judge").failures]).toEqual([[], []])
    }),
  )
})

describe("taking over", () => {
  it.effect("is at once when the holder is dead", () =>
    Effect.gen(function* () {
      const { start, logged } = world()
      const first = yield* start("history")
      expect(yield* start("history")).toBe("busy")
      first.kill()
      expect(yield* start("history")).toHaveProperty("lease")
      expect(logged("PassReclaimed")).toMatchObject([{ pass: first.lease.pass, why: "dead" }])
    }),
  )

  it.effect("needs a passed deadline, a suspicion, and two more silent heartbeats when it lives", () =>
    Effect.gen(function* () {
      const { start, logged } = world()
      yield* start("history")
      yield* TestClock.adjust(15 * MINUTE)
      expect([yield* start("history"), logged("PassSuspected").length]).toEqual(["busy", 0])
      yield* TestClock.adjust(1000 * HOUR)
      expect([yield* start("history"), logged("PassSuspected").length]).toEqual(["busy", 1])
      yield* TestClock.adjust(MINUTE - 1)
      expect([yield* start("history"), logged("PassSuspected").length]).toEqual(["busy", 1])
      yield* TestClock.adjust(1)
      expect(yield* start("history")).toHaveProperty("lease")
      expect(logged("PassReclaimed")).toMatchObject([{ why: "hung" }])
    }),
  )

  it.effect("spares a suspect that heartbeats, as after a laptop's sleep", () =>
    Effect.gen(function* () {
      const { start, logged, health } = world()
      const sleeper = yield* start("history")
      yield* TestClock.adjust(9 * HOUR)
      yield* start("history")
      yield* Effect.forkChild(sleeper.work(Effect.sleep(100 * SECOND)))
      yield* TestClock.adjust(90 * SECOND)
      expect(yield* start("history")).toBe("busy")
      yield* TestClock.adjust(10 * SECOND)
      expect([logged("PassReclaimed"), health("history").finishedAt]).toEqual([[], 9 * HOUR + 100 * SECOND])
    }),
  )

  it.effect("fences the old holder, even after its successor has finished", () =>
    Effect.gen(function* () {
      const { start, logged } = world()
      const old = yield* start("judge")
      old.kill()
      yield* (yield* start("judge")).work(Effect.void)
      for (const step of [old.lease.confirm, old.lease.append({ events: [setting("late")] })])
        expect((yield* Effect.flip(step))._tag).toBe("LeaseLost")
      yield* old.work(failing)
      expect([logged("SettingChanged"), logged("PassFailed")]).toEqual([[], []])
    }),
  )

  it.effect("leaves alone a job that a newer release has claimed", () =>
    Effect.gen(function* () {
      const { start } = world(diskHolding(commitBytes({ id: "c", format: 99, stream: "judge", version: 1 })))
      expect((yield* Effect.flip(start("judge")))._tag).toBe("NewerRelease")
      expect(yield* start("history")).toHaveProperty("lease")
    }),
  )
})

describe("the hold", () => {
  it.effect("comes with the third paid failure, whatever free ones lie between, and lasts until resumed", () =>
    Effect.gen(function* () {
      const judge = world()
      // A call that was never settled may have been billed.
      for (const tokens of [5, 0, 0, undefined, 0, 0, 0, 5]) yield* failJudge(judge, tokens)
      expect(judge.logged("PassFailed").flatMap(({ paid }, index) => (paid ? index : []))).toEqual([0, 3, 7])
      yield* TestClock.adjust(1000 * HOUR)
      expect(yield* judge.start("judge")).toBe("declined")
      yield* judge.record({ _tag: "JobResumed", job: "judge" })
      expect(yield* judge.start("judge")).toHaveProperty("lease")
    }),
  )

  it.effect("does not come when a success lies between", () =>
    Effect.gen(function* () {
      const judge = world()
      for (let streak = 0; streak < 2; streak++) {
        yield* failJudge(judge, 5)
        yield* failJudge(judge, 5)
        yield* TestClock.adjust(HOUR)
        yield* (yield* judge.start("judge")).work(Effect.void)
      }
      expect(judge.logged("PassFinished")).toHaveLength(2)
    }),
  )

  it.effect("counts a pass that dies after a billed call, so that a crash cannot spend without end", () =>
    Effect.gen(function* () {
      const { start, health } = world()
      for (let crashes = 0; crashes < 3; crashes++) {
        const pass = yield* start("judge")
        yield* reserve(pass)
        pass.kill()
      }
      expect(yield* start("judge")).toBe("declined")
      expect(health("judge")).toMatchObject({ holder: null, paidFailures: 3 })
    }),
  )
})
