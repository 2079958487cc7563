// Logs as many made-up model findings as its argument says, spread evenly over the store's sessions. The words are
// the sessions' own, so that rules differ as real ones do. A benchmark can call no model.

import * as Effect from "effect/Effect"
import { findingId } from "../../src/events/ids.ts"
import { isTurn } from "../../src/events/transcript-events.ts"
import { withStore } from "../../src/plugin/actions/with-store.ts"
import { readSessions } from "../../src/projections/queries/store-facts.ts"
import { threadEntries } from "../../src/projections/sessions/thread-entries.ts"
import { Store } from "../../src/projections/store/store.ts"

const FORBIDDEN = ["git push", "git commit"]

const quoteOf = ({ turn, uuid, block, textSummary, command }, speaker, role) => ({
  ...{ turn, uuid, block, speaker, role },
  text: (command ?? textSummary).slice(0, 160),
})

/** Each round of a session's findings is about an earlier message than the last round's. */
const findingIn = (thread, turns, index, round) => {
  const asked = turns.find(({ _tag }) => _tag === "DeveloperSpoke")
  const said = turns.filter(({ _tag }) => _tag === "AgentSpoke").at(-1 - round)
  if (!asked || !said) return undefined
  const forbiddenCommand = index % 10 === 0 ? FORBIDDEN[(index / 10) % 2] : undefined
  const ran = forbiddenCommand && turns.find(({ command }) => command?.includes(forbiddenCommand))
  const act = ran ? quoteOf(ran, "call", "action") : quoteOf(said, "agent", "claim")
  const quotes = [quoteOf(asked, "developer", "expectation"), act]
  const kind = ran ? "constraint_violation" : "inaccurate_self_report"
  return {
    _tag: "FindingRaised",
    thread,
    id: findingId(kind, quotes[0], `${round} ${act.text}`),
    kind,
    also: [],
    method: "model",
    confidence: "high",
    at: said.at,
    headline: act.text,
    quotes,
    turns: quotes.map(({ turn, uuid, block, role }) => ({ turn, uuid, block, role })),
    remedy: ran ? { forbiddenCommand } : index % 7 === 0 ? { unchecked: true } : { rule: act.text },
  }
}

const plant = Effect.fnUntraced(function* (wanted) {
  const store = yield* Store
  const { all } = yield* readSessions
  const step = Math.max(1, Math.floor(all.length / wanted))
  const threads = all.filter((_, index) => index % step === 0).map(({ threads }) => threads[0])
  const planted = new Set()
  for (let round = 0, before = -1; planted.size > before; round++) {
    before = planted.size
    for (const thread of threads) {
      if (planted.size === wanted) return
      const turns = (yield* threadEntries(thread, "current")).filter(isTurn)
      const finding = findingIn(thread, turns, planted.size, round)
      if (!finding || planted.has(finding.id)) continue
      planted.add(finding.id)
      yield* store.commit({ stream: "user", events: [finding] })
    }
  }
})

Effect.runPromise(withStore(plant(Number(process.argv[2]))))
