import { appendFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { Disk, nodeDisk } from "../../src/events/platform/disk.ts"
import { isTurn } from "../../src/events/transcript-events.ts"
import { historyPass } from "../../src/pipeline/history/history-pass.ts"
import { openStore } from "../../src/pipeline/open-store.ts"
import { claimWhenFree, runPass } from "../../src/pipeline/supervise/run-pass.ts"
import { readInsights } from "../../src/projections/queries/insights.ts"
import { threadEntries } from "../../src/projections/sessions/thread-entries.ts"
import { scratchFolder, writeFile } from "./machine.ts"
import { storeState } from "./store-state.ts"

/** Sessions written by Claude Code 2.1.358 against a scripted model. */
export const RECORDED = join(import.meta.dirname, "..", "fixtures", "recorded")
export const recordedSession = (number) => `00000000-0000-4000-8000-${String(number).padStart(12, "0")}`
export const recorded = (number) => join(RECORDED, `${recordedSession(number)}.jsonl`)

const seen = Effect.gen(function* () {
  const history = yield* storeState
  const threads = [...history.catalog.threads.values()].sort((a, b) => (a.path < b.path ? -1 : 1))
  const entries = (yield* Effect.forEach(threads, ({ thread }) => threadEntries(thread, "current"))).flat()
  return {
    ...(yield* readInsights({ preset: "standard" })),
    ...{ history, threads, entries, turns: entries.filter(isTurn) },
    said: entries.filter(({ _tag }) => _tag === "DeveloperSpoke").map(({ how, textSummary }) => [how, textSummary]),
  }
})

/** A folder of transcripts and a store, scanned in this process. Each scan opens the store afresh. */
export const scanner = () => {
  const root = scratchFolder()
  const projects = join(root, "projects")
  const inStore = (effect, disk = nodeDisk) =>
    Effect.runPromise(effect.pipe(Effect.provide(openStore(join(root, "store"))), Effect.provideService(Disk, disk)))
  const underLease = (work) =>
    Effect.flatMap(claimWhenFree("history", Effect.void), (lease) => runPass("history", lease, work(lease)))
  return {
    ...{ root, projects, inStore, underLease },
    save: (content, name = `project/${content.session ?? "session-1"}.jsonl`) =>
      writeFile(join(projects, name), Buffer.isBuffer(content) ? content : String(content)),
    append: (content, name = "project/session-1.jsonl") => appendFileSync(join(projects, name), content),
    scan: (sources = [projects]) =>
      inStore(
        Effect.andThen(
          underLease((lease) => historyPass(lease, { sources })),
          seen,
        ),
      ),
  }
}

/** What one scan of these transcripts gives. */
export const scanned = (...transcripts) => {
  const { save, scan } = scanner()
  for (const content of transcripts) save(content)
  return scan()
}

/** Rows as a file: objects are serialised, and strings are taken as they are. */
export const asLines = (rows) => rows.map((row) => `${typeof row === "string" ? row : JSON.stringify(row)}\n`).join("")

export const queueOperation = (operation, content = undefined, second = 0) => ({
  type: "queue-operation",
  operation,
  timestamp: new Date(Date.UTC(2026, 2, 1, 0, 0, second)).toISOString(),
  content,
})

export const cached = (read, written, response = {}) => ({
  usage: { cache_read_input_tokens: read, cache_creation_input_tokens: written },
  ...response,
})
