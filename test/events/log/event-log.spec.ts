import { describe, expect, it } from "vitest"
import { headOf } from "../../../src/events/log/cursor.ts"
import { EventLog } from "../../../src/events/log/event-log.ts"
import { takeOver } from "../../../src/pipeline/supervise/take-over.ts"
import { statusProjection } from "../../../src/projections/status/status.ts"
import { intercepted, memoryDisk } from "../../support/disks.ts"
import { commitBytes, diskHolding, HOME, LOG, openAs, serialCommits, setting } from "../../support/logs.ts"

describe("streams", () => {
  it("gives a version to its first claim, in each stream apart", () => {
    const disk = memoryDisk()
    const [one, other] = [openAs(disk), openAs(disk)]
    const wins = [one.claim("a", 1, "first"), other.claim("a", 1, "second"), other.claim("b", 1, "elsewhere")]
    expect(wins).toEqual([true, false, true])
    expect(openAs(disk).keys()).toEqual(["first", "elsewhere"])
    expect(disk.text(HOME)).not.toContain("second")
  })

  it("fences a writer that is overtaken between its check and its write", () => {
    const disk = memoryDisk()
    const overtaken = intercepted(disk, (name, call, args) => {
      if (name === "append") openAs(disk).claim("a", 1, "replacement")
      return call(...args)
    })
    const paused = openAs(overtaken)
    expect(paused.claim("a", 1, "stale")).toBe(false)
    expect(paused.run(paused.store.read(statusProjection)).settings).toEqual({ replacement: true })
    expect(paused.verify()).toMatchObject({ commits: 1, lostClaims: 1, problems: [] })
  })

  it("counts a newer format's commit by its envelope, and leaves its job alone", () => {
    const newer = commitBytes({ id: "n", format: 99, stream: "judge", version: 7, events: { shape: "new" } })
    const log = openAs(diskHolding(newer))
    expect(log.claim("judge", 7, "late")).toBe(false)
    expect(headOf(log.run(log.store.viewed(statusProjection)).cursor, "judge")).toMatchObject({
      version: 7,
      format: 99,
    })
    expect(log.run(takeOver("judge", () => setting("claimed")))).toEqual({ outcome: "newer_release" })
  })

  it("keeps and counts unknown events, and folds the known ones beside them", () => {
    const events = [{ _tag: "FromLater", n: 1 }, { _tag: "SettingChanged", key: 5 }, null, setting("known")]
    const log = openAs(diskHolding(commitBytes({ id: "a", events })))
    expect(log.events()).toEqual(events)
    expect(log.verify()).toMatchObject({ events: 4, unknownEvents: 3, problems: [] })
    expect(log.run(log.store.read(statusProjection)).settings).toEqual({ known: true })
  })
})

describe("append", () => {
  it.each([
    ["is too large", { stream: "user", events: [setting("k", "é".repeat(128_000))] }],
    ["has a stream name that readers reject", { stream: "a b", events: [] }],
    ["has a version that is not whole", { stream: "a", version: 1.5, events: [] }],
  ])("refuses a commit that %s", (_, draft) => {
    const disk = memoryDisk()
    const log = openAs(disk)
    expect(log.attempt(log.store.commit(draft)).failure._tag).toBe("StoreFailed")
    expect(disk.list(HOME)).toEqual([])
  })

  it("starts again when the log is put back to a shorter copy under a running process", () => {
    const disk = memoryDisk()
    const log = openAs(disk)
    log.record(setting("old"))
    const backup = disk.bytes(LOG)
    log.record(setting("rolled back", "x".repeat(500)))
    disk.put(LOG, backup)
    log.record(setting("new"))
    expect(log.run(log.store.read(statusProjection)).settings).toEqual({ old: true, new: true })
  })

  it("creates nothing until something is written", () => {
    const disk = memoryDisk()
    const log = openAs(disk)
    expect(log.verify()).toMatchObject({ commits: 0, unfinishedBytes: 0, problems: [] })
    expect(log.run(EventLog.use(({ start }) => start)).file).toBe(1)
    expect(disk.list(HOME)).toEqual([])
  })
})

describe("reliability 1: the log cut at every byte", () => {
  const commits = serialCommits(["a", "user", "a", "b", "a"])
  const pieces = commits.map((commit) => commitBytes({ ...commit, events: [setting(commit.id, "é\n😀")] }))
  const whole = Buffer.concat(pieces)
  const endingBy = (cut) => commits.filter((_, index) => Buffer.concat(pieces.slice(0, index + 1)).length <= cut)
  const ids = (some) => some.map(({ id }) => id)

  it("opens exactly the complete commits, and takes the next append", () => {
    for (let cut = 0; cut <= whole.length; cut++) {
      const disk = diskHolding(whole.subarray(0, cut))
      const log = openAs(disk)
      expect(log.keys(), `cut at ${cut}`).toEqual(ids(endingBy(cut)))
      expect(log.verify().problems).toEqual([])

      // The append ends the torn line, which completes a commit that lacked only its newline.
      const versionAt = (end) => endingBy(end).filter(({ stream }) => stream === "a").length
      const wins = versionAt(cut + 1) === versionAt(cut)
      expect(log.claim("a", versionAt(cut) + 1, "claim"), `cut at ${cut}`).toBe(wins)
      log.record(setting("next"))
      expect(openAs(disk).keys()).toEqual([...ids(endingBy(cut + 1)), ...(wins ? ["claim"] : []), "next"])
      expect(disk.bytes(LOG).subarray(0, cut).equals(whole.subarray(0, cut))).toBe(true)
    }
  })
})
