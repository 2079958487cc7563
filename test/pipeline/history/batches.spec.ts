import { readFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { logFilePath } from "../../../src/events/store-paths.ts"
import { Store } from "../../../src/projections/store/store.ts"
import { scanner } from "../../support/scanner.ts"
import { transcript } from "../../support/transcript.ts"

const small = (index) => transcript(`s${index}`).prompt(`Task ${index}`).refusedEdit("a.js").edit("a.js")

/** For each commit that has any, the threads whose read positions it holds. */
const positionsByCommit = ({ root }) =>
  readFileSync(logFilePath(join(root, "store"), 1), "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line).events.flatMap(({ _tag, thread }) => (_tag === "ThreadRead" ? thread : [])))
    .filter((threads) => threads.length > 0)

describe("small transcripts", () => {
  it("share commits, and each keeps its own turns and findings", async () => {
    const store = scanner()
    const sessions = Array.from({ length: 120 }, (_, index) => small(index))
    for (const session of sessions) store.save(session)
    const { turns, findings } = await store.scan()
    expect(positionsByCommit(store).length).toBeLessThan(15)
    expect(turns.map(({ uuid }) => uuid).sort()).toEqual(
      sessions.flatMap(({ rows }) => rows.map(({ uuid }) => uuid)).sort(),
    )
    expect(new Set(findings.map(({ sessionId }) => sessionId)).size).toBe(120)
  })

  it("go on, start again or are forgotten without touching the others in their commit", async () => {
    const { save, scan, inStore } = scanner()
    for (const index of [0, 1, 2, 3]) save(small(index))
    await scan()
    save(small(0).prompt("More"))
    save(transcript("s1").prompt("Replaced"))
    await inStore(Store.use((store) => store.erase({ sessions: ["s2"], projects: [] })))
    const { said } = await scan()
    expect(said.map(([, words]) => words)).toEqual(["Task 0", "More", "Replaced", "Task 3"])
  })
})

it("never puts two read positions of one thread in a commit", async () => {
  const store = scanner()
  // Replies with no usage give the shortest entries, so that a full page and the next would fit together.
  const long = transcript("s").prompt("Go")
  for (let reply = 0; reply < 365; reply++) long.say("a", { usage: null })
  store.save(long)
  expect((await store.scan()).turns).toHaveLength(366)
  expect(positionsByCommit(store).map(({ length }) => length)).toEqual([1, 1])
})

it("leaves room in a commit for the request that each of a subagent's findings is given", async () => {
  const { save, scan } = scanner()
  save(transcript().prompt("请修复".repeat(400)))
  const subagent = transcript("agent").wait(5000)
  for (let file = 0; file < 100; file++) subagent.refusedEdit(`${file}.js`).edit(`${file}.js`)
  save(subagent, "project/session-1/subagents/agent-1.jsonl")
  const { findings } = await scan()
  expect(findings).toHaveLength(100)
  for (const finding of findings) expect(JSON.stringify(finding)).toContain("请修复")
})
