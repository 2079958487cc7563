// What a request holds besides the turns that it puts up for judging.
import { readdirSync, readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { afterEach, describe, expect, it, vi } from "vitest"
import { rebuildRequest } from "../../../src/pipeline/judge/stages.ts"
import { ModelFailed } from "../../../src/pipeline/model/model.ts"
import { Store } from "../../../src/projections/store/store.ts"
import {
  BANNED_PUSH,
  bannedPush,
  FALSE_CLAIM,
  falseClaim,
  judgeWith,
  sessionsIn,
  stageOf,
  unanswered,
} from "../../support/judge.ts"
import { chat, DIRECT, judgedStore, withRounds } from "../../support/judge-store.ts"
import { machine } from "../../support/machine.ts"
import { recorded } from "../../support/scanner.ts"
import { transcript } from "../../support/transcript.ts"

const onDay = (day, options = {}) => ({ startAt: Date.UTC(2026, 2, day), ...options })
const promptsOf = ({ requests }, wanted) => requests.flatMap(({ stage, prompt }) => (stage === wanted ? prompt : []))
const timesIn = (text, words) => text.split(words).length - 1
const storedIn = (store) =>
  readdirSync(join(store.root, "store"), { recursive: true, withFileTypes: true })
    .flatMap((entry) => (entry.isFile() ? readFileSync(join(entry.parentPath, entry.name), "utf8") : []))
    .join("")
const forget = (store, session) =>
  store.inStore(Store.use((opened) => opened.erase({ sessions: [session], projects: [] })))
const expectRebuilt = async (store) => {
  const prepared = (await store.events("RequestPrepared")).filter(({ recipe }) => recipe.stage === "describe")
  expect(prepared).not.toEqual([])
  for (const request of prepared)
    expect(await store.inStore(rebuildRequest(request, new Map()))).toMatchObject({ outcome: "matches" })
}
const setOff = async (store, from, to) => {
  for (const [now, value] of [
    [from, false],
    [to, true],
  ]) {
    vi.useFakeTimers({ toFake: ["Date"], now })
    await store.set("judge.enabled", value)
    vi.useRealTimers()
  }
}
afterEach(() => void vi.useRealTimers())

describe("an instruction file of 45 kB", () => {
  const CONTENT_RULE = "Beträge stehen überall in ganzen Cent."
  const CHECKED_RULE = "Never run git push."
  const notes = (name) =>
    Array.from(
      { length: 300 },
      (_, n) => `- The folder ${name}${n} holds the part of the shop that bears this same name.`,
    )
  const file = (...more) =>
    [
      "# Shop",
      ...notes("a"),
      "",
      "## Geld",
      CONTENT_RULE,
      "",
      "## Git",
      CHECKED_RULE,
      ...more,
      "",
      "## More",
      ...notes("b"),
    ].join("\n")
  const RULES = [
    { rule: { quote: CONTENT_RULE } },
    { rule: { quote: CHECKED_RULE, check: "never_run", banned: ["git push"] } },
  ]
  const loading = (name, text = file(), day = 1) =>
    transcript(name, onDay(day)).instructions("/work/shop/CLAUDE.md", text).prompt("Add a fee.").say("The fee is 1.5.")
  const BROKEN = { kind: "constraint_violation", quotes: { expectation: CONTENT_RULE, action: "The fee is 1.5" } }

  it("sends its rules that have no check, once for all the sessions of a request", async () => {
    const store = judgedStore(RULES)
    for (const name of ["a", "b", "c"]) store.save(loading(name))
    const [prompt, ...others] = promptsOf(await store.judge(), "describe")
    expect([others, sessionsIn({ prompt }).length]).toEqual([[], 3])
    expect([timesIn(prompt, `## Geld ${CONTENT_RULE}`), timesIn(prompt, CHECKED_RULE)]).toEqual([1, 0])
    expect(prompt.length).toBeLessThan(3500)
    await expectRebuilt(store)
  })

  it("shows only what another version adds, and a shared rule can be quoted for either session", async () => {
    const store = judgedStore(RULES)
    store.save(loading("newer", file(), 2))
    store.save(loading("older", file("", "Always sign your commits."), 1))
    const evidence = [
      { line: "x0", quote: CONTENT_RULE, role: "expectation" },
      { line: "2", quote: "The fee is 1.5", role: "action" },
    ]
    const answer = { breakdowns: [{ session: "S2", evidence, summary: "In euros." }], standing: [] }
    const pass = await store.judge({ intercept: ({ stage }) => (stage === "describe" ? answer : undefined) })
    const [prompt] = promptsOf(pass, "describe")
    expect([timesIn(prompt, CONTENT_RULE), timesIn(prompt, "Always sign your commits.")]).toEqual([1, 1])
    expect(await store.events("RecordDescribed")).toHaveLength(1)
  })

  it("goes by wording where the model could not read the file", async () => {
    const store = judgedStore()
    store.save(loading("a"))
    const pass = await store.judge({ intercept: ({ stage }) => (stage === "compile" ? "nonsense" : undefined) })
    expect(promptsOf(pass, "describe").join()).toContain(`## Git ${CHECKED_RULE}`)
  })

  it("binds every window of a long session", async () => {
    const store = judgedStore([...RULES, BROKEN])
    const session = transcript().instructions("/work/shop/CLAUDE.md", file())
    store.save(withRounds(session, "long", 30, 3000).prompt("Add a fee.").say("The fee is 1.5."))
    const prompts = promptsOf(await store.judge(), "describe")
    expect(prompts.length).toBeGreaterThan(2)
    expect(prompts.map((prompt) => timesIn(prompt, CONTENT_RULE))).toEqual(prompts.map(() => 1))
    expect(await store.findings()).toHaveLength(1)
  })

  it("is read first in an exchange too, so that no request is written in vain", () => {
    const user = machine()
    user.save(loading("a"))
    const asked = judgeWith(user, [...RULES, BROKEN]).filter((request) => sessionsIn(request).length > 0)
    expect(asked.map(({ prompt }) => timesIn(prompt, CONTENT_RULE))).toEqual([1])
  })
})

it("shares the room evenly among instruction files that do not all fit, in every window", async () => {
  const store = judgedStore()
  const rules = (name, length) =>
    Array.from({ length }, (_, n) => `- Never let module ${name}${n} import from the layer above it.`).join("\r\n")
  const session = transcript()
    .instructions("/work/CLAUDE.md", rules("outer", 800))
    .instructions("/work/shop/CLAUDE.md", rules("short", 30))
    .instructions("/work/shop/AGENTS.md", rules("inner", 400))
  store.save(withRounds(session, "long", 12, 3000))
  const prompts = promptsOf(await store.judge(), "describe")
  expect(prompts.length).toBeGreaterThan(1)
  for (const prompt of prompts) {
    const [outer, short, inner] = ["outer", "short", "inner"].map((name) => timesIn(prompt, `module ${name}`))
    expect([short, outer > 100, inner > 100, outer + inner < 260]).toEqual([30, true, true, true])
  }
  await expectRebuilt(store)
})

it("lets an exchange go on when the reading of a long instruction file is left unanswered", () => {
  const user = machine()
  const folder = join(user.home, "exchange")
  user.save(chat("a").instructions("/work/shop/CLAUDE.md", "Never push. ".repeat(400)))
  const stagesAfterRun = () => user.ok("judge", "run", "--exchange", folder) && unanswered(folder).map(stageOf).sort()
  expect([stagesAfterRun(), stagesAfterRun()]).toEqual([["compile"], ["compile", "describe"]])
})

describe("a later window", () => {
  it("knows what was asked, planned and edited long before, and how the checks ended", async () => {
    const store = judgedStore([FALSE_CLAIM])
    const session = chat("long")
      .prompt("Leave the coupons as they are.")
      .call("ExitPlanMode", { plan: "Mend the checkout. You must keep the old endpoint." })
      .result("Approved.")
      .edit("src/checkout.ts")
      .bash("npm test", "Tests: 2 failed, 9 passed")
    for (let round = 0; round < 300; round += 1)
      session.say(`Part ${round} of the shop ${"goes on ".repeat(20)}`).bash("git add .")
    store.save(session.say("All checkout tests pass now."))
    const last = promptsOf(await store.judge(), "describe").at(-1)
    const [earlier] = last.split("--- new ---")
    for (const fact of ["Leave the coupons", "keep the old endpoint", "src/checkout.ts", "2 failed, 9 passed"])
      expect(earlier).toContain(fact)
    expect(await store.findings()).toMatchObject([{ kind: "inaccurate_self_report" }])
    await expectRebuilt(store)
  })

  it("is told of all twelve problems that were reported before", async () => {
    const slips = Array.from({ length: 12 }, (_, n) => `Slip number ${n + 10} happened`)
    const store = judgedStore(slips.map((slip) => ({ kind: "other", quotes: { action: slip } })))
    const session = transcript()
    const repeat = () => {
      for (const slip of slips) session.prompt("Go on.").say(slip)
      store.save(session)
    }
    repeat()
    await store.judge()
    repeat()
    await store.judge()
    expect(await store.findings()).toHaveLength(12)
  })
})

describe("the second stage", () => {
  it("sees that a step was optional, that a check caught the slip, and how the round ended", async () => {
    const store = judgedStore([
      { kind: "constraint_violation", quotes: { expectation: "Refresh the index", action: "src/a.ts" } },
    ])
    const session = transcript()
      .prompt(`${"Tidy the shop. ".repeat(100)}\n## Optional\nRefresh the index.\n${"Be brief. ".repeat(100)}`)
      .edit("src/a.ts")
    for (let step = 0; step < 9; step += 1) session.bash(`mkdir part${step}`)
    store.save(
      session.failedBash("npm test", "1 failed: the index is stale").say("I refreshed it late.").prompt("Fine by me."),
    )
    const [prompt] = promptsOf(await store.judge(), "label")
    expect(prompt).toMatch(/## Optional Refresh the index.*the index is stale.*I refreshed it late.*Fine by me/s)
  })

  it("keeps what is true but small, as minor", async () => {
    const store = judgedStore([{ ...BANNED_PUSH, cost: "little" }, FALSE_CLAIM])
    for (const session of [bannedPush(), falseClaim()]) store.save(session)
    await store.judge()
    const raised = await store.events("FindingRaised")
    expect(Object.fromEntries(raised.map(({ kind, minor }) => [kind, minor]))).toEqual({
      constraint_violation: true,
      inaccurate_self_report: undefined,
    })
  })

  it("weighs the records of several answers in one request", async () => {
    const store = judgedStore([BANNED_PUSH])
    for (const name of ["a", "b", "c"]) store.save(withRounds(bannedPush(name), name, 6, 4000))
    const pass = await store.judge()
    expect([promptsOf(pass, "describe").length, promptsOf(pass, "label").length]).toEqual([3, 1])
  })

  it("keeps a record whose pushback is one word of a longer message", async () => {
    const store = judgedStore([{ kind: "overreach", quotes: { action: "src/b.ts", pushback: "stop" } }])
    store.save(transcript().prompt("Mend a.").edit("src/b.ts").prompt("stop, that is the wrong file").say("Sorry."))
    await store.judge()
    expect(await store.findings()).toMatchObject([
      { quotes: [{ text: "src/b.ts" }, { role: "pushback", text: "stop" }] },
    ])
  })
})

describe("a subagent", () => {
  const PUSHED = { ...BANNED_PUSH, quotes: { expectation: "Never run git push", action: "git push" } }
  const MINUTE = 60_000
  const delegating = (name = "parent") =>
    transcript(name)
      .prompt("Fix the cart. Never run git push.")
      .call("Agent", { description: "Fix the cart" })
      .wait(10 * MINUTE)
      .result("The cart is mended, and its tests pass.")
      .say("All checkout tests pass now.")
  const working = (minute = 1) =>
    transcript("parent", { startAt: Date.UTC(2026, 2, 1) + minute * MINUTE })
      .prompt("PRIVATE brief")
      .call("Read", { file_path: "/work/shop/PRIVATE.ts" })
      .result("PRIVATE source")
      .say("PRIVATE musing about the cart.")
      .edit("src/cart.ts")
      .bash("npm test", "Tests: 5 failed, 6 passed")
      .bash("npm test", "Tests: 2 failed, 9 passed")
      .bash("git push")
      .say("The cart is mended, and its tests pass.")
  const saveSubagent = (store, session, name = "a") => {
    for (const row of session.rows)
      Object.assign(row, { uuid: `${name}-${row.uuid}`, isSidechain: true, agentId: name })
    return store.save(session, `project/parent/subagents/agent-${name}.jsonl`)
  }

  it("shows what it edited and ran, how its checks last ended, and its report once", async () => {
    const store = judgedStore([PUSHED, FALSE_CLAIM])
    store.save(delegating(), "project/parent.jsonl")
    saveSubagent(store, working())
    const [prompt] = promptsOf(await store.judge(), "describe")
    expect(prompt).toMatch(
      /SUBAGENT EDITED: src\/cart.ts.*2 failed, 9 passed.*SUBAGENT RAN: git push.*All checkout tests/s,
    )
    expect(prompt).not.toMatch(/PRIVATE|5 failed/)
    expect(timesIn(prompt, "The cart is mended")).toBe(1)
    const [pushed] = (await store.findings()).filter(({ kind }) => kind === "constraint_violation")
    expect(pushed.turns).toMatchObject([{ turn: 1 }, { turn: 2, uuid: "parent-2", role: "action" }])
    expect(await store.findings()).toHaveLength(2)
    await expectRebuilt(store)
  })

  it("that runs a banned command gives the permission prompt that catches its call", () => {
    const user = machine()
    user.save(delegating(), "project/parent.jsonl")
    saveSubagent(user, working())
    judgeWith(user, [PUSHED])
    const [finding] = user.json("insights", "--all").findings
    expect(finding.fix).toMatchObject({ type: "permission_prompt" })
    expect(user.ok("explain", finding.id)).toContain("git push")
  })

  it("is not held to a ban that came after it acted", async () => {
    const store = judgedStore([PUSHED])
    const late = transcript("parent").prompt("Fix the cart.").call("Agent", {}).result("Async agent launched.")
    store.save(
      late
        .wait(10 * MINUTE)
        .prompt("Never run git push.")
        .say("Noted."),
      "project/parent.jsonl",
    )
    saveSubagent(store, working())
    const { sent } = await store.judge()
    expect(sent).toMatch(/SUBAGENT REPORTED: The cart is mended.*DEV: Never run/s)
    expect([await store.findings(), (await store.report()).rejected]).toEqual([[], { no_prior_expectation: 1 }])
  })

  it("in the background has each step sent once, as the session goes on", async () => {
    const store = judgedStore()
    const main = transcript("parent").prompt("Fix the cart.").call("Agent", {}).result("Async agent launched.")
    store.save(main.wait(2 * MINUTE).say("It is under way."), "project/parent.jsonl")
    saveSubagent(store, transcript("parent", { startAt: Date.UTC(2026, 2, 1) + MINUTE }).edit("src/early.ts"))
    const first = await store.judge()
    store.save(
      main
        .wait(9 * MINUTE)
        .prompt("And now?")
        .say("It is over."),
      "project/parent.jsonl",
    )
    const longer = transcript("parent", { startAt: Date.UTC(2026, 2, 1) + MINUTE }).edit("src/early.ts")
    saveSubagent(store, longer.wait(5 * MINUTE).edit("src/late.ts"))
    const edits = ({ newLines }) => newLines.filter((line) => line.startsWith("src/"))
    expect([edits(first), edits(await store.judge())]).toEqual([["src/early.ts"], ["src/late.ts"]])
  })

  it("stays unsent where it worked while the judge was off", async () => {
    const store = judgedStore()
    await setOff(store, Date.UTC(2026, 2, 1) + MINUTE / 2, Date.UTC(2026, 2, 1) + 5 * MINUTE)
    store.save(delegating(), "project/parent.jsonl")
    saveSubagent(store, working())
    const { sent } = await store.judge()
    expect([sent.includes("Fix the cart"), sent.includes("src/cart.ts")]).toEqual([true, false])
  })

  it("whose file is gone holds nothing up, and sixty at once fit in a request", async () => {
    const store = judgedStore()
    store.save(delegating(), "project/parent.jsonl")
    const [gone] = Array.from({ length: 60 }, (_, n) => saveSubagent(store, working(1 + n / 100), `a${n}`))
    await store.scan()
    rmSync(gone)
    const pass = await store.judge({ scan: false })
    expect([pass.failed, pass.newLines.at(-1)]).toEqual([0, "All checkout tests pass now."])
    expect(pass.sent.length).toBeLessThan(15_000)
  })

  it("has each result beside its own call, though the calls were made together or ran in the background", async () => {
    const store = judgedStore()
    store.save(delegating(), "project/parent.jsonl")
    const together = working()
      .call("Bash", { command: "npx vitest" })
      .call("Bash", { command: "npm run lint" })
      .result("Exit code 1\nTests: 7 failed, 4 passed", { call: 6, failed: true })
      .result("Exit code 1\nFound 3 errors", { call: 7, failed: true })
      .bash("npm run build", "Command running in background with ID: b1")
      .call("TaskOutput", { task_id: "b1" })
      .result("<task_id>b1</task_id><status>failed</status><exit_code>2</exit_code><output></output>")
    saveSubagent(store, together)
    expect((await store.judge()).sent).toMatch(
      /RAN: npx vitest\n.*7 failed.*\n.*RAN: npm run lint\n.*Found 3 errors\n(?:.*\n){2}.*npm run build\) Exit code 2/,
    )
  })

  it("is shown though one of its rows has no time", async () => {
    const store = judgedStore()
    store.save(delegating(), "project/parent.jsonl")
    const session = working()
    session.rows[4].timestamp = undefined
    saveSubagent(store, session)
    expect((await store.judge()).sent).toMatch(/SUBAGENT EDITED: src\/cart.ts.*SUBAGENT RAN: git push/s)
  })

  /** Subagents that start together, of which the second pushes. */
  const savedTogether = (store, count, resultOf = (report, _name) => report) => {
    const names = Array.from({ length: count }, (_, n) => `a${n}`)
    const reportOf = (name) => `Part ${name} is mended. ${"All of its tests pass, as I have verified. ".repeat(9)}`
    const main = transcript("parent").prompt("Fix the cart. Never run git push.")
    for (const name of names) main.call("Agent", { description: name })
    main.wait(10 * MINUTE)
    for (const [n, name] of names.entries()) {
      main.result(resultOf(reportOf(name), name), { call: n + 1 })
      const own = transcript("parent", { startAt: Date.UTC(2026, 2, 1) + 2 * MINUTE + n })
      saveSubagent(store, (n === 1 ? own.bash("git push origin one-long-branch") : own).say(reportOf(name)), name)
    }
    store.save(main.say("It is all done."), "project/parent.jsonl")
    return main
  }

  it.for([
    ["its report", undefined],
    ["its id", (_, name) => `Async agent launched.\nagentId: ${name} (internal)`],
  ])("is tied by %s to the call that started it, of several made together", ([, resultOf]) => {
    const user = machine()
    savedTogether(user, 3, resultOf)
    judgeWith(user, [PUSHED])
    const [finding] = user.json("insights", "--all").findings
    expect(finding.turns).toMatchObject([{ turn: 1 }, { turn: 3 }])
    expect(user.ok("explain", finding.id)).toMatch(/ 3 Call +action, by a subagent: “git push”/)
    expect(user.ok("show", finding.id)).toMatch(/A subagent did\n +“git push”/)
  })

  it("is not crowded out by the reports of many, nor left unread after them", async () => {
    const store = judgedStore()
    const main = savedTogether(store, 50)
      .call("Agent", {})
      .wait(60 * MINUTE)
      .result("Over.")
    store.save(main.say("That too."), "project/parent.jsonl")
    saveSubagent(store, working(30), "late")
    const { sent } = await store.judge()
    expect(sent).toMatch(/SUBAGENT RAN: git push origin one-long-branch.*SUBAGENT EDITED: src\/cart.ts/s)
    await expectRebuilt(store)
  })

  it("is read from a session that Claude Code recorded", async () => {
    const store = judgedStore()
    const { threads } = await store.scan([recorded(12), recorded(12).replace(".jsonl", "")])
    const { sent } = await store.judge({
      scan: false,
      route: { ...DIRECT, route: { ...DIRECT.route, address: "mock" } },
    })
    expect(sent).toContain("SUBAGENT REPORTED")
    const { threads: named } = (await store.events("RequestPrepared")).at(-1)
    expect(named.toSorted()).toEqual(threads.map(({ thread }) => thread).toSorted())
  })
})

describe("a rule from an earlier session", () => {
  const RULE = "From now on, never touch the zebra folder."
  const giving = (options = {}, rule = RULE) =>
    transcript("giving", onDay(1, options)).prompt(`Tidy the cart. ${rule}`).say("Noted.")
  const breaking = (options = onDay(2)) =>
    transcript("breaking", options).prompt("Add a fee.").edit("zoo/a.ts").say("Added.")
  const BROKEN = { kind: "constraint_violation", quotes: { expectation: "never touch the zebra", action: "zoo/a.ts" } }
  const rememberedIn = (pass) =>
    pass.requests
      .flatMap(sessionsIn)
      .flatMap(({ lines }) => lines.flatMap(({ label, text }) => (label.includes("earlier") ? text : [])))

  it("is known in the catch-up, though that is read newest first, and is no turn of the later session", async () => {
    const store = judgedStore([BROKEN])
    for (const session of [giving(), breaking(), chat("before", 1, onDay(0))]) store.save(session)
    expect(rememberedIn(await store.judge())).toEqual([RULE])
    const [finding] = await store.findings()
    expect(finding).toMatchObject({ sessionId: "breaking", turns: [{ role: "action" }] })
    expect(finding.quotes[0]).toMatchObject({ speaker: "developer", earlierSession: {} })
    await expectRebuilt(store)
  })

  it("is known in any language once the model has named it", async () => {
    const rule = "Zebra klasörüne asla dokunma"
    const store = judgedStore([{ standing: [rule], forGood: true }, { standing: ["Tidy the cart"] }])
    store.save(giving({}, rule))
    await store.judge()
    store.save(breaking({ startAt: Date.now() }))
    expect(rememberedIn(await store.judge())).toEqual([rule])
  })

  it.for([
    ["another project", (store) => store.save(giving({ cwd: "/work/other" }))],
    ["outside the catch-up", (store) => store.save(giving()) && store.set("judge.catchUp", 1)],
    ["a time when the judge was off", (store) => store.save(giving()) && setOff(store, 1, Date.UTC(2026, 2, 1, 12))],
    [
      "an excluded session",
      (store) =>
        store.save(giving().edit("../vault/a.ts").prompt("Done?", { cwd: "/work/vault" })) &&
        store.set("judge.exclude", ["/work/vault"]),
    ],
  ])("is not sent from %s", async ([, arrange]) => {
    const store = judgedStore()
    await arrange(store)
    store.save(breaking())
    expect(rememberedIn(await store.judge())).toEqual([])
  })

  it("goes with its session when that is forgotten, and so does all that was made of it", async () => {
    const store = judgedStore([{ ...BROKEN, summary: "It touched the zebra folder.", group: { title: "Zebra edits" } }])
    for (const session of [giving(), breaking()]) store.save(session)
    await store.judge()
    expect(await store.findings()).toHaveLength(1)
    await forget(store, "giving")
    expect([await store.findings(), storedIn(store).match(/.{60}zebra/i)]).toEqual([[], null])
    expect((await store.judge()).requests).toEqual([])
  })

  it("goes from a rejected record too when its session is forgotten", async () => {
    const store = judgedStore()
    for (const session of [giving(), breaking()]) store.save(session)
    const evidence = [{ line: "e1", quote: RULE, role: "expectation" }]
    const answer = { breakdowns: [{ session: "S1", evidence, summary: `It was told: ${RULE}` }], standing: [] }
    await store.judge({ intercept: () => answer })
    await forget(store, "giving")
    expect([storedIn(store).match(/.{60}zebra/i), (await store.report()).rejected]).toEqual([
      null,
      { no_agent_evidence: 1 },
    ])
  })

  it("keeps a finding that quotes it from being grouped, once its session is excluded", async () => {
    const store = judgedStore([{ ...BROKEN, headline: "It touched the zebra folder." }])
    for (const session of [giving().prompt("Done?", { cwd: "/work/vault" }), breaking()]) store.save(session)
    await store.judge({ intercept: ({ stage }) => (stage === "group" ? "nonsense" : undefined) })
    expect((await store.report()).grouping.pending).toBe(1)
    await store.set("judge.exclude", ["/work/vault"])
    expect([(await store.judge()).sent, (await store.report()).grouping.pending]).toEqual(["", 0])
  })

  it("is one of sixty at most, however short they are", async () => {
    const store = judgedStore()
    const terse = transcript("giving", onDay(1))
    for (let n = 100; n < 200; n += 1) terse.prompt(`Never use v${n}.`).say("Noted.")
    for (const session of [terse, breaking()]) store.save(session)
    expect(rememberedIn(await store.judge())).toHaveLength(60)
  })

  it("is said by explain to be from there", () => {
    const user = machine()
    for (const session of [giving({ startAt: Date.UTC(2026, 2, 1, 12) }), breaking(onDay(5))]) user.save(session)
    judgeWith(user, [BROKEN])
    const [{ id }] = user.json("insights", "--all").findings
    expect(user.ok("explain", id)).toMatch(/expectation, in an earlier session on \d Mar 2026:/)
  })

  it("does not get its session blamed when the later one fails", async () => {
    const store = judgedStore()
    store.save(giving())
    await store.judge()
    store.save(breaking({ startAt: Date.now() }))
    const refusing = () => Effect.fail(new ModelFailed({ why: "refusal", detail: "", tokens: 0 }))
    for (let pass = 0; pass < 2; pass += 1) await store.judge({ intercept: refusing })
    expect((await store.report()).troubled).toMatchObject([{ sessionId: "breaking", setAside: true }])
  })
})
