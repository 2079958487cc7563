import * as Schema from "effect/Schema"
import { type CacheRebuilt, FindingEvent } from "../../events/finding-events.ts"
import type { ThreadId } from "../../events/ids.ts"
import { selectEvents } from "../../events/select-events.ts"
import type { Projection } from "../projection.ts"

const Hit = Schema.Struct({ raised: FindingEvent.cases.FindingRaised, foundAt: Schema.Int })
export type Hit = typeof Hit.Type

const LoggedWall = Schema.Struct({ hit: FindingEvent.cases.WallHit, foundAt: Schema.Int })
export type LoggedWall = typeof LoggedWall.Type

export interface ThreadHits {
  readonly findings: Map<string, Hit>
  readonly rebuilds: Map<string, CacheRebuilt>
  readonly walls: Map<string, LoggedWall>
}

/** What was found in each thread, before copies in forks are merged. */
export interface Hits {
  readonly threads: Map<string, ThreadHits>
}

const hitsOf = (hits: Hits, thread: ThreadId): ThreadHits => {
  const found = hits.threads.get(thread) ?? { findings: new Map(), rebuilds: new Map(), walls: new Map() }
  hits.threads.set(thread, found)
  return found
}

const evolve = (hits: Hits, event: FindingEvent, at: number): unknown => {
  switch (event._tag) {
    case "FindingRaised": {
      const { findings } = hitsOf(hits, event.thread)
      return findings.set(event.id, { raised: event, foundAt: findings.get(event.id)?.foundAt ?? at })
    }
    case "FindingWithdrawn":
      return hits.threads.get(event.thread)?.findings.delete(event.id)
    case "WallHit": {
      const { walls } = hitsOf(hits, event.thread)
      return walls.set(event.id, { hit: event, foundAt: walls.get(event.id)?.foundAt ?? at })
    }
    case "WallHitWithdrawn":
      return hits.threads.get(event.thread)?.walls.delete(event.id)
    case "CacheRebuilt":
      return hitsOf(hits, event.thread).rebuilds.set(event.uuid, event)
    case "CacheRebuildWithdrawn":
      return hits.threads.get(event.thread)?.rebuilds.delete(event.uuid)
    default:
      return undefined
  }
}

const findingEvents = selectEvents(FindingEvent)

const isSnapshot = Schema.is(
  Schema.Struct({
    findings: Schema.Array(Hit),
    rebuilds: Schema.Array(FindingEvent.cases.CacheRebuilt),
    walls: Schema.Array(LoggedWall),
  }),
)

export const hitsProjection: Projection<Hits> = {
  name: "hits",
  version: 4,
  empty: () => ({ threads: new Map() }),
  fold: (hits, commit) => {
    for (const event of findingEvents(commit.events())) evolve(hits, event, commit.at)
    return hits
  },
  toSnapshot: ({ threads }) => ({
    findings: [...threads.values()].flatMap(({ findings }) => [...findings.values()]),
    rebuilds: [...threads.values()].flatMap(({ rebuilds }) => [...rebuilds.values()]),
    walls: [...threads.values()].flatMap(({ walls }) => [...walls.values()]),
  }),
  fromSnapshot: (json) => {
    if (!isSnapshot(json)) return undefined
    const hits: Hits = { threads: new Map() }
    for (const { raised, foundAt } of json.findings) evolve(hits, raised, foundAt)
    for (const rebuild of json.rebuilds) evolve(hits, rebuild, rebuild.at)
    for (const { hit, foundAt } of json.walls) evolve(hits, hit, foundAt)
    return hits
  },
}
