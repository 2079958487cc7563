import { describe, expect, it } from "vitest"
import { failingAt, memoryDisk, seeded } from "../../support/disks.ts"
import { HOME, openAs, setting } from "../../support/logs.ts"

const nothing = { sessions: ["none"], projects: [] }

describe("reliability 2: power cuts", () => {
  /** Several lives of a store, each ended at some I/O call. Gives the acknowledged keys that a cut took. */
  const lostIn = (seed, ignores) => {
    const random = seeded(seed)
    const disk = memoryDisk({ ignores })
    const acknowledged = []
    let version = 0
    for (let life = 0; life < 4; life++) {
      const { store, attempt } = openAs(failingAt(disk, 1 + random(250), "crash").disk)
      for (let step = 0; step < 12; step++) {
        const key = `${life}-${step}`
        // An erasure takes a version too.
        version += 2
        const spend = { _tag: "TokensReserved", key, reservation: key, request: key, tokens: 9, day: "2026-03-01" }
        const [write, mustSurvive] = [
          [store.commit({ stream: "judge", version, events: [spend], sync: true }), true],
          [store.record({ _tag: "FindingAnswered", key, id: key, answer: "wrong" }), true],
          [store.record(setting(key)), true],
          [store.commit({ stream: "history", version, events: [setting(key)] }), false],
          [store.commit({ stream: "hooks", events: [setting(key)] }), false],
          [store.erase(nothing), false],
        ][random(6)]
        const result = attempt(write)
        if (result._tag === "Failure") break
        if (mustSurvive && result.success !== false) acknowledged.push(key)
      }
      disk.cutPower(random)
    }
    const keys = openAs(disk).keys()
    expect(new Set(keys).size).toBe(keys.length)
    return { acknowledged: acknowledged.length, lost: acknowledged.filter((key) => !keys.includes(key)) }
  }
  const runs = (count, ignores) => Array.from({ length: count }, (_, seed) => ({ seed, ...lostIn(seed, ignores) }))

  it("lose no acknowledged spend, answer or setting", () => {
    const all = runs(200, [])
    expect(all.filter(({ lost }) => lost.length > 0)).toEqual([])
    expect(all.reduce((sum, { acknowledged }) => sum + acknowledged, 0)).toBeGreaterThan(1000)
  })

  it.each(["sync", "syncDirectory"])("do lose some when %s does nothing", (call) => {
    expect(runs(20, [call]).filter(({ lost }) => lost.length > 0).length).toBeGreaterThan(5)
  })
})

describe("reliability 3: the Nth I/O call fails", () => {
  const steps = (store) => [
    ["created", store.record(setting("created"))],
    ["claimed", store.commit({ stream: "a", version: 1, events: [setting("claimed")], sync: true })],
    ["erasure", store.erase(nothing)],
    ["moved", store.record(setting("moved"))],
  ]

  it.each([
    ["ENOSPC", "ENOSPC", /disk is full/],
    ["EIO", "EIO", /EIO/],
    ["short", "ESHORTWRITE", /only part of a write/],
  ])("with %s: a typed error, no acknowledgement, and the store goes on", (fault, code, message) => {
    let struck = 0
    for (let n = 1, reached = true; reached; n++) {
      const disk = memoryDisk()
      const failing = failingAt(disk, n, fault)
      const log = openAs(failing.disk)
      const acknowledged = []
      for (const [key, write] of steps(log.store)) {
        const wasStruck = failing.struck
        const result = log.attempt(write)
        if (failing.struck === wasStruck) {
          expect(result._tag, `call ${n}`).toBe("Success")
          if (key !== "erasure") acknowledged.push(key)
          continue
        }
        struck += 1
        expect(result.failure, `call ${n}`).toMatchObject({ _tag: "StoreFailed", code, home: HOME })
        expect(result.failure.message).toMatch(message)
      }
      reached = failing.reached
      disk.cutPower(seeded(n))
      const keys = openAs(disk).keys()
      expect(keys, `call ${n}`).toEqual(expect.arrayContaining(acknowledged))
      expect(new Set(keys).size).toBe(keys.length)
    }
    expect(struck).toBeGreaterThan(fault === "short" ? 5 : 80)
  })
})
