import * as Effect from "effect/Effect"
import type { Erasure } from "../../events/erasure-events.ts"
import { FindingEvent } from "../../events/finding-events.ts"
import { turnKey } from "../../events/ids.ts"
import { planErasure } from "../../events/log/erase.ts"
import { EventLog, type LogError } from "../../events/log/event-log.ts"
import { selectEvents } from "../../events/select-events.ts"
import { isTurn } from "../../events/transcript-events.ts"
import { entriesIn } from "../sessions/thread-entries.ts"
import { logStart } from "../store/logged-events.ts"
import type { Store } from "../store/store.ts"

/** Turns and findings are named as in the views, so a fork's copy is not counted again. */
export interface ErasurePreview {
  readonly turns: ReadonlySet<string>
  readonly findings: ReadonlySet<string>
  /** The threads that would lose turns. */
  readonly threads: ReadonlySet<string>
}

const findingEvents = selectEvents(FindingEvent)

/** What an erasure would remove now, by the same plan that carries it out. */
export const previewErasure = Effect.fnUntraced(function* (
  erase: Erasure,
): Effect.fn.Return<ErasurePreview, LogError, Store | EventLog> {
  const preview = { turns: new Set<string>(), findings: new Set<string>(), threads: new Set<string>() }
  yield* (yield* EventLog).withWinners((yield* logStart).file, (eachCommit) => {
    const { leftOf } = planErasure(erase, 0, eachCommit)
    eachCommit(({ events }) => {
      const removed = events().filter((event) => leftOf(event) === undefined)
      for (const turn of entriesIn(removed).filter(isTurn)) {
        preview.turns.add(turnKey(turn))
        preview.threads.add(turn.thread)
      }
      for (const event of findingEvents(removed)) {
        if (event._tag === "FindingRaised") preview.findings.add(event.id)
      }
    })
  })
  return preview
})
