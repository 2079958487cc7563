import { describe, expect, it } from "vitest"
import { ruleLines } from "../../../src/projections/fixes/request.ts"
import { readTally } from "../../../src/projections/queries/hook-models.ts"
import { readFinding } from "../../../src/projections/queries/insights.ts"
import { readProblem } from "../../../src/projections/queries/problem.ts"
import { claimedDone, edited, ran, settings, slipped, workshop } from "../../support/fixes.ts"

const PNPM = { rule: "Use pnpm, never npm." }
const DRAFT = { title: "Install with pnpm only", rule: "Run every install and script through pnpm in this workspace." }

const minor = ([steps, finding]) => [steps, { ...finding, minor: true }]
const repeated = (shop, sessions, session, options = {}) =>
  Array.from({ length: sessions }, () => shop.session(...session, options))
const brief = ({ problems }) => problems.map(({ severity, sessions }) => `${severity} ${sessions}`)
const offered = async (shop) => (await shop.view()).fixes.map(({ text }) => text)

const group = async (shop, ids, fix) => {
  await shop.view()
  const findings = ids.map((id) => ({ thread: "any", id }))
  const groups = [{ findings, title: "npm is used", reasons: "", fix }]
  await shop.record({ _tag: "FindingsGrouped", request: "request", threads: [], findings, groups })
}

describe("a minor finding", () => {
  it("is kept with its severity, after the others", async () => {
    const shop = workshop()
    shop.session(...slipped({}, { kind: "overreach" }))
    shop.session(...slipped({}, { kind: "execution_error" }))
    shop.session(...minor(slipped({})))
    expect((await shop.view()).findings.map(({ severity }) => severity)).toEqual(["rework", "friction", "minor"])
  })

  it("does not bring a kind that the preset hides into view by coming second", async () => {
    const shop = workshop()
    const misdiagnosed = slipped(PNPM, { kind: "wrong_diagnosis" })
    shop.session(...misdiagnosed)
    shop.session(...minor(misdiagnosed))
    expect(await shop.view({ preset: "core" })).toMatchObject({ problems: [], beyondPreset: 2 })
  })

  it("does not take the place of what the developer said again", async () => {
    const shop = workshop()
    const told = [(steps) => steps.prompt("Don't add comments.").say("OK."), { cite: { expectation: "comments" } }]
    repeated(shop, 3, minor(told))
    expect((await shop.view()).problems[0]).toMatchObject({ kind: "said_again", severity: "friction", sessions: 3 })
  })
})

describe("a minor problem", () => {
  it("comes last, however often and lately it was seen, and even with a fix", async () => {
    const shop = workshop()
    repeated(shop, 4, minor(slipped(PNPM)), { days: -1 })
    shop.session(...slipped({}, { kind: "execution_error" }), { days: -300 })
    shop.session(...ran("git push"), { days: -200 })
    shop.write(".claude/settings.local.json", settings({ ask: ["Bash(git push *)"] }))
    const view = await shop.view()
    expect(brief(view)).toEqual(["friction 1", "breach 1", "minor 4"])
    expect(view.problems.map(({ isQuietSinceFix }) => isQuietSinceFix)).toEqual([false, true, false])
    expect(view.fixes.map(({ type }) => type)).toEqual(["permission_prompt", "rule"])
  })

  it("does not reorder the others by being newer", async () => {
    const shop = workshop()
    shop.session(...slipped({}), { days: -400 })
    shop.session(...slipped({}, { kind: "overreach" }), { days: -300 })
    shop.session(...minor(slipped({})), { days: -1 })
    expect(brief(await shop.view())).toEqual(["rework 1", "breach 1", "minor 1"])
  })
})

describe("a problem with findings of both sorts", () => {
  it("is led, titled, labelled and quoted by the one that matters", async () => {
    const shop = workshop()
    const lead = shop.session(...ran("git push", "git push", "Never push."))
    const small = repeated(shop, 2, minor(ran("git push", "git push", "Rather not.", { kind: "overreach" })))
    const [problem] = (await shop.view()).problems
    expect(problem).toMatchObject({
      ...{ title: lead, kind: "constraint_violation", severity: "breach", words: "Never push." },
      ...{ times: 3, minorTimes: 2, findings: [small[1], small[0], lead], fix: { type: "permission_prompt" } },
    })
    const { evidence } = await shop.inStore(readProblem(problem.id, { preset: "all" }))
    expect(evidence.map(({ id }) => id)).toEqual([lead, small[1], small[0]])
    expect(problem.lastAt).toBe(evidence[1].at)

    await shop.answer(lead, "wrong")
    expect((await shop.view()).problems).toMatchObject([{ severity: "minor", fix: null }])
  })

  it("is ranked without its minor findings", async () => {
    const shop = workshop()
    repeated(shop, 2, ran("make clean", "make clean"))
    shop.session(...ran("git push"))
    repeated(shop, 4, minor(ran("git push")))
    expect(brief(await shop.view())).toEqual(["breach 2", "breach 5"])
  })

  it("is no news when it gains a minor finding", async () => {
    const shop = workshop()
    shop.session(...ran("git push"))
    await shop.view()
    const { foundAt, leads } = await shop.inStore(readTally("all"))
    shop.session(...minor(ran("git push")))
    await shop.view()
    expect(await shop.inStore(readTally("all"))).toEqual({
      verdicts: [],
      problems: 1,
      minor: 0,
      findings: 2,
      foundAt,
      leads,
    })
  })
})

describe("the fix for minor findings", () => {
  it.each([
    ["own rule", 2, slipped(PNPM)],
    ["general rule", 3, slipped({})],
    ["permission prompt", 3, ran("git push", "git push", "No.")],
    ["path guard", 3, edited("vendor/a.js", "vendor")],
    ["Stop hook", 3, claimedDone()],
  ])("is no %s, in up to %i sessions", async (_, sessions, session) => {
    const shop = workshop()
    for (let seen = 1; seen <= sessions; seen++) {
      const id = shop.session(...minor(session))
      const { fixes, findings } = await shop.view()
      expect([fixes, findings.map(({ fix }) => fix)]).toEqual([[], Array(seen).fill(null)])
      const shown = await shop.inStore(readFinding({ id, project: shop.project() }, { preset: "all" }))
      expect(shown).toMatchObject({ severity: "minor", fix: null })
    }
  })

  it.each([
    [2, []],
    [3, [DRAFT.rule]],
  ])("of one cause in %i sessions is %j, though a permission entry would stop them", async (sessions, rules) => {
    const shop = workshop()
    await group(shop, repeated(shop, sessions, minor(ran("npm install", "npm install", "No."))), DRAFT)
    expect(await offered(shop)).toEqual(rules)
  })

  it("does not make a rule of one slip that matters", async () => {
    const shop = workshop()
    const ids = [shop.session(...slipped({ ...PNPM, lesson: "habit" })), shop.session(...minor(slipped(PNPM)))]
    expect(await offered(shop)).toEqual([])
    await group(shop, ids, DRAFT)
    expect(await offered(shop)).toEqual([])
  })

  it("does not make a Stop hook of one check left out", async () => {
    const shop = workshop()
    shop.session(...claimedDone())
    repeated(shop, 2, minor(claimedDone()))
    expect(await offered(shop)).toEqual([])
  })

  it("stays listed once it is in place, and counts them as minor", async () => {
    const shop = workshop()
    const first = shop.session(...slipped(PNPM))
    const rule = await shop.fix()
    shop.write("CLAUDE.md", ruleLines(rule).join("\n"))
    await shop.view()
    shop.session(...minor(slipped(PNPM)), { days: 1 })
    const { problems, fixes } = await shop.view()
    expect(problems).toMatchObject([{ isQuietSinceFix: false }])
    expect([fixes[0].outcome.before, fixes[0].outcome.since]).toEqual([
      { findings: 1, sessions: 1 },
      { findings: 1, minor: 1, sessions: 1 },
    ])
    await shop.answer(first, "wrong")
    expect((await shop.view()).fixes).toMatchObject([{ id: rule.id, times: 1, minorTimes: 1 }])
  })
})

describe("one slip that is not minor", () => {
  it.each(["habit", "one_off"])("with the lesson %s is offered no rule, grouped or not", async (lesson) => {
    const shop = workshop()
    const id = shop.session(...slipped({ ...PNPM, lesson }))
    expect(await offered(shop)).toEqual([])
    await group(shop, [id], DRAFT)
    expect(await offered(shop)).toEqual([])
  })

  it("with an edit tool is offered no rule, though it is in every session", async () => {
    const shop = workshop()
    shop.session((steps) => steps.prompt("Go on.").refusedEdit("a.ts").edit("a.ts"))
    expect(await shop.view()).toMatchObject({ mended: { times: 1 }, fixes: [] })
  })
})
