import * as Effect from "effect/Effect"
import type { LogError } from "../events/log/event-log.ts"
import type { Calls } from "./calls/calls.ts"
import { readCalls } from "./calls/read-calls.ts"
import { type Hits, hitsProjection } from "./findings/hits.ts"
import { type Finding, mergedFindings, mergedRebuilds, type Rebuild } from "./findings/merge.ts"
import { needsCalls } from "./fixes/backtest.ts"
import { type Setup, setupProjection } from "./fixes/setup.ts"
import { type JudgeState, readJudgeState } from "./jobs/judge-state.ts"
import { Store } from "./store/store.ts"

/** The projections that every view starts from, joined. */
export interface History extends JudgeState {
  readonly hits: Hits
  readonly findings: ReadonlyArray<Finding>
  readonly rebuilds: ReadonlyArray<Rebuild>
  readonly setup: Setup
  readonly calls: Calls
}

export const readHistory: Effect.Effect<History, LogError, Store> = Effect.gen(function* () {
  const store = yield* Store
  const hits = yield* store.read(hitsProjection)
  const state = yield* readJudgeState
  const [findings, rebuilds] = [mergedFindings(hits, state.sessions), mergedRebuilds(hits, state.sessions)]
  const setup = yield* store.read(setupProjection)
  // A finding's fix can be asked for in any project.
  const projects = findings.some(needsCalls) ? state.sessions.all.map(({ project }) => project) : []
  const calls = yield* readCalls(projects, state.sessions.all)
  return { ...state, hits, findings, rebuilds, setup, calls }
})
