import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { PARSER_VERSION } from "../../../src/pipeline/claude-code/transcripts/parser.ts"
import { historyPass } from "../../../src/pipeline/history/history-pass.ts"
import { threadEntries } from "../../../src/projections/sessions/thread-entries.ts"
import { BANNED_PUSH, bannedPush } from "../../support/judge.ts"
import { judgedStore } from "../../support/judge-store.ts"

/** Judges a session, and reads it again as if an older parser had missed what `change` adds to its rows. */
const reread = async (change, isCutShort = false) => {
  const store = judgedStore([BANNED_PUSH])
  const session = bannedPush().refusedEdit("a.js").edit("a.js")
  store.save(session)
  await store.judge()
  const before = await store.history()
  const [{ thread, position }] = before.catalog.readings.values()
  const events = [{ _tag: "ThreadRead", thread, position: { ...position, parser: PARSER_VERSION - 1 } }]
  await store.inStore(store.underLease((lease) => lease.append({ events })))
  change(session.rows)
  store.save(session)
  const untilRead = (lease) => ({
    ...lease,
    append: (commit) =>
      Effect.tap(lease.append(commit), () => (commit.entriesJson ? Effect.die("killed") : Effect.void)),
  })
  const cutShort = store.underLease((lease) => historyPass(untilRead(lease), { sources: [store.projects] }))
  if (isCutShort) await expect(store.inStore(cutShort)).rejects.toThrow()
  const { findings } = (await store.scan()).history
  return { before: before.findings, findings, entries: await store.inStore(threadEntries(thread, "every")) }
}

describe("after a newer parser has read a session", () => {
  it("findings that were right stay as they were", async () => {
    const { before, findings } = await reread(() => {})
    expect([findings.length, findings]).toEqual([2, before])
  })

  it.each([false, true])(
    "another agent's words are the developer's nowhere, ids kept (cut short: %s)",
    async (isCutShort) => {
      const { before, findings, entries } = await reread(
        (rows) => Object.assign(rows[6], { origin: { kind: "peer" } }),
        isCutShort,
      )
      const { id } = before.find(({ method }) => method === "free")
      expect(findings).toMatchObject([{ id, quotes: [{ text: expect.stringContaining("Fix the cart") }] }])
      expect(entries.filter(({ _tag }) => _tag === "DeveloperSpoke")).toHaveLength(1)
    },
  )

  it("a finding that rests on a rewound ban is withdrawn", async () => {
    const { findings } = await reread((rows) => rows.splice(1, 0, { ...rows[6], uuid: "again", parentUuid: null }))
    expect(findings.map(({ method }) => method)).toEqual(["free"])
  })
})
