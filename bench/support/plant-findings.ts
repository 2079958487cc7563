// Logs a made-up model finding for every other session of the store, about what the judge finds in real ones. The
// words are the session's own, so that rules differ as real ones do. A benchmark can call no model.
import * as Effect from "effect/Effect"
import { findingId } from "../../src/events/ids.ts"
import { isTurn } from "../../src/events/transcript-events.ts"
import { withStore } from "../../src/plugin/actions/with-store.ts"
import { readHistory } from "../../src/projections/history.ts"
import { readEveryProjection } from "../../src/projections/queries/all.ts"
import { threadEntries } from "../../src/projections/sessions/thread-entries.ts"
import { Store } from "../../src/projections/store/store.ts"

const FORBIDDEN = ["git push", "git commit"]

const quoteOf = ({ turn, uuid, block, textSummary, command }, speaker, role) => ({
  ...{ turn, uuid, block, speaker, role },
  text: (command ?? textSummary).slice(0, 160),
})

const findingIn = (thread, turns, index) => {
  const asked = turns.find(({ _tag }) => _tag === "DeveloperSpoke")
  const said = turns.findLast(({ _tag }) => _tag === "AgentSpoke")
  if (!asked || !said) return []
  const forbiddenCommand = index % 10 === 0 ? FORBIDDEN[(index / 10) % 2] : undefined
  const ran = forbiddenCommand && turns.find(({ command }) => command?.includes(forbiddenCommand))
  const act = ran ? quoteOf(ran, "call", "action") : quoteOf(said, "agent", "claim")
  const quotes = [quoteOf(asked, "developer", "expectation"), act]
  const kind = ran ? "constraint_violation" : "inaccurate_self_report"
  return {
    ...{ _tag: "FindingRaised", thread, id: findingId(kind, quotes[0], act.text), kind, also: [], quotes },
    ...{ method: "model", confidence: "high", at: said.at, headline: act.text },
    turns: quotes.map(({ turn, uuid, block, role }) => ({ turn, uuid, block, role })),
    remedy: ran ? { forbiddenCommand } : index % 7 === 0 ? { unchecked: true } : { rule: act.text },
  }
}

const plant = Effect.gen(function* () {
  const store = yield* Store
  const sessions = (yield* readHistory).sessions.all.filter((_, index) => index % 2 === 0)
  for (const [index, { threads }] of sessions.entries()) {
    const turns = (yield* threadEntries(threads[0], "current")).filter(isTurn)
    const events = [findingIn(threads[0], turns, index)].flat()
    if (events.length > 0) yield* store.commit({ stream: "user", events })
  }
  yield* readEveryProjection
})

Effect.runPromise(withStore(plant))
