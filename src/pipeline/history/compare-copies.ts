import * as Effect from "effect/Effect"
import { turnKey } from "../../events/ids.ts"
import { exists } from "../../events/platform/files.ts"
import type { ThreadCompared, ThreadOpened } from "../../events/thread-events.ts"
import { isTurn } from "../../events/transcript-events.ts"
import type { Catalog } from "../../projections/sessions/catalog.ts"
import { copiesIn, sessionGroups } from "../../projections/sessions/session-groups.ts"
import { threadEntries } from "../../projections/sessions/thread-entries.ts"

const compare = Effect.fnUntraced(function* (catalog: Catalog, threads: ReadonlyArray<ThreadOpened>) {
  const copies = threads.map(({ thread, path }) => {
    const { offset = 0, turns = 0, lastAt = 0 } = catalog.readings.get(thread)?.position ?? {}
    const gone = (threads.length > 1 && !exists(path)) || undefined
    return { thread, offset, turns, isUndated: lastAt === 0, gone, before: catalog.comparisons.get(thread) }
  })
  const isCurrent = copies.every(({ offset, gone, before }) => before?.offset === offset && before.gone === gone)
  if (isCurrent && threads.length > 1) return []

  const bestFirst = copies.toSorted(
    (a, b) =>
      Number(a.gone ?? 0) - Number(b.gone ?? 0) || Number(a.isUndated) - Number(b.isUndated) || b.turns - a.turns,
  )
  const held = new Set<string>()
  const changes: Array<ThreadCompared> = []
  for (const [rank, { thread, offset, turns, isUndated, gone, before }] of bestFirst.entries()) {
    const keys = (yield* threadEntries(thread, "current")).filter(isTurn).map(turnKey)
    // A host's own record of a session has no times, and mixes in what its subagents said.
    const isEcho = isUndated && bestFirst[0]?.isUndated === false
    const own = isEcho ? 0 : keys.filter((key) => !held.has(key)).length
    const sharedTurns = rank === 0 ? 0 : Math.max(0, turns - own)
    for (const key of keys) held.add(key)
    if (before?.offset !== offset || before.gone !== gone || before.sharedTurns !== sharedTurns)
      changes.push({ _tag: "ThreadCompared", thread, offset, gone, sharedTurns })
  }
  return changes
})

/** Finds which turns each copy of a transcript shares with a better one: one still on disk, or else a longer one. */
export const compareCopies = (catalog: Catalog) => {
  const wasCopy = ({ thread }: ThreadOpened): boolean => (catalog.comparisons.get(thread)?.sharedTurns ?? 0) > 0
  const sets = sessionGroups([...catalog.threads.values()])
    .flatMap(copiesIn)
    .filter((threads) => threads.length > 1 || threads.some(wasCopy))
  return Effect.map(
    Effect.forEach(sets, (threads) => compare(catalog, threads)),
    (changes) => changes.flat(),
  )
}
