import type { HistoryForgotten } from "../../events/erasure-events.ts"
import { forgottenHash } from "../../events/log/erase.ts"

/** What `forget` has ruled out, in a form that can be sent to a worker thread. */
export interface Forgotten {
  readonly sessions: ReadonlySet<string>
  readonly rows: ReadonlySet<string>
  readonly projectsUntil: ReadonlyMap<string, number>
  readonly before: number
}

export const forgottenBy = (tombstones: ReadonlyArray<HistoryForgotten>): Forgotten => ({
  sessions: new Set(tombstones.flatMap(({ sessions }) => sessions)),
  rows: new Set(tombstones.flatMap(({ rows }) => rows)),
  projectsUntil: new Map(tombstones.flatMap(({ projects, until }) => projects.map((project) => [project, until]))),
  before: Math.max(0, ...tombstones.map(({ before }) => before ?? 0)),
})

const isListed = (hashes: ReadonlySet<string>, name: string): boolean =>
  hashes.size > 0 && hashes.has(forgottenHash(name))

/** Tests the rows of one thread. `origin` is the session that a fork copied the row from. */
export const forgottenRows = (
  forgotten: Forgotten,
  { session, project }: { readonly session: string; readonly project: string },
): ((uuid: string, at: number, origin?: string) => boolean) => {
  if (isListed(forgotten.sessions, session)) return () => true
  const before = Math.max(forgotten.before, forgotten.projectsUntil.get(forgottenHash(project)) ?? 0)
  return (uuid, at, origin) =>
    at < before || isListed(forgotten.rows, uuid) || (origin !== undefined && isListed(forgotten.sessions, origin))
}
