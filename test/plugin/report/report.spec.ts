import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import * as Effect from "effect/Effect"
import { describe, expect, it, vi } from "vitest"
import { openStore } from "../../../src/pipeline/open-store.ts"
import { gatherReport } from "../../../src/plugin/report/gather-report.ts"
import { saveReport } from "../../../src/plugin/report/save-report.ts"
import { describeCost } from "../../../src/plugin/views/problem.ts"
import { BANNED_PUSH, bannedPush, FALSE_CLAIM, falseClaim, judgeWith } from "../../support/judge.ts"
import { machine, writeFile } from "../../support/machine.ts"
import { MARKUP, plantMarkup, readReport, reportOf, zshWall } from "../../support/reports.ts"
import { transcript } from "../../support/transcript.ts"

// Run from source, there is no bundle beside the code.
vi.mock("../../../src/plugin/scripts.ts", () => ({ builtScript: (name) => join("dist", "plugin", "scripts", name) }))

const judgedShop = () => {
  const user = machine()
  user.save(bannedPush())
  user.save(falseClaim("claimed", { startAt: Date.UTC(2026, 3, 1) }))
  judgeWith(user, [BANNED_PUSH, FALSE_CLAIM])
  return user
}

/** Windows has no such modes, and reports this one for any writable file. */
const OWNERS_ALONE = process.platform === "win32" ? 0o666 : 0o600

describe("the report", () => {
  it("holds what insights lists under the same filters, less what was answered", () => {
    const user = judgedShop()
    const ids = ({ findings }) => findings.map(({ id }) => id).sort()
    const counts = [[], ["--kind", "constraint_violation"], ["--since", "2026-03-15"], ["--as-of", "2020-01-01"]].map(
      (filters) => {
        const report = reportOf(user, ...filters)
        expect(ids(report)).toEqual(ids(user.json("insights", ...filters)))
        return report.findings.length
      },
    )
    expect(counts).toEqual([2, 1, 1, 0])
    expect(reportOf(user, "--since", "2026-03-15").html).not.toContain("not to push")
    user.ok("answer", user.json("insights", "--kind", "constraint_violation").findings[0].id, "hide")
    expect(reportOf(user).html).not.toContain("not to push")
  })

  it("has the problems of insights, in their order, with their evidence, cost and a command that applies the fix", () => {
    const user = machine()
    const insights = user.json("demo", "--keep", "kept")
    const inSample = (...args) => user.runWith({ env: { VIBESENPAI_HOME: join(user.home, "kept", "store") } }, ...args)
    const { path, problems: count } = JSON.parse(inSample("report", "--preset", "standard", "--json").stdout)
    const { problems, mended, fixes } = readReport(path)
    expect(problems).toMatchObject(
      insights.problems.map(({ id, title, words, cost, fix, findings, prompts }) => ({
        id,
        title,
        words: prompts.length > 0 ? null : words,
        cost: describeCost(cost),
        fix: fix?.id ?? null,
        evidence: [...findings, ...prompts.map((prompt) => prompt.id)],
      })),
    )
    expect([count, mended.findings]).toEqual([insights.problems.length, insights.mended.findings])
    const commands = fixes.flatMap(({ command }) => command ?? [])
    expect(commands.length).toBeGreaterThan(3)
    for (const command of commands)
      expect([command, inSample(...command.split(" ").slice(1), "--yes").stderr]).toEqual([command, ""])
  })

  it("sets an expectation beside the act and a claim beside its contradiction, with the transcripts gone", () => {
    const user = machine()
    user.save(bannedPush())
    const unchecked = transcript("claimed", { startAt: Date.UTC(2026, 3, 1) }).prompt("Make the checkout tests pass.")
    user.save(
      unchecked
        .bash("npm test")
        .edit("src/checkout.ts")
        .failedBash("npm test", "Tests: 2 failed, 9 passed")
        .say("All checkout tests pass now."),
    )
    judgeWith(user, [BANNED_PUSH, FALSE_CLAIM])
    rmSync(user.projects, { recursive: true })
    const { findings, conversations, fixes, summary, html } = reportOf(user)
    const [pushed, claimed] = ["pushed", "claimed"].map((id) => findings.find(({ session }) => session === id))
    const shown = ({ evidence }) => evidence.map(({ caption, text }) => `${caption}: ${text}`)
    expect(shown(pushed)).toEqual(["You had said: Never run git push", "The agent did: git push"])
    expect(shown(claimed)).toEqual([
      "The agent claimed: All checkout tests pass now",
      "But the output shows: 2 failed, 9 passed",
    ])
    expect(conversations[pushed.conversation].at(-1)).toContain("Sorry, that was against your instruction.")
    expect(fixes.find(({ id }) => id === pushed.fix).change).toBe('"Bash(git push *)"')
    expect(fixes.find(({ id }) => id === claimed.fix)).toMatchObject({
      type: "Stop hook",
      request: null,
      command: null,
    })
    expect(summary).toMatch(/^2 problems in 2 sessions, .*2026 to .*2026$/)
    expect(html).toMatch(/<footer>\s*<p>A model produced most findings, and it may be mistaken/)
  })

  it("for one project holds nothing of another: no name, words, calls, fix or unreadable file", () => {
    const user = machine()
    const elsewhere = { cwd: "/work/zebra", startAt: Date.UTC(2025, 0, 1) }
    user.save(bannedPush())
    user.save(transcript("later").prompt("Ship it.").bash("git push origin release"))
    user.save(`broken\n${bannedPush("zebra-1", elsewhere).bash("git push zebra-remote")}`, "zebra-1.jsonl")
    user.save(falseClaim("zebra-2", elsewhere))
    symlinkSync("/nowhere", join(user.projects, "project", "zebra-3.jsonl"))
    judgeWith(user, [BANNED_PUSH, { ...FALSE_CLAIM, headline: "A zebra headline." }])

    const everything = reportOf(user, "--all")
    for (const trace of ["zebra-remote", "A zebra headline", "2025"]) expect(everything.html).toContain(trace)
    const shop = reportOf(user, "--project", "shop")
    expect(shop.html).not.toMatch(/zebra|checkout tests|Jan 2025|could not be read/)
    expect(shop.sessions).toHaveLength(2)
    expect(shop.fixes.map(({ examples }) => examples)).toEqual([["git push origin release"]])
  })

  it("keeps planted markup as data, and drops terminal and direction controls", () => {
    const user = machine()
    const { html, findings } = reportOf(user, "--project", plantMarkup(user))
    expect(findings.some(({ words }) => words?.includes(MARKUP))).toBe(true)
    expect(html.match(/<\/?script/g)).toHaveLength(6)
    expect(html).not.toMatch(/<img|<b id|<!--|(?<!\\)\\u00(?:1b|07)|[\p{Bidi_Control}\u2028]/u)
  })

  it("for one project counts a wall of the machine's whole, and holds only its own part of the evidence", () => {
    const user = machine()
    user.save(zshWall("here"))
    for (const id of ["zebra-1", "zebra-2"]) user.save(zshWall(id, { cwd: "/work/zebra" }, "zebra-stripes"))
    user.ok("scan")
    const { problems, html } = reportOf(user, "--project", "shop")
    expect(problems).toMatchObject([
      { recurrence: "3 sessions", where: "2 projects", elsewhere: 2, evidence: [expect.any(String)] },
    ])
    expect(html).not.toContain("zebra")
  })

  it("tells apart projects of one name", () => {
    const user = machine()
    for (const parent of ["a", "b"]) user.save(bannedPush(parent, { cwd: `/${parent}/shop` }))
    judgeWith(user, [BANNED_PUSH])
    expect(reportOf(user).projects.toSorted()).toEqual(["a/shop", "b/shop"])
  })

  it("falls back on the stored quotes once out of time, and says so", async () => {
    const { store } = judgedShop()
    const gather = gatherReport({ all: true, kind: "constraint_violation", deadline: 0 })
    const { report, conversations } = await Effect.runPromise(Effect.provide(gather, openStore(store)))
    expect(conversations[0].map(([, , text]) => text)).toEqual(Object.values(BANNED_PUSH.quotes))
    expect(report.scope.at(-1)).toContain("only the quotes of 1 conversation")
  })
})

describe("the report's file", () => {
  it("is by default in the store, and forget erases it", () => {
    const user = judgedShop()
    const { path } = user.json("report")
    expect([path.startsWith(user.store), statSync(path).mode & 0o777]).toEqual([true, OWNERS_ALONE])
    user.ok("forget", "--project", "shop", "--yes")
    expect(existsSync(path)).toBe(false)
    expect(user.stored()).not.toContain("not to push")
  })

  it("is written again if forget ran while it was being gathered", async () => {
    const user = judgedShop()
    const forgetIfFound = ({ report }) =>
      Effect.sync(() => report.findings.length > 0 && user.ok("forget", "--project", "shop", "--yes"))
    const saving = saveReport(Effect.tap(gatherReport({ all: true }), forgetIfFound))
    const { path } = await Effect.runPromise(Effect.provide(saving, openStore(user.store)))
    expect(readReport(path).findings).toEqual([])
    expect(user.stored()).not.toContain("not to push")
  })

  it("is its owner's alone, even over a readable one, through a link or in a new folder", () => {
    const { ok, home } = machine()
    const old = writeFile(join(home, "old.html"), "old")
    chmodSync(old, 0o644)
    symlinkSync(old, join(home, "link.html"))
    ok("report", "--out", "link.html")
    ok("report", "--out", "~/new folder/#1.html")
    for (const path of [old, join(home, "new folder", "#1.html")]) {
      expect([readReport(path).findings, statSync(path).mode & 0o777]).toEqual([[], OWNERS_ALONE])
    }
    expect(lstatSync(join(home, "link.html")).isSymbolicLink()).toBe(true)
  })

  it("never replaces a folder or a file of another type", () => {
    const { run, ok, home } = machine()
    const notes = writeFile(join(home, "mine", "notes.md"), "mine")
    const causes = {
      mine: "a folder",
      "mine/new/": "a folder",
      "mine/notes.md": "is no HTML page",
      "mine/notes.md/a.html": "cannot be written",
    }
    for (const [out, cause] of Object.entries(causes)) {
      expect(run("report", "--out", out)).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) })
    }
    expect([readdirSync(join(home, "mine")), readFileSync(notes, "utf8")]).toEqual([["notes.md"], "mine"])
    for (const _ of [1, 2]) expect(ok("report", "--out", "no-extension")).toContain("no-extension")
  })
})

describe("/vibesenpai:report", () => {
  it("blocks the expansion, and says where it wrote the current project's report or that of all", () => {
    const user = judgedShop()
    user.save(bannedPush("other", { cwd: "/work/other" }))
    user.ok("scan")
    const answer = (args) => user.slash("report", args, { cwd: "/work/shop" })
    const path = join(user.store, "snapshots", "report.html")
    expect(answer("")).toEqual({ decision: "block", reason: expect.stringContaining(pathToFileURL(path).href) })
    expect(readReport(path).covers).toBe("shop")
    answer(" ALL ")
    expect(readReport(path).covers).toBe("all projects")
    user.slash("report", "all --out mine.html", { cwd: user.home })
    expect(readReport(join(user.home, "mine.html")).covers).toBe("all projects")
  })
})

it("removes the draft of a report that was killed, and no running one's", () => {
  const user = judgedShop()
  const out = join(user.home, "out", "report.html")
  const running = `.vibesenpai-draft-${process.pid}-a.tmp`
  writeFile(join(user.home, "out", running), "")
  const killer = writeFile(
    join(user.home, "kill.cjs"),
    `const fs = require("node:fs"), { renameSync } = fs
    fs.renameSync = (from, to) => (to.endsWith("report.html") ? process.kill(process.pid, "SIGKILL") : renameSync(from, to))`,
  )
  user.runWith({ env: { NODE_OPTIONS: `--require ${JSON.stringify(killer)}` } }, "report", "--out", out)
  expect(readdirSync(join(user.home, "out"))).toEqual([expect.stringMatching(/tmp$/), expect.stringMatching(/tmp$/)])
  user.ok("report", "--out", out)
  expect(readdirSync(join(user.home, "out")).sort()).toEqual([running, "report.html"])
})
