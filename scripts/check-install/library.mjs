// Type-checks and runs programs that use the installed library, over the log that the user's scan wrote.
import { match } from "node:assert"
import { cpSync, symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { root } from "../build/paths.mjs"
import { quoted } from "./user.mjs"

// Were the package's types missing or `any`, the expected errors would not occur, and that fails the check too.
const MISUSE = `import { Kind, readEvents, replay } from "vibesenpai"
// @ts-expect-error
await replay("", { preset: "everything" })
// @ts-expect-error
for await (const event of readEvents()) if (event._tag === "AgentSpoke") event.command
// @ts-expect-error
;(await replay()).insights.findings[0]?.sessionID
// @ts-expect-error
Kind.literals.includes("no_such_kind")
`

// The library holds its own copy of Effect, and its schemas must work with the user's.
const WITH_OWN_EFFECT = `import assert from "node:assert/strict"
import * as Schema from "effect/Schema"
import { Event, Kind, readEvents } from "vibesenpai"

const tags = new Set()
for await (const { log, ...event } of readEvents("events.ndjson")) {
  const decoded = Schema.decodeUnknownSync(Event)(event)
  assert.deepEqual(decoded, event)
  assert.deepEqual(Schema.encodeSync(Event)(decoded), event)
  assert.ok(Schema.is(Event)(event))
  tags.add(decoded._tag)
}
assert.ok(tags.has("ToolCalled"))
assert.throws(() => Schema.decodeUnknownSync(Event)({ _tag: "ToolCalled" }), /Missing key/)

const decodeRow = Schema.decodeUnknownSync(Schema.Struct({ kind: Kind, other: Schema.optionalKey(Kind) }))
assert.deepEqual(decodeRow({ kind: "edit_retry" }), { kind: "edit_retry" })
assert.throws(() => decodeRow({}), /Missing key/)
// @ts-expect-error
assert.ok(decodeRow({ kind: "edit_retry" }).kind !== "no_such_kind")
`

const inCheckout = (path) => join(root, "node_modules", path)

// Without --skipLibCheck, which would let an import that the declarations cannot resolve pass as `any`.
const TSC = [
  `node ${quoted(inCheckout("typescript/bin/tsc"))} --noEmit --strict --checkJs --module nodenext`,
  `--types node --typeRoots ${quoted(inCheckout("@types"))}`,
].join(" ")

export const checkLibrary = ({ folder, store, type }) => {
  cpSync(join(root, "examples", "replay.test.mjs"), join(folder, "replay.test.mjs"))
  cpSync(join(store, "events-000001.ndjson"), join(folder, "events.ndjson"))
  writeFileSync(join(folder, "misuse.mts"), MISUSE)
  type(`${TSC} replay.test.mjs misuse.mts`)
  match(type("node --test --test-reporter=tap replay.test.mjs"), /^# pass [1-9]/m)

  symlinkSync(inCheckout("effect"), join(folder, "node_modules", "effect"))
  writeFileSync(join(folder, "own-effect.mjs"), WITH_OWN_EFFECT)
  type(`${TSC} own-effect.mjs`)
  type("node own-effect.mjs")
}
