import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs"
import { describe, expect, it } from "vitest"
import { nodeDisk } from "../../../src/events/platform/disk.ts"
import { logFilePath, snapshotsPath } from "../../../src/events/store-paths.ts"
import { openStore } from "../../../src/pipeline/open-store.ts"
import { hitsProjection } from "../../../src/projections/findings/hits.ts"
import { catalogProjection } from "../../../src/projections/sessions/catalog.ts"
import { statusProjection } from "../../../src/projections/status/status.ts"
import { snapshotPath } from "../../../src/projections/store/snapshots.ts"
import { commitBytes, openAs } from "../../support/logs.ts"
import { machine, scratchFolder } from "../../support/machine.ts"
import { transcript } from "../../support/transcript.ts"

/** Reads a view in a new process, saves it, and says which commits had to be folded. */
const idsIn = (home, { version = 1, accepts = true, first = (_log) => {}, layer = openStore(home) } = {}) => {
  const folded = []
  const log = openAs(nodeDisk, home, layer)
  first(log)
  const fold = (ids, { id }) => {
    folded.push(id)
    return [...ids, id]
  }
  const snapshots = { toSnapshot: (ids) => ids, fromSnapshot: (ids) => (accepts ? ids : undefined) }
  const ids = log.run(log.store.read({ name: "ids", version, empty: () => [], fold, ...snapshots }))
  log.run(log.store.saveSnapshots)
  return { ids: ids.join(""), folded: folded.join("") }
}

const commits = (ids) => Buffer.concat([...ids].map((id) => commitBytes({ id, at: id.charCodeAt(0) })))

const snapshotted = (bytes = commits("abc")) => {
  const home = scratchFolder()
  const [log, snapshot] = [logFilePath(home, 1), snapshotPath(home, { name: "ids", version: 1 })]
  writeFileSync(log, bytes)
  idsIn(home)
  return { home, log, snapshot }
}

describe("reliability 7: snapshots", () => {
  it("spare all but the tail", () => {
    const { home, log } = snapshotted()
    appendFileSync(log, commits("de"))
    expect(idsIn(home)).toEqual({ ids: "abcde", folded: "de" })
  })

  it.each([
    ["missing", ({ snapshot }) => rmSync(snapshot), "abc"],
    ["empty", ({ snapshot }) => writeFileSync(snapshot, ""), "abc"],
    ["cut short", ({ snapshot }) => writeFileSync(snapshot, readFileSync(snapshot).subarray(0, -3)), "abc"],
    ["altered", ({ snapshot }) => writeFileSync(snapshot, readFileSync(snapshot, "utf8").replace('"b"', '"x"')), "abc"],
    ["ahead of the log", ({ log }) => writeFileSync(log, commits("ab")), "ab"],
    ["of a log that was cut and has grown again", ({ log }) => writeFileSync(log, commits("abxy")), "abxy"],
  ])("are rebuilt when %s", (_, damage, ids) => {
    const store = snapshotted()
    damage(store)
    expect(idsIn(store.home)).toEqual({ ids, folded: ids })
    expect(idsIn(store.home)).toEqual({ ids, folded: "" })
  })

  it("are rebuilt when a new commit stands where they had passed over a torn line", () => {
    const { home, log } = snapshotted(Buffer.concat([commits("ab"), Buffer.from("\n{torn\n")]))
    writeFileSync(log, commits("abc"))
    expect(idsIn(home).ids).toBe("abc")
  })

  it.each([
    ["of another version", { version: 2 }],
    ["rejected by their projection", { accepts: false }],
  ])("are ignored when %s", (_, options) => {
    expect(idsIn(snapshotted().home, options)).toEqual({ ids: "abc", folded: "abc" })
  })

  it("are ignored after a discard, even one that could not remove them", () => {
    const { home, snapshot } = snapshotted()
    const saved = readFileSync(snapshot)
    const first = ({ run, store }) => {
      run(store.discardSnapshots)
      nodeDisk.makeDirectory(snapshotsPath(home))
      writeFileSync(snapshot, saved)
    }
    expect(idsIn(home, { first }).folded).toBe("abc")
  })

  it("are neither read nor written by a view of the past", () => {
    const { home } = snapshotted()
    expect(idsIn(home, { layer: openStore(home, "b".charCodeAt(0)) }).ids).toBe("ab")
    expect(idsIn(home)).toEqual({ ids: "abc", folded: "" })
  })

  it("are not written for a file that has been erased meanwhile", () => {
    const { home } = snapshotted()
    const [slow, eraser] = [openAs(nodeDisk, home), openAs(nodeDisk, home)]
    slow.run(slow.store.read(catalogProjection))
    eraser.run(eraser.store.erase({ sessions: ["one"], projects: [] }))
    slow.run(slow.store.saveSnapshots)
    expect(readdirSync(snapshotsPath(home))).toEqual([])
  })

  it("plus the tail equal a full replay, for the product's views split at every line of a real log", () => {
    const user = machine()
    const session = transcript().prompt("Fix it").refusedEdit("a.ts").edit("a.ts")
    user.save(session)
    user.ok("config", "set", "preset", "standard")
    user.ok("scan")
    user.save(session.prompt("Again").bash("ls").bash("ls").bash("ls").refusedEdit("b.ts").edit("b.ts"))
    user.ok("scan")
    const whole = readFileSync(logFilePath(user.store, 1))
    const views = (home) => {
      const { run, store } = openAs(nodeDisk, home)
      const all = [statusProjection, catalogProjection, hitsProjection].map((view) => run(store.viewed(view)))
      run(store.saveSnapshots)
      return all
    }
    const copy = scratchFolder()
    cpSync(logFilePath(user.store, 1), logFilePath(copy, 1))
    const replayed = views(copy)
    expect([...replayed[2].state.threads.values()][0].findings.size).toBeGreaterThan(1)
    expect(views(user.store)).toEqual(replayed)

    for (let end = whole.indexOf(10); end >= 0; end = whole.indexOf(10, end + 1)) {
      rmSync(snapshotsPath(copy), { recursive: true })
      writeFileSync(logFilePath(copy, 1), whole.subarray(0, end + 1))
      views(copy)
      expect(statSync(snapshotPath(copy, hitsProjection)).size).toBeGreaterThan(0)
      appendFileSync(logFilePath(copy, 1), whole.subarray(end + 1))
      expect(views(copy)).toEqual(replayed)
    }
  })
})
