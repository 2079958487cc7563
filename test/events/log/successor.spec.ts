import { describe, expect, it } from "vitest"
import { logFilePath } from "../../../src/events/store-paths.ts"
import { Store } from "../../../src/projections/store/store.ts"
import { intercepted, memoryDisk } from "../../support/disks.ts"
import { commitBytes, diskHolding, HOME, LOG, openAs, setting } from "../../support/logs.ts"

const session = (id) => ({ sessions: [id], projects: [] })
const said = (thread, text) => [
  { _tag: "Opened", thread, session: thread },
  { _tag: "Said", thread, uuid: `${thread}-1`, text },
]
const seal = (erase) => commitBytes({ id: "s", stream: "seal", version: 1, events: [{ _tag: "LogSealed", erase }] })
const start = commitBytes({ id: "a", events: [setting("before"), ...said("one", "SECRET"), ...said("two", "PRIVATE")] })

/** A disk on which `interruption` happens just before the first call that matches. */
const interruptedAt = (disk, matches, interruption) => {
  let pending = true
  return intercepted(disk, (name, call, args) => {
    if (pending && matches(name, args)) {
      pending = false
      interruption()
    }
    return call(...args)
  })
}
const isWrite = (name) => name === "append"

describe("the seal", () => {
  it("makes a later commit lose, which is then retried in the successor", () => {
    const disk = diskHolding(start)
    const sealIt = () => disk.open(LOG, "append").append(seal(session("one")))
    openAs(interruptedAt(disk, isWrite, sealIt)).record(setting("late"))
    expect(disk.list(HOME)).toEqual(["events-000002.ndjson"])
    expect(openAs(disk).keys()).toEqual(["before", "late"])
  })

  it("fences a pass that holds a job, and keeps other streams' versions", () => {
    const disk = memoryDisk()
    const pass = openAs(disk)
    for (const stream of ["history", "other"]) pass.claim(stream, 1, stream)
    const eraser = openAs(disk)
    eraser.run(eraser.store.erase(session("one")))
    expect([pass.claim("history", 2, "x"), pass.claim("other", 1, "x")]).toEqual([false, false])
    expect([pass.claim("history", 3, "x"), pass.claim("other", 2, "x")]).toEqual([true, true])
    expect(pass.verify().problems).toEqual([])
  })

  it("is finished by anyone who finds it without a successor", () => {
    const disk = diskHolding(Buffer.concat([start, seal(session("one")), commitBytes({ id: "after" })]))
    expect(openAs(disk).keys()).toEqual(["before"])
    expect(disk.text(HOME)).not.toContain("SECRET")
    expect(disk.text(HOME)).toContain("PRIVATE")
  })

  it("stops a hook, which neither finishes it nor writes past it", () => {
    const sealed = Buffer.concat([start, seal(session("one"))])
    const disk = diskHolding(sealed)
    const hook = openAs(disk, HOME, Store.layer(HOME, { upcaster: "none" }))
    expect(hook.attempt(hook.store.record(setting("x"))).failure._tag).toBe("LogMoved")
    expect(disk.text(HOME)).toBe(String(sealed))
  })

  it("is left alone when it asks for something that this release does not know", () => {
    const events = [{ _tag: "LogSealedV2" }]
    const disk = diskHolding(Buffer.concat([start, commitBytes({ id: "s", stream: "seal", version: 1, events })]))
    const log = openAs(disk)
    expect(log.attempt(log.store.record(setting("x"))).failure.message).toMatch(/upgrade/)
    expect(disk.list(HOME)).toEqual(["events-000001.ndjson"])
  })

  it("carries out two erasures and keeps a setting, whichever I/O call of the one the other interrupts", () => {
    for (let n = 1, reached = true; reached; n++) {
      const disk = diskHolding(start)
      let calls = 0
      reached = false
      const other = openAs(disk)
      const interruption = () => {
        reached = true
        other.record(setting("between"))
        other.run(other.store.erase(session("two")))
      }
      const first = openAs(interruptedAt(disk, () => ++calls === n, interruption))
      first.run(first.store.erase(session("one")))
      if (!reached) break
      expect(disk.text(HOME), `call ${n}`).not.toMatch(/SECRET|PRIVATE/)
      expect(disk.list(HOME)).toEqual(["events-000003.ndjson"])
      expect(other.keys()).toEqual(["before", "between"])
    }
  })

  it("keeps a commit out of an erased file that a stalled process has brought back", () => {
    const disk = memoryDisk()
    const eraseMeanwhile = () => {
      const other = openAs(disk)
      other.run(other.store.erase(session("one")))
    }
    openAs(interruptedAt(disk, (name) => name === "makeDirectory", eraseMeanwhile)).record(setting("first"))
    expect(openAs(disk).keys()).toEqual(["first"])
  })
})

describe("the successor", () => {
  const erased = (erase, events, ...more) => {
    const disk = diskHolding(Buffer.concat([commitBytes({ id: "a", format: 99, events }), ...more, seal(erase)]))
    return { left: openAs(disk).events().slice(0, -1), text: String(disk.bytes(logFilePath(HOME, 2))) }
  }

  it("erases from events of a later release by their field names, and keeps the others", () => {
    const gone = [
      ...said("one", "x"),
      { _tag: "Quoted", thread: "two", quotes: [{ nested: { uuid: "one-1" } }] },
      { _tag: "Summarised", threads: ["two", "one"] },
      { _tag: "Said", thread: "two", uuid: "never-read-from-one", origin: "one" },
    ]
    const kept = [...said("two", "y"), { _tag: "Summarised", threads: ["three"] }, { _tag: "Spent", tokens: 4 }]
    const { left, text } = erased(session("one"), [...gone, ...kept])
    expect(left).toEqual(kept)
    expect(text).toContain('"format":99')
  })

  it("takes a project's facts, and its sessions' subagents wherever they worked", () => {
    const kept = [{ _tag: "Noted", project: "/other" }]
    const gone = [
      { _tag: "Noted", project: "/shop" },
      { _tag: "Opened", thread: "main", session: "s", subagent: false, project: "/shop" },
      { _tag: "Opened", thread: "sub", session: "s", subagent: true, project: "/other" },
      { _tag: "Said", thread: "sub", uuid: "u" },
    ]
    expect(erased({ sessions: [], projects: ["/shop"] }, [...gone, ...kept]).left).toEqual(kept)
  })

  it("drops torn lines and lost claims, whose text no view shows", () => {
    const claim = (id, text) => commitBytes({ id, stream: "a", version: 1, events: [setting(text)] })
    const lines = [claim("b", "won"), claim("c", "SECRET"), claim("d", "SECRET").subarray(0, -4)]
    expect(erased(session("one"), [], ...lines).text).not.toContain("SECRET")
  })

  it("lists any number of erased rows in commits that can be read", () => {
    const rows = (page) => Array.from({ length: 4000 }, (_, n) => ({ thread: "one", uuid: `${page}-${n}` }))
    const pages = [0, 1, 2, 3].map((page) => commitBytes({ id: `p${page}`, events: rows(page) }))
    const log = openAs(diskHolding(Buffer.concat([start, ...pages, seal(session("one"))])))
    expect(log.events().flatMap(({ rows }) => rows ?? [])).toHaveLength(16_001)
    expect(log.verify().problems).toEqual([])
  })
})
