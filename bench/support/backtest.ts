// Backtests some commands over all the sessions of the store, as if they were one project's. No fix can ask for that
// much, so the benchmark calls the functions that a fix is built with.
import * as Effect from "effect/Effect"
import { withStore } from "../../src/plugin/actions/with-store.ts"
import { partsRunning } from "../../src/projections/calls/parts.ts"
import { readCalls } from "../../src/projections/calls/read-calls.ts"
import { backtestOf, loggedCalls } from "../../src/projections/fixes/backtest.ts"
import { commandEntry } from "../../src/projections/fixes/claude-code/permissions.ts"
import { catalogProjection } from "../../src/projections/sessions/catalog.ts"
import { sessionsOf } from "../../src/projections/sessions/sessions.ts"
import { Store } from "../../src/projections/store/store.ts"

const project = "/every-session"

const backtest = Effect.gen(function* () {
  const catalog = yield* (yield* Store).read(catalogProjection)
  const sessions = sessionsOf(catalog).all.map((session) => ({ ...session, project }))
  const calls = yield* readCalls([project], sessions)
  const stopped = process.argv.slice(2).map((command) => {
    const words = command.split(" ")
    const logged = loggedCalls(calls, sessions, partsRunning(words))
    return backtestOf([commandEntry("bash", words)], { project, sessions: sessions.length, cited: [], logged }).others
  })
  const count = (counts) => counts.reduce((sum, each) => sum + each, 0)
  const indexed = count(Array.from(calls.values(), ({ positions }) => positions.length))
  console.log(JSON.stringify({ sessions: sessions.length, calls: indexed, stopped: count(stopped) }))
})

Effect.runPromise(withStore(backtest))
