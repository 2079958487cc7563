import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { Preset } from "../../events/kinds.ts"
import { fileName } from "../../events/paths.ts"
import { underPreset } from "../findings/presets.ts"
import { type History, readHistory } from "../history.ts"
import { backlogOf } from "../jobs/queue.ts"
import { catalogProjection } from "../sessions/catalog.ts"
import { writeSnapshot } from "../store/snapshots.ts"
import { Store } from "../store/store.ts"
import { BRIEFING, type Briefing, type Tally } from "./briefing.ts"
import { labelOf } from "./insights.ts"

const RECENT_KEPT = 40
/** Findings from one pass are logged moments apart; among them, the one that happened last is the news. */
const SAME_PASS_MS = 10 * 60_000

const tallyOf = ({ findings }: History, preset: Preset): Tally => {
  const shown = findings.flatMap((finding) => (finding.answer ? [] : (underPreset(finding, preset) ?? [])))
  const foundAt = shown.map((finding) => finding.foundAt).sort((a, b) => b - a)
  const fresh = shown.filter((finding) => finding.foundAt > (foundAt[0] ?? 0) - SAME_PASS_MS)
  const latest = fresh.find(({ method }) => method === "model") ?? fresh[0]
  return {
    findings: shown.length,
    foundAt: foundAt.slice(0, RECENT_KEPT),
    latest: latest ? { label: labelOf(latest), headline: latest.headline, project: fileName(latest.project) } : null,
  }
}

const briefingOf = (history: History, now: number): Briefing => ({
  sessions: history.sessions.all.filter(({ turns }) => turns > 0).length,
  tallies: { core: tallyOf(history, "core"), standard: tallyOf(history, "standard"), all: tallyOf(history, "all") },
  transcripts: [...history.catalog.readings.values()]
    .sort((a, b) => b.position.modifiedAt - a.position.modifiedAt)
    .slice(0, RECENT_KEPT)
    .map(({ thread, position }) => ({ thread, size: position.size ?? position.offset })),
  backlog: backlogOf(history, now, "any_route"),
})

/** Refreshes what hooks read. Run it after anything that changes findings, settings or the judge's work. */
export const briefHooks: Effect.Effect<void, never, Store> = Effect.gen(function* () {
  const store = yield* Store
  // Taken first: if an erasure comes between, this cursor is stale and the snapshot is not written.
  const { cursor } = yield* store.viewed(catalogProjection)
  const state = briefingOf(yield* readHistory, yield* Clock.currentTimeMillis)
  yield* writeSnapshot(store.home, BRIEFING, { cursor, state })
  yield* store.saveSnapshots
}).pipe(Effect.ignore)
