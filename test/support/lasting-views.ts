import { mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { nodeDisk } from "../../src/events/platform/disk.ts"
import { logFilePath } from "../../src/events/store-paths.ts"
import { replay, verify } from "../../src/index.ts"
import { openAs } from "./logs.ts"

/** Sentences that the code writes for people. A release may reword them. */
const WORDING = ["label", "title", "note"]

/** A guard's hook names the folder that the log is read from. */
const withoutHook = (value) => (value?.type === "guard" ? { ...value, text: undefined, hooks: undefined } : value)

const lasting = (views) =>
  JSON.parse(JSON.stringify(views, (key, value) => (WORDING.includes(key) ? undefined : withoutHook(value))))

const idsIn = ({ insights }) => ({
  sessions: insights.coverage.sessions,
  findings: insights.findings.map(({ id, sessionId, fix }) => [id, sessionId, fix?.outcome.status ?? null].join(" ")),
})

/** What every release must make of a log: as it is, as of a time, and once it has finished the erasure in `seal`. */
export const lastingViews = async (path, seal, asOf, emptyStore) => {
  const { insights, rules, settings, spend } = await replay(path)
  const { path: _, ...verified } = await verify(path)
  mkdirSync(emptyStore, { recursive: true })
  writeFileSync(logFilePath(emptyStore, 1), Buffer.concat([readFileSync(path), seal]))
  openAs(nodeDisk, emptyStore).events()
  return lasting({
    ...{ verified, insights, rules, spend },
    settings: { preset: settings.preset, "judge.catchUp": settings["judge.catchUp"] },
    earlier: idsIn(await replay(path, { asOf, preset: "all" })),
    erased: idsIn(await replay(emptyStore)),
  })
}
