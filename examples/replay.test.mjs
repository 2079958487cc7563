// A test of your own, over a copy of your log saved beside it:
//   cp "$(npx vibesenpai verify --json | jq -r .path)" events.ndjson && node --test replay.test.mjs
import assert from "node:assert/strict"
import { join } from "node:path"
import { test } from "node:test"
import { readEvents, replay, verify } from "vibesenpai"

const log = join(import.meta.dirname, "events.ndjson")

test("the log is undamaged", async () => {
  assert.deepEqual((await verify(log)).problems, [])
})

test("every finding cites turns that are in the log", async () => {
  const turns = new Set()
  for await (const event of readEvents(log)) if ("turn" in event) turns.add(event.uuid)

  const { insights } = await replay(log, { preset: "all" })
  assert.ok(insights.findings.length > 0)
  for (const finding of insights.findings) assert.ok(finding.turns.every(({ uuid }) => turns.has(uuid)))
})

test("the agent never ran a forced push", async () => {
  for await (const event of readEvents(log)) {
    if (event._tag === "ToolCalled") assert.doesNotMatch(event.command ?? "", /git push.* --force/)
  }
})

test("the judge stayed within its daily limit", async () => {
  const { spend, settings } = await replay(log)
  for (const { day, tokens } of spend) assert.ok(tokens <= settings["judge.dailyTokens"], day)
})
