import { readdirSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { VERSION } from "../../src/plugin/version.ts"
import { expectSameViews } from "../support/released-log.ts"

const LOGS = join(import.meta.dirname, "..", "fixtures", "logs")

// If this fails, mend the code: users hold logs like these. Apart from its offers, a view may gain fields, and may lose
// or change none: findings, ids, answers, settings, spend and begun fixes all stay.
it.each(readdirSync(LOGS))("replays the log of release %s to the views that it had then", (release) =>
  expectSameViews(join(LOGS, release)),
)

it("has a log of the current version, which `npm run release -- --version` writes", () => {
  expect(readdirSync(LOGS)).toContain(VERSION)
})
