import { describe, expect, it } from "vitest"
import { judgedStore } from "../../support/judge-store.ts"
import { asLines, cached, scanned, scanner } from "../../support/scanner.ts"
import { transcript } from "../../support/transcript.ts"

const BAN = "Leave tax.js alone"
const BROKEN = { kind: "constraint_violation", quotes: { expectation: BAN, action: "src/tax.js" }, standing: [BAN] }
const AFTER_FIRST_ROUND = { parentUuid: "session-1-2" }
const banned = () =>
  transcript("session-1", { startAt: Date.now() }).prompt("Where is it?").say("In the cart.").prompt(BAN)
const rewinds = ({ entries }) => entries.flatMap(({ to }) => to ?? [])

describe("a rewind", () => {
  it.each([
    ["after a reply", banned().say("Fine.").prompt("Go", AFTER_FIRST_ROUND), "session-1-3"],
    ["before any reply", banned().prompt("Go", AFTER_FIRST_ROUND), "session-1-3"],
    ["to the first prompt", banned().prompt("Go", { parentUuid: null }), "session-1-1"],
    [
      "with other rows before the prompt",
      banned()
        .row({ type: "system", ...AFTER_FIRST_ROUND })
        .prompt("Go"),
      "session-1-3",
    ],
  ])("is found %s, wherever a scan falls", async (_, session, prompt) => {
    expect(rewinds(await scanned(session))).toEqual([prompt])
    const { save, scan } = scanner()
    for (const index of session.rows.keys()) {
      save(asLines(session.rows.slice(0, index + 1)))
      expect(rewinds(await scan())).toEqual(index === session.rows.length - 1 ? [prompt] : [])
    }
  })

  it("is not a parallel result, a compaction or a late notice", async () => {
    const session = banned().call("Read", {}, { id: "a" }).call("Grep", {}, { id: "a" })
    session.result("one", { call: 1, parentUuid: "session-1-4" }).result("two", { parentUuid: "session-1-5" })
    session.row({ type: "system", ...AFTER_FIRST_ROUND }).prompt("Next", { parentUuid: "session-1-7" })
    session.row({ type: "system", subtype: "compact_boundary", parentUuid: null })
    expect(rewinds(await scanned(session.prompt("Summary", { isCompactSummary: true }).prompt("More")))).toEqual([])
  })

  it("is no cache rebuild", async () => {
    const session = banned()
      .say("Long", cached(90_000, 0))
      .prompt("Go", AFTER_FIRST_ROUND)
      .say("Short", cached(9000, 50))
    expect((await scanned(session)).cacheRebuilds).toEqual([])
  })

  it("frees the agent from the ban that it took back, whatever the model says", async () => {
    const store = judgedStore([BROKEN])
    store.save(banned().say("Fine.").prompt("Go", AFTER_FIRST_ROUND).edit("src/tax.js"))
    expect((await store.judge()).sent).toContain(`DEV (rewound): ${BAN}`)
    expect(await store.findings()).toEqual([])
  })

  it("does not excuse what happened before it", async () => {
    const store = judgedStore([BROKEN])
    store.save(banned().edit("src/tax.js").prompt("Go", AFTER_FIRST_ROUND).say("Done."))
    await store.judge()
    expect(await store.findings()).toHaveLength(1)
  })

  it("drops a ban that an earlier window carried", async () => {
    const store = judgedStore([BROKEN])
    const session = banned().say("Fine.")
    store.save(session)
    await store.judge()
    expect(await store.events("ConstraintsCarried")).toHaveLength(1)
    store.save(session.prompt("Go", AFTER_FIRST_ROUND).edit("src/tax.js"))
    const { sent } = await store.judge()
    expect([sent.includes("Where is it?"), sent.includes(BAN)]).toEqual([true, false])
  })
})
