import type { HistoryForgotten } from "../../events/erasure-events.ts"
import { forgottenHash } from "../../events/log/erase.ts"
import type { ThreadOpened } from "../../events/thread-events.ts"
import type { IsForgotten } from "../claude-code/transcripts/read-transcript.ts"

/** What `forget` has ruled out, in a form that can be sent to a worker thread. */
export interface Forgotten {
  readonly sessions: ReadonlySet<string>
  readonly threads: ReadonlySet<string>
  readonly rows: ReadonlySet<string>
  readonly projectsUntil: ReadonlyMap<string, number>
  readonly before: number
}

export const forgottenBy = (tombstones: ReadonlyArray<HistoryForgotten>): Forgotten => ({
  sessions: new Set(tombstones.flatMap(({ sessions }) => sessions)),
  threads: new Set(tombstones.flatMap(({ threads }) => threads ?? [])),
  rows: new Set(tombstones.flatMap(({ rows }) => rows)),
  projectsUntil: new Map(tombstones.flatMap(({ projects, until }) => projects.map((project) => [project, until]))),
  before: Math.max(0, ...tombstones.map(({ before }) => before ?? 0)),
})

const isListed = (hashes: ReadonlySet<string>, name: string): boolean =>
  hashes.size > 0 && hashes.has(forgottenHash(name))

/** Tests the rows of one thread. */
export const forgottenRows = (forgotten: Forgotten, { thread, session, project }: ThreadOpened): IsForgotten => {
  if (isListed(forgotten.sessions, session) || isListed(forgotten.threads, thread)) return () => true
  const untilIn = (place: string): number =>
    forgotten.projectsUntil.size === 0 ? 0 : (forgotten.projectsUntil.get(forgottenHash(place)) ?? 0)
  const before = Math.max(forgotten.before, untilIn(project))
  return (uuid, at, origin, away) =>
    at < before ||
    isListed(forgotten.rows, uuid) ||
    (origin !== undefined && isListed(forgotten.sessions, origin)) ||
    (away !== undefined && at < untilIn(away))
}
