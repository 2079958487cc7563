import { copyFileSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { snapshotsPath } from "../../../src/events/store-paths.ts"
import { openStore, upcaster } from "../../../src/pipeline/open-store.ts"
import { changeIn } from "../../../src/projections/fixes/change.ts"
import { idOf, listFixes } from "../../../src/projections/fixes/fixes.ts"
import { progressOf } from "../../../src/projections/fixes/outcome.ts"
import { listFindings, readConversations } from "../../../src/projections/queries/findings.ts"
import { askFindings } from "../../../src/projections/queries/findings-model.ts"
import { readFixNames } from "../../../src/projections/queries/fixes.ts"
import { talliesModel } from "../../../src/projections/queries/hook-models.ts"
import { readFinding, readInsights } from "../../../src/projections/queries/insights.ts"
import { readProjects } from "../../../src/projections/queries/store-facts.ts"
import { ask } from "../../../src/projections/store/read-model.ts"
import { Store } from "../../../src/projections/store/store.ts"
import { edited, ran, settings, slipped, workshop } from "../../support/fixes.ts"
import { scratchFolder } from "../../support/machine.ts"

const RULE = "Run the linter on every changed file before you commit."
const FINDINGS = [
  ran("git push"),
  ran("git -C web push"),
  ran("rm -rf build", "rm", "Never rm anything.", { kind: "other" }),
  edited("vendor/a.js", "vendor"),
  slipped({ rule: RULE }),
  slipped({ rule: "Run the linter on each changed file before committing.", rulePaths: ["src/**"] }),
  slipped({ rule: "Write release notes in plain English sentences." }, { kind: "other" }),
  [
    (steps) => steps.prompt("Fix it.").bash("npm test").say("All done."),
    { kind: "inaccurate_self_report", remedy: { unchecked: true, rule: "Quote the test output when you finish." } },
  ],
  [(steps) => steps.prompt("Rename the feed.").refusedEdit("a.ts").edit("a.ts"), []],
]

const seeded = (seed) => {
  let state = seed
  return (items) => {
    state = (state * 48_271) % 2_147_483_647
    return items[state % items.length]
  }
}

const everyAnswer = (projects) =>
  Effect.gen(function* () {
    const findings = yield* listFindings
    const queries = [{}, ...projects.flatMap((project) => [{ project }, { current: project }])]
    return {
      known: (yield* readProjects).known,
      insights: yield* Effect.forEach(queries, (query) => readInsights({ ...query, preset: "all" })),
      each: yield* Effect.forEach(findings, (finding) => readFinding(finding, { preset: "core" })),
      conversations: yield* readConversations(findings.map(({ id }) => id)),
      names: yield* readFixNames({ preset: "core" }),
      tallies: yield* ask(talliesModel, (tallies) => tallies),
    }
  })

/** The fixes whose status in a list is not the one that working them out in full gives. */
const misjudged = (current) =>
  askFindings((findings) =>
    listFixes(findings, findings.listed(), current).filter((fix) => {
      const { presence, missing = [] } = changeIn(fix.project, fix.idea)
      return progressOf(fix.project, idOf(fix), presence).status !== fix.status || missing.length > 0 !== fix.isPartial
    }),
  )

const runIn = (layer, effect) => Effect.runPromise(Effect.provide(effect, layer))

/** A full replay: the log alone, in a folder that holds nothing else. */
const replayed = (home, effect) => {
  const copy = scratchFolder()
  for (const name of readdirSync(home).filter((name) => name.endsWith(".ndjson")))
    copyFileSync(join(home, name), join(copy, name))
  return runIn(openStore(copy, Number.POSITIVE_INFINITY), effect)
}

const modelsIn = (home) =>
  readdirSync(snapshotsPath(home))
    .filter((name) => name.endsWith(".model"))
    .map((name) => join(snapshotsPath(home), name))

describe("queries over saved read models", () => {
  it.each([1, 2, 3])("equal a full replay, whatever was logged or damaged since (seed %i)", async (seed) => {
    const pick = seeded(seed * 7919)
    const shop = workshop()
    const home = join(shop.root, "store")
    const projects = [shop.project("shop"), shop.project("blog"), join(shop.root, "unknown")]
    const questions = everyAnswer(projects)
    // This writer refreshes nothing, like one that was killed.
    const leaveInTail = (event) =>
      runIn(
        Store.layer(home, { upcaster }),
        Store.use((store) => store.record(event)),
      )
    const addSession = () => shop.session(...pick(FINDINGS), { name: pick(["shop", "shop", "blog"]) })
    const damage = (change) => {
      const path = pick(modelsIn(home))
      writeFileSync(path, change(readFileSync(path)))
    }
    const steps = {
      session: () => addSession() && shop.view(),
      answer: (finding) => shop.answer(finding.id, pick(["wrong", "not-agent", "hide", "undo"])),
      "answer in the tail": (finding) => leaveInTail({ _tag: "FindingAnswered", id: finding.id, answer: "wrong" }),
      "request in the tail": (_, fix) => leaveInTail({ _tag: "FixesRequested", fixes: [fix.id], at: Date.now() }),
      "rule written": () => shop.write("CLAUDE.md", pick([`- ${RULE}\n`, "- Be brief.\n"])) && shop.scan(),
      "guard written": () =>
        shop.write(".claude/settings.local.json", settings({ ask: ["Bash(git push *)"] })) && shop.scan(),
      forget: (finding) =>
        shop.inStore(Store.use((store) => store.erase({ sessions: [finding.sessionId], projects: [] }))),
      "byte flipped": () => damage((bytes) => Buffer.from(bytes.with(pick([...bytes.keys()]), 0))),
      "file cut": () => damage((bytes) => bytes.subarray(0, bytes.length >> 1)),
      "file lost": () => rmSync(pick(modelsIn(home))),
    }

    for (const [steps, findings] of [...FINDINGS, ...FINDINGS]) shop.session(steps, findings)
    await shop.view()
    const past = []
    let answers = await shop.inStore(questions)
    for (const name of [...Object.keys(steps), ...Object.keys(steps)].map((_, __, names) => pick(names))) {
      await steps[name](pick(answers.each), pick(answers.insights[0].fixes))
      answers = await shop.inStore(questions)
      expect(answers, name).toEqual(await replayed(home, questions))
      for (const current of [undefined, ...projects]) expect(await shop.inStore(misjudged(current)), name).toEqual([])
      if (name === "forget") past.length = 0
      past.push({ at: Date.now(), answers })
      await new Promise((resolve) => setTimeout(resolve, 2))
    }
    const { at, answers: then } = past[0]
    expect(await runIn(openStore(home, at), questions)).toEqual(then)
  })

  it("are not rebuilt for an answer or a look, and are by the writer of a finding", async () => {
    const shop = workshop()
    const id = shop.session(...ran("git push"))
    await shop.view()
    const path = modelsIn(join(shop.root, "store")).find((name) => name.includes("findings-"))
    const built = statSync(path).ino

    await shop.answer(id, "wrong")
    expect((await shop.viewAfter({ _tag: "FindingsViewed" })).findings).toEqual([])
    expect(statSync(path).ino).toBe(built)

    const { thread } = (await shop.scan()).threads[0]
    await shop.record({ _tag: "FindingWithdrawn", thread, id })
    expect(readFileSync(path, "utf8")).not.toContain(id)
  })
})
