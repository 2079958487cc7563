import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { lastingViews } from "../support/lasting-views.ts"
import { scratchFolder } from "../support/machine.ts"

const LOGS = join(import.meta.dirname, "..", "fixtures", "logs")

/** A Stop hook's script is the release's own. Only the check that it runs comes from the log. */
const withAnyScript = (_, value) =>
  value?.type === "stop_hook"
    ? { ...value, text: expect.stringContaining(/\{ [^"{}]+; \}/.exec(value.text)[0]) }
    : value

// If this fails, mend the code: users hold logs like these. A view may gain fields, and may lose or change none.
it.each(readdirSync(LOGS))("replays the log of release %s to the views that it had then", async (release) => {
  const file = (name) => join(LOGS, release, name)
  const { asOf, ...expected } = JSON.parse(readFileSync(file("views.json"), "utf8"), withAnyScript)
  const seal = readFileSync(file("seal.ndjson"))
  expect(await lastingViews(file("events.ndjson"), seal, new Date(asOf), scratchFolder())).toMatchObject(expected)
})
