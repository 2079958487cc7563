import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { decodeCommit, MAX_COMMIT_BYTES } from "../../../src/events/log/envelope.ts"
import { logFilePath } from "../../../src/events/store-paths.ts"
import { readEvents, replay } from "../../../src/index.ts"
import { labelRequest } from "../../../src/pipeline/judge/label/prompt.ts"
import { redact } from "../../../src/pipeline/redaction/redact.ts"
import { statusProjection } from "../../../src/projections/status/status.ts"
import { Store } from "../../../src/projections/store/store.ts"
import { commitBytes, diskHolding, HOME, openAs } from "../../support/logs.ts"
import { machine, writeFile } from "../../support/machine.ts"

const SECRET = "Tr0ub4dor&3"
const said = (textSummary, thread = "t") => ({ _tag: "DeveloperSpoke", thread, uuid: "u", textSummary })
const oldStore = (...commits) =>
  openAs(diskHolding(Buffer.concat(commits.map((commit, index) => commitBytes({ id: `c${index}`, ...commit })))))
const cursorOf = (log) => log.run(log.store.viewed(statusProjection)).cursor

describe("the log of release 0.1.0, with a password in every kind of text", () => {
  const TEXT = /"(textSummary|command|headline|text|summary|line|answer|reasons)":"(?!(?:wrong|not-agent|hide|undo)")/g
  const plantedStore = () => {
    const user = machine()
    const fixture = join(import.meta.dirname, "..", "..", "fixtures", "logs", "0.1.0", "events.ndjson")
    const commits = readFileSync(fixture, "utf8")
      .split("\n")
      .filter((line) => decodeCommit(Buffer.from(line), 0))
    const planted = commits.map((line) =>
      commitBytes(
        JSON.parse(
          // A model repeats a password with no word beside it.
          line.replace(TEXT, (field, name) => `${field}${name === "headline" ? "" : "the password is "}${SECRET} `),
        ),
      ),
    )
    writeFile(logFilePath(user.store, 1), Buffer.concat(planted))
    return { user, fixture }
  }
  const lasting = ({ insights, settings, spend }) => ({
    findings: insights.findings.map(({ id, answer, fix }) => [id, answer, fix?.id, fix?.outcome.status]),
    settings,
    spend,
  })

  it("shows it in no view, before anything is rewritten", async () => {
    const { user } = plantedStore()
    const views = await replay(user.store, { preset: "all" })
    const { id } = views.insights.findings.find(({ method }) => method === "model")
    const shown = [JSON.stringify(views), user.ok("log"), user.ok("show", id), user.ok("explain", id)]
    for await (const event of readEvents(user.store)) shown.push(JSON.stringify(event))
    user.ok("report", "--all", "--out", join(user.home, "report.html"))
    shown.push(readFileSync(join(user.home, "report.html"), "utf8"))
    expect(shown.join()).toContain("the password is [redacted]")
    expect(shown.join()).not.toContain("Tr0ub4dor")
    expect(user.stored()).toContain(SECRET)
  })

  it("loses it at the first scan, which keeps ids, answers, settings, spend and fixes", async () => {
    const { user, fixture } = plantedStore()
    writeFile(join(user.store, "snapshots", "hits-v1.snapshot"), SECRET)
    const before = await replay(fixture, { preset: "all" })
    user.ok("scan")
    user.ok("scan")
    expect(user.stored()).not.toContain("Tr0ub4dor")
    expect(readdirSync(user.store).sort()).toEqual(["events-000002.ndjson", "snapshots"])
    expect(user.json("verify").problems).toEqual([])
    const untilScan = { preset: "all", asOf: new Date(user.events("--type", "PassClaimed").at(-2).log.at) }
    expect(lasting(await replay(user.store, untilScan))).toEqual(lasting(before))
  })
})

describe("text of format 1", () => {
  it("gives a request that redaction leaves alone, so that the judge may send it", () => {
    const quotes = [{ role: "action", speaker: "call", turn: 1, text: `redis-cli -a ${SECRET}` }]
    const record = { _tag: "RecordDescribed", thread: "t", summary: `It used ${SECRET}`, quotes, context: [] }
    const { prompt } = labelRequest(oldStore({ events: [record] }).events())
    expect(prompt).toContain("It used [redacted]")
    expect(redact(prompt)).toBe(prompt)
  })

  it("keeps an applied fix word for word, for undo, and does not show it", () => {
    const log = oldStore({ events: [{ _tag: "FixApplied", added: [`The password is ${SECRET}.`] }] })
    log.run(log.store.upgrade)
    const folded = { ...statusProjection, empty: () => [], fold: (all, commit) => [...all, ...commit.events()] }
    expect(log.run(log.store.read(folded))[0].added).toEqual([`The password is ${SECRET}.`])
    expect(log.events()[0].added).toEqual(["The password is [redacted]."])
  })

  it("still fits its commit when the markers are longer than the secrets", () => {
    const textSummary = "zip -P abc\n".repeat(200) + " ".repeat(MAX_COMMIT_BYTES - 3200)
    const log = oldStore({ events: [said(textSummary)] })
    log.run(log.store.upgrade)
    expect(log.events()).toEqual([said(textSummary.replaceAll("abc", "*"))])
  })
})

describe("an upgrade", () => {
  it("stops an earlier release's pass, and leaves this release's running", () => {
    const log = oldStore({ stream: "judge", version: 1 }, { stream: "history", version: 1, format: 2 })
    log.run(log.store.upgrade)
    expect(cursorOf(log).heads).toEqual([
      { stream: "history", version: 1, format: 2 },
      { stream: "judge", version: 2, format: 2 },
    ])
  })

  it("is left by a hook to its worker, with nothing shown meanwhile", () => {
    const disk = diskHolding(commitBytes({ id: "c", events: [said(`password ${SECRET}`)] }))
    const hook = openAs(disk, HOME, Store.layer(HOME, { upcaster: "none" }))
    expect(hook.attempt(hook.store.read(statusProjection))).toMatchObject({ failure: { _tag: "LogMoved" } })
    const worker = openAs(disk)
    worker.run(worker.store.upgrade)
    expect(cursorOf(hook).file).toBe(2)
  })

  it("is not called for by an earlier release's hooks", () => {
    const log = oldStore({ stream: "hooks", events: [{ _tag: "HookRan", hook: "Stop" }] })
    log.run(log.store.upgrade)
    expect(cursorOf(log).file).toBe(1)
  })
})
