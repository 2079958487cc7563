import * as Effect from "effect/Effect"
import type { LogError } from "../events/log/event-log.ts"
import { type Hits, hitsProjection } from "./findings/hits.ts"
import { type Finding, mergedFindings, mergedRebuilds, type Rebuild } from "./findings/merge.ts"
import { type Calls, readCalls } from "./fixes/calls.ts"
import { type Setup, setupProjection } from "./fixes/setup.ts"
import { type Clearances, clearancesProjection } from "./jobs/clearances.ts"
import { type JudgeProgress, judgeProgressProjection } from "./jobs/progress.ts"
import { type Catalog, catalogProjection } from "./sessions/catalog.ts"
import { type Sessions, sessionsOf } from "./sessions/sessions.ts"
import { type Settings, settingsOf } from "./status/settings.ts"
import { type Status, statusProjection } from "./status/status.ts"
import { Store } from "./store/store.ts"

/** The projections that every view starts from, joined. */
export interface History {
  readonly status: Status
  readonly settings: Settings
  readonly catalog: Catalog
  readonly hits: Hits
  readonly judge: JudgeProgress
  readonly clearances: Clearances
  readonly sessions: Sessions
  readonly findings: ReadonlyArray<Finding>
  readonly rebuilds: ReadonlyArray<Rebuild>
  readonly setup: Setup
  readonly calls: Calls
}

export const readHistory: Effect.Effect<History, LogError, Store> = Effect.gen(function* () {
  const store = yield* Store
  const status = yield* store.read(statusProjection)
  const hits = yield* store.read(hitsProjection)
  const judge = yield* store.read(judgeProgressProjection)
  const clearances = yield* store.read(clearancesProjection)
  const catalog = yield* store.read(catalogProjection)
  const sessions = sessionsOf(catalog)
  const [findings, rebuilds] = [mergedFindings(hits, sessions), mergedRebuilds(hits, sessions)]
  const [setup, calls] = [yield* store.read(setupProjection), yield* readCalls(findings)]
  return {
    status,
    settings: settingsOf(status),
    catalog,
    hits,
    judge,
    clearances,
    sessions,
    findings,
    rebuilds,
    setup,
    calls,
  }
})
