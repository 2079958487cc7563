import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { snapshotsPath } from "../../../src/events/store-paths.ts"
import { openStore } from "../../../src/pipeline/open-store.ts"
import { searchCalls } from "../../../src/projections/calls/calls.ts"
import { readCalls } from "../../../src/projections/calls/read-calls.ts"
import { catalogProjection } from "../../../src/projections/sessions/catalog.ts"
import { sessionsOf } from "../../../src/projections/sessions/sessions.ts"
import { Store } from "../../../src/projections/store/store.ts"
import { scanner } from "../../support/scanner.ts"
import { transcript } from "../../support/transcript.ts"

const SHOP = "/work/shop"
const textOf = (action) => (action.role === "edit" ? `edit ${action.path}` : `${action.language} ${action.command}`)

const world = () => {
  const { root, save, scan, inStore } = scanner()
  const home = join(root, "store")
  const folder = snapshotsPath(home)
  const indexes = () =>
    (existsSync(folder) ? readdirSync(folder) : [])
      .filter((name) => name.startsWith("calls-"))
      .map((name) => join(folder, name))

  /** Reads in a store opened afresh. `onReadAt` runs before any commits are fetched. */
  const read = ({ project = SHOP, asOf, regroup = (sessions) => sessions, onReadAt = () => Effect.void } = {}) =>
    Effect.gen(function* () {
      const store = yield* Store
      const fetched = []
      const readAt = (file, offsets, visit) => {
        fetched.push(...offsets)
        return Effect.andThen(onReadAt(store), store.readAt(file, offsets, visit))
      }
      const sessions = regroup(sessionsOf(yield* store.read(catalogProjection)).all)
      const calls = yield* readCalls([project], sessions).pipe(Effect.provideService(Store, { ...store, readAt }))
      const matches = [...calls.keys()].flatMap(searchCalls(calls, (action) => [textOf(action)]))
      return { calls, matches, fetched, lines: matches.map(({ parts, ending }) => `${parts[0]}: ${ending}`) }
    }).pipe(Effect.provide(openStore(home, asOf)), Effect.runPromise)

  const logged = async (...transcripts) => {
    for (const each of transcripts) save(each)
    await scan()
  }
  /** What a reader with no saved index finds. */
  const rebuilt = () => {
    for (const index of indexes()) rmSync(index)
    return read()
  }
  return { read, rebuilt, logged, indexes, inStore }
}

const asked = (session = "session-1", options = {}) => transcript(session, options).prompt("Go.")

describe("a project's index of calls", () => {
  it("holds its shell calls and edits in order, with how each ended", async () => {
    const { read, logged, indexes } = world()
    await logged(
      asked()
        .bash("npm test")
        .call("Read", { file_path: `${SHOP}/a.ts` })
        .result("text")
        .refusedEdit("a.ts")
        .call("PowerShell", { command: "npm test" })
        .result("Exit code 1", { failed: true })
        .call("Bash", { command: "sleep 9" }),
      asked("session-2", { cwd: "/work/blog" }).bash("hugo"),
    )
    expect(indexes()).toEqual([])
    const { lines, matches } = await read()
    expect(lines).toEqual([
      "bash npm test: ok",
      `edit ${SHOP}/a.ts: tool`,
      "powershell npm test: other",
      "bash sleep 9: unanswered",
    ])
    expect(matches[0]).toMatchObject({ turn: 2, at: Date.UTC(2026, 2, 1, 0, 0, 2) })
    expect(indexes()).toHaveLength(1)
  })

  it("stores, searches and parses a repeated command once", async () => {
    const { read, logged, indexes } = world()
    await logged(asked().bash("git push").bash("git push"), asked("session-2").bash("git push"))
    const { calls } = await read()
    expect(readFileSync(indexes()[0], "utf8").match(/git push/g)).toHaveLength(1)
    const parses = []
    const search = () =>
      [...calls.keys()].flatMap(
        searchCalls(calls, (action) => {
          parses.push(action.parsed())
          return ["found"]
        }),
      )
    expect([search().length, search().length, parses.length]).toEqual([3, 3, 2])
    expect(parses[1]).toBe(parses[0])
  })

  it("fetches only the commits that are new, and pairs a late result with its call", async () => {
    const { read, rebuilt, logged } = world()
    const growing = asked().call("Bash", { command: "make" })
    await logged(growing, asked("session-2").bash("ls"))
    const before = await read()
    expect(await read()).toMatchObject({ fetched: [], lines: ["bash make: unanswered", "bash ls: ok"] })

    await logged(growing.result("Exit code 2", { failed: true }).bash("make clean"))
    const { fetched, lines } = await read()
    expect(Math.min(...fetched)).toBeGreaterThan(Math.max(...before.fetched))
    expect(lines).toEqual(["bash make: other", "bash make clean: ok", "bash ls: ok"])
    expect((await rebuilt()).lines).toEqual(lines)
  })

  it("lists a call once when its file is read again, and keeps those that vanished", async () => {
    const { read, rebuilt, logged } = world()
    const session = asked().bash("first").bash("second").call("Bash", { command: "third" })
    await logged(session)
    await read()
    session.result("")
    session.rows.splice(0, 3)
    await logged(session)
    const { lines } = await read()
    expect(lines).toEqual(["bash first: ok", "bash second: ok", "bash third: ok"])
    expect((await rebuilt()).lines).toEqual(lines)
  })

  it("follows sessions into and out of the project", async () => {
    const { read, logged } = world()
    await logged(asked().bash("ls"), asked("session-2", { cwd: "/work/blog" }).bash("hugo"))
    const allIn = (project) => (sessions) => sessions.map((session) => ({ ...session, project }))
    expect((await read()).lines).toEqual(["bash ls: ok"])
    expect((await read({ regroup: allIn(SHOP) })).lines).toEqual(["bash ls: ok", "bash hugo: ok"])
    expect((await read({ project: "/work", regroup: allIn("/work") })).lines).toHaveLength(2)
    expect((await read()).lines).toEqual(["bash ls: ok"])
  })

  it("is rebuilt when it is damaged", async () => {
    const { read, logged, indexes } = world()
    await logged(asked().bash("git push"))
    await read()
    const [index] = indexes()
    const sound = readFileSync(index, "utf8")
    writeFileSync(index, sound.replace("git push", "git pull"))
    expect((await read()).lines).toEqual(["bash git push: ok"])
    expect(readFileSync(index, "utf8")).toBe(sound)
  })

  it("is neither used nor saved when the log is read as of a time", async () => {
    const { read, logged, indexes } = world()
    const session = asked().bash("early")
    await logged(session)
    const asOf = Date.now()
    expect((await read({ asOf })).lines).toEqual(["bash early: ok"])
    expect(indexes()).toEqual([])
    await expect.poll(Date.now).toBeGreaterThan(asOf)
    await logged(session.bash("late"))
    expect((await read()).lines).toHaveLength(2)
    expect((await read({ asOf })).lines).toEqual(["bash early: ok"])
  })

  it.each(["before", "during"])("keeps nothing of a session that is forgotten %s a read", async (when) => {
    const { read, logged, indexes, inStore } = world()
    const kept = asked("session-2").bash("ls")
    await logged(asked().bash("deploy zanzibar"), kept)
    await read()
    await logged(kept.bash("pwd"))
    const forget = (store) => store.erase({ sessions: ["session-1"], projects: [] })
    const waiting = when === "during" ? [forget] : []
    if (when === "before") await inStore(Store.use(forget))
    const { lines } = await read({ onReadAt: (store) => waiting.pop()?.(store) ?? Effect.void })
    expect(lines).toEqual(["bash ls: ok", "bash pwd: ok"])
    expect(indexes().map((index) => readFileSync(index, "utf8").includes("zanzibar"))).toEqual([false])
  })
})
