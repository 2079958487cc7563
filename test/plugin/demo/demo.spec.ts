import { existsSync, readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { gateForKind } from "../../../src/pipeline/judge/gates.ts"
import { machine, writeFile } from "../../support/machine.ts"

describe("demo", () => {
  it("shows every core kind in two projects, says that it is a sample, and leaves no store", () => {
    const { json, ok, store } = machine()
    const { sample, findings, coverage } = json("demo")
    const distinct = (field) => [...new Set(findings.map((finding) => finding[field]))].sort()
    expect(distinct("kind")).toEqual(
      "constraint_violation edit_retry inaccurate_self_report misread_intent other overreach repeated_call repeated_failure".split(
        " ",
      ),
    )
    expect(distinct("project")).toEqual(["/sample/bookshop", "/sample/tide-tables"])
    expect([sample, coverage.judged]).toEqual([true, coverage.sessions])
    expect(ok("demo")).toMatch(/^SAMPLE/)
    expect(existsSync(store)).toBe(false)
  })

  it("shows each type of problem with its fix and a measured cost, and what the agent mended", () => {
    const { problems, mended } = machine().json("demo")
    expect(
      problems
        .slice(0, 6)
        .map(({ kind, sessions, fix }) => [kind, sessions, fix.type])
        .sort(),
    ).toEqual([
      ["constraint_violation", 2, "rule"],
      ["constraint_violation", 3, "guard"],
      ["constraint_violation", 3, "permission_prompt"],
      ["repeated_failure", 3, "rule_change"],
      ["repeated_failure", 4, "rule"],
      ["said_again", 3, "skill"],
    ])
    for (const { cost } of problems.slice(0, 5).filter(({ rule }) => !rule))
      expect(Math.min(cost.seconds, cost.tokens)).toBeGreaterThan(0)
    expect(problems.some(({ sessions, fix }) => sessions === 1 && fix === null)).toBe(true)
    expect(mended.times).toBe(3)
    expect(problems.filter(({ severity }) => severity === "minor")).toEqual([problems.at(-1)])
  })

  it("quotes only what its transcripts hold, and passes the judge's gates", () => {
    const { json, home } = machine()
    const judged = json("demo", "--keep", "kept").findings.filter(({ method }) => method === "model")
    expect(judged).toHaveLength(14)
    for (const { sessionId, kind, quotes } of judged) {
      const rows = readFileSync(join(home, "kept", "transcripts", `${sessionId}.jsonl`), "utf8").split("\n")
      for (const { uuid, text } of quotes) {
        expect(rows.find((row) => row.includes(`"${uuid}"`))).toContain(JSON.stringify(text).slice(1, -1))
      }
      expect(gateForKind(kind, quotes)).toBeUndefined()
    }
  })

  it("--keep leaves a sound store whose projects are real folders, even inside a repository", () => {
    const { ok, runWith, home } = machine()
    writeFile(join(home, "repository", ".git", "HEAD"), "")
    const kept = join(home, "repository", "kept")
    ok("demo", "--keep", kept)
    const inBookshop = { cwd: join(kept, "bookshop"), env: { VIBESENPAI_HOME: join(kept, "store") } }
    const { project, coverage } = JSON.parse(runWith(inBookshop, "insights", "--json").stdout)
    expect([project, coverage.sessions]).toEqual([join(kept, "bookshop"), 9])
    expect(runWith(inBookshop, "verify").status).toBe(0)
  })

  it("--keep leaves the rule that is in effect in its file, and explains its verdicts as made up", () => {
    const { json, runWith, home } = machine()
    const { fixes } = json("demo", "--keep", "kept")
    const { id, findings } = fixes.find(({ outcome }) => outcome.status === "in_effect")
    const run = (...args) => runWith({ env: { VIBESENPAI_HOME: join(home, "kept", "store") } }, ...args)
    expect(run("explain", findings[0]).stdout).toContain("made up")
    expect(run("fix", "undo", id, "--yes").stdout).toContain("-- Install packages with `uv add`")
  })

  it("--keep refuses a folder that holds anything, and a file", () => {
    const { run, home } = machine()
    writeFile(join(home, "mine", "notes.txt"), "mine")
    for (const target of ["mine", "mine/notes.txt"]) {
      expect(run("demo", "--keep", target)).toMatchObject({
        status: 1,
        stderr: expect.stringContaining("empty folder"),
      })
    }
    expect(readdirSync(join(home, "mine"))).toEqual(["notes.txt"])
  })
})
