import { copyFileSync, mkdirSync, readdirSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { nodeDisk } from "../../../src/events/platform/disk.ts"
import { statusProjection } from "../../../src/projections/status/status.ts"
import { Store } from "../../../src/projections/store/store.ts"
import { scanner } from "../../support/scanner.ts"
import { transcript } from "../../support/transcript.ts"

const OLD_LOG = join(import.meta.dirname, "..", "..", "fixtures", "logs", "0.1.0", "events.ndjson")

const refuseLink = () => {
  throw Object.assign(new Error("operation not permitted"), { code: "EPERM" })
}
const logsIn = (root) => readdirSync(join(root, "store")).filter((name) => name.startsWith("events-"))
const turnOff = Store.use((store) =>
  Effect.andThen(
    store.record({ _tag: "SettingChanged", key: "judge.enabled", value: false }),
    store.read(statusProjection),
  ),
)

describe.each([
  ["is too full", { ...nodeDisk, freeBytes: () => 100 }],
  ["has no hard links", { ...nodeDisk, link: refuseLink }],
])("on a disk that %s for a second log", (_, disk) => {
  it("an erasure is refused, and the store stays usable", async () => {
    const { root, save, scan, inStore } = scanner()
    save(transcript().prompt("Fix the total."))
    await scan()
    const erase = Store.use((store) => store.erase({ sessions: ["session-1"], projects: [] }))
    expect(await inStore(Effect.flip(erase), disk)).toMatchObject({ _tag: "StoreFailed" })
    expect((await inStore(turnOff, disk)).settings).toEqual({ "judge.enabled": false })
    expect([logsIn(root), (await scan()).turns.length]).toEqual([["events-000001.ndjson"], 1])
  })

  it("an upgrade waits, and the store stays usable", async () => {
    const { root, inStore } = scanner()
    mkdirSync(join(root, "store"))
    copyFileSync(OLD_LOG, join(root, "store", "events-000001.ndjson"))
    const upgrade = Store.use((store) => store.upgrade)
    await inStore(upgrade, disk)
    expect((await inStore(turnOff, disk)).settings["judge.enabled"]).toBe(false)
    expect(logsIn(root)).toEqual(["events-000001.ndjson"])
    await inStore(upgrade)
    expect(logsIn(root)).toEqual(["events-000002.ndjson"])
  })
})
