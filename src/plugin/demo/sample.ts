import type { Sessions } from "../../projections/sessions/sessions.ts"
import { BOOKSHOP } from "./bookshop.ts"
import type { SampleSession } from "./steps.ts"
import { TIDE_TABLES } from "./tide-tables.ts"

export const SAMPLE_PROJECTS = { bookshop: BOOKSHOP, "tide-tables": TIDE_TABLES }

export interface PlacedSession extends SampleSession {
  readonly id: string
  readonly project: string
}

/** Every made-up session, newest first, with its project in the folder `root`. */
export const sampleSessions = (root: string): ReadonlyArray<PlacedSession> =>
  Object.entries(SAMPLE_PROJECTS)
    .flatMap(([name, sessions]) => sessions.map((session) => ({ ...session, project: `${root}/${name}` })))
    .toSorted((a, b) => b.daysAgo - a.daysAgo)
    .map((session, index) => ({ ...session, id: `sample-${index + 1}` }))
    .toReversed()

/** Claude Code's own session ids are UUIDs. */
export const isSample = ({ all }: Sessions): boolean => all.length > 0 && all.every(({ id }) => /^sample-\d+$/.test(id))
