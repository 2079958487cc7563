import { setImmediate } from "node:timers/promises"
import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import { Disk, nodeDisk } from "../../src/events/platform/disk.ts"
import { Processes } from "../../src/events/platform/processes.ts"
import { ChooseModel } from "../../src/pipeline/judge/choose-model.ts"
import { openStore } from "../../src/pipeline/open-store.ts"
import { Launcher } from "../../src/plugin/hooks/launcher.ts"
import { work } from "../../src/plugin/hooks/work.ts"

/**
 * A machine's processes and clock, simulated in this process over a real store. Nothing in it waits for real I/O or
 * time, so the same steps always give the same run. A process sleeps on while `isPaused`, does nothing more once
 * `isDead`, and dies part-way through a write when `writesLeft` runs out.
 */
export const simulatedWorld = (home, startAt, modelFor) => {
  const world = { now: startAt, processes: [], timers: new Set(), activity: 0 }

  const clockOf = (owner) => {
    const millis = () => {
      world.activity += 1
      return world.now
    }
    const nanos = () => BigInt(millis()) * 1_000_000n
    return {
      ...{ currentTimeMillisUnsafe: millis, currentTimeMillis: Effect.sync(millis) },
      ...{ currentTimeNanosUnsafe: nanos, currentTimeNanos: Effect.sync(nanos) },
      ...{ monotonicTimeNanosUnsafe: nanos, monotonicTimeNanos: Effect.sync(nanos) },
      sleep: (duration) =>
        Effect.callback((resume) => {
          const timer = { owner, at: world.now + Duration.toMillis(duration), fire: () => resume(Effect.void) }
          world.timers.add(timer)
          return Effect.sync(() => world.timers.delete(timer))
        }),
    }
  }

  const diskOf = (owner) => ({
    ...nodeDisk,
    syncDirectory: () => undefined,
    open: (path, mode) => {
      world.activity += 1
      if (owner.isDead) throw new Error("killed")
      const file = nodeDisk.open(path, mode)
      const append = (bytes) => {
        if (--owner.writesLeft > 0) return file.append(bytes)
        owner.isDead = true
        file.append(bytes.subarray(0, bytes.length * (owner.pid % 3) * 0.5))
        throw new Error("killed")
      }
      return { ...file, append, sync: () => undefined }
    },
  })

  const isRunning = ({ pid }) => world.running().some((other) => other.pid === pid)

  /** Lets every process go on until all of them wait for the clock. */
  const settle = async () => {
    for (let quiet = 0; quiet < 8; ) {
      const before = world.activity
      await setImmediate()
      quiet = world.activity === before ? quiet + 1 : 0
    }
  }

  const spawn = (program, traits = {}) => {
    const self = { pid: world.processes.length + 1, writesLeft: Number.POSITIVE_INFINITY, ...traits }
    world.processes.push(self)
    const services = program.pipe(
      Effect.provide(openStore(home)),
      Effect.provideService(Clock.Clock, clockOf(self)),
      Effect.provideService(Disk, diskOf(self)),
      Effect.provideService(Processes, { self: () => ({ pid: self.pid }), isRunning }),
      Effect.provideService(ChooseModel, () => modelFor(self)),
      Effect.provideService(Launcher, (order) => Effect.sync(() => spawn(work(order), traits.ofWorker))),
    )
    Effect.runFork(Effect.andThen(Effect.yieldNow, services)).addObserver((exit) => {
      self.exit = exit
    })
  }

  return Object.assign(world, {
    running: () => world.processes.filter(({ isDead, exit }) => !isDead && !exit),
    /** Starts a process. `ofWorker` holds the traits of any worker that it launches. */
    start: (program, traits = {}) => {
      spawn(program, traits)
      return settle()
    },
    advance: async (milliseconds) => {
      const end = world.now + milliseconds
      for (;;) {
        const due = [...world.timers].filter(({ owner, at }) => at <= end && !owner.isPaused && !owner.isDead)
        const [next] = due.sort((a, b) => a.at - b.at)
        if (!next) break
        world.now = Math.max(world.now, next.at)
        world.timers.delete(next)
        next.fire()
        await settle()
      }
      world.now = end
    },
  })
}
