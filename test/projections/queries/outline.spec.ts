import { readdirSync, statSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { snapshotsPath } from "../../../src/events/store-paths.ts"
import { recordAnswer } from "../../../src/plugin/actions/answer.ts"
import { askFindings } from "../../../src/projections/queries/findings-model.ts"
import { askOutline, outlineAfresh } from "../../../src/projections/queries/outline.ts"
import { edited, ran, settings, slipped, workshop } from "../../support/fixes.ts"

const RULE = "Run the linter on every changed file before you commit."
const claimed = (remedy, kind = "inaccurate_self_report") => [
  (steps) => steps.prompt("Check.").bash("npm test").prompt("Fix it.").edit("src/a.ts").say("All done."),
  { kind, remedy: { unchecked: true, ...remedy }, cite: { claim: "All done." } },
]
const hitWall = (steps) =>
  steps
    .prompt("Run the script.")
    .call("Bash", { command: "python run.py" })
    .result("Exit code 127\nbash: python: command not found", { failed: true })
    .bash("python3 run.py")
const SESSIONS = [
  ran("git push"),
  ran("git -C web push"),
  ran("git push", "git push", "No.", { kind: "execution_error" }),
  edited("vendor/a.js", "vendor"),
  slipped({ rule: RULE, lesson: "habit" }),
  slipped({ rule: "Run the linter on each changed file before committing.", lesson: "habit" }, { kind: "overreach" }),
  slipped({ rule: "Write release notes in plain English sentences." }, { kind: "wrong_diagnosis" }),
  slipped({}, { kind: "overreach" }),
  ran("git push", "git push", "No.", { minor: true }),
  ran("make clean", "make clean", "No.", {
    minor: true,
    remedy: { forbiddenCommand: "make clean", rule: "Keep the build cache." },
  }),
  slipped({ rule: RULE }, { minor: true }),
  slipped({}, { kind: "wrong_diagnosis", minor: true }),
  claimed({}),
  claimed({ rule: "Quote the test output when you finish." }, "misread_intent"),
  [(steps) => steps.prompt("Rename the feed.").refusedEdit("a.ts").edit("a.ts"), []],
  [(steps) => steps.prompt("Go on.").refusedEdit("a.ts", "File has not been read yet.").edit("a.ts"), []],
  [hitWall, []],
]

const seeded = (seed) => {
  let state = seed
  return (items) => {
    state = (state * 48_271) % 2_147_483_647
    return items[state % items.length]
  }
}

/** All that an outline tells, as JSON has it. */
const told = ({ problems, rowOf, problemAt, list, ...counts }) =>
  JSON.parse(
    JSON.stringify({
      ...counts,
      problems: problems.map((outlined) => ({
        ...outlined,
        cluster: undefined,
        row: rowOf(outlined),
        findings: problemAt(outlined).findings,
      })),
    }),
  )

const bothWays = (scope) =>
  askOutline(scope, (findings, outline) => ({ patched: told(outline), afresh: told(outlineAfresh(findings, scope)) }))

describe("a saved outline", () => {
  it.each([1, 2, 3, 4])("with later answers laid over it equals one worked out afresh (seed %i)", async (seed) => {
    const pick = seeded(seed * 7919)
    const shop = workshop()
    const scopes = [undefined, shop.project("shop"), shop.project("blog")].map((project) => ({
      project,
      preset: "core",
    }))
    const addSession = (session) => shop.session(...session, { name: pick(["shop", "shop", "blog"]) })
    for (const session of [...SESSIONS, ...SESSIONS, ...SESSIONS]) addSession(session)
    await shop.view()
    const listed = () => shop.inStore(askFindings((findings) => findings.listed()))
    const judged = (await listed()).filter(({ method }) => method === "model")
    const named = ({ id }) => ({ thread: "any", id })
    const group = () => {
      const findings = [...new Set([pick(judged), pick(judged), pick(judged)])].map(named)
      const fix = pick([undefined, { title: "Ask first", rule: "Ask before you widen the task." }])
      const groups = [{ findings, title: "It goes too far", reasons: "", fix }]
      return shop.record({ _tag: "FindingsGrouped", request: "request", threads: [], findings, groups })
    }
    const anyAnswer = () => pick(["wrong", "not-agent", "hide", "undo"])
    const answers = [
      ({ id }) => shop.answer(id, anyAnswer()),
      ({ id }) => shop.answer(id, "wrong"),
      ({ problem }) => shop.inStore(recordAnswer(problem, anyAnswer())),
      () => shop.record({ _tag: "FindingUngrouped", id: pick(judged).id, ...pick([{}, {}, { undo: true }]) }),
    ]
    const rebuilds = [
      group,
      () => addSession(pick(SESSIONS)),
      () => shop.write("CLAUDE.md", `- ${RULE}\n`),
      () => shop.write(".claude/settings.local.json", settings({ ask: ["Bash(git push *)"] })),
    ]

    await group()
    for (const rebuild of rebuilds) {
      for (let count = 0; count < 8; count++) {
        await pick(answers)(pick(await listed()))
        for (const { patched, afresh } of await shop.inStore(Effect.forEach(scopes, bothWays)))
          expect(patched).toEqual(afresh)
      }
      await rebuild()
      await shop.view()
    }
    const { problems } = await shop.inStore(askOutline(scopes[0], (_, outline) => outline))
    expect(new Set(problems.map(({ cluster }) => cluster)).size).toBeGreaterThan(1)
  })

  it("is not built again for an answer", async () => {
    const shop = workshop()
    const id = shop.session(...ran("git push"))
    await shop.view()
    const folder = snapshotsPath(join(shop.root, "store"))
    const path = join(
      folder,
      readdirSync(folder).find((name) => name.startsWith("outlines-")),
    )
    const built = statSync(path).ino

    await shop.answer(id, "wrong")
    const { patched } = await shop.inStore(bothWays({ project: undefined, preset: "core" }))
    expect(patched).toMatchObject({ problems: [], answered: 1 })
    expect(statSync(path).ino).toBe(built)
  })
})
