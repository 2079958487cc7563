import { readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { EVENT_TYPES } from "../../src/events/event.ts"

it("has one row for each event in the manual's table, and no two families share a tag", () => {
  const manual = readFileSync(join(import.meta.dirname, "..", "..", "docs", "log-format.md"), "utf8")
  const table = manual.split(/^## /m).find((section) => section.startsWith("Events"))
  const listed = Array.from(table.matchAll(/^\| `(\w+)`/gm), ([, tag]) => tag)
  expect(listed.sort()).toEqual(EVENT_TYPES)
  expect(EVENT_TYPES).toEqual([...new Set(EVENT_TYPES)])
})
