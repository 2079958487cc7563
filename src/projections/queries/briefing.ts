import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { ThreadId } from "../../events/ids.ts"
import type { Cursor } from "../../events/log/cursor.ts"
import { Backlog } from "../jobs/due.ts"
import { readSnapshot } from "../store/snapshots.ts"

const Tally = Schema.Struct({
  findings: Schema.Int,
  /** When the most recently found ones were found. */
  foundAt: Schema.Array(Schema.Int),
  latest: Schema.NullOr(Schema.Struct({ label: Schema.String, headline: Schema.String, project: Schema.String })),
})
export type Tally = typeof Tally.Type

/** What a hook needs from the large projections, worked out by whoever last changed them. Its size is bounded. */
export const Briefing = Schema.Struct({
  sessions: Schema.Int,
  tallies: Schema.Struct({ core: Tally, standard: Tally, all: Tally }),
  /** The most recently written transcripts, with the size at which each was read. */
  transcripts: Schema.Array(Schema.Struct({ thread: ThreadId, size: Schema.Int })),
  backlog: Backlog,
})
export type Briefing = typeof Briefing.Type

export const BRIEFING = { name: "briefing", version: 1 }

const isBriefing = Schema.is(Briefing)

export const readBriefing = (home: string, log: Cursor): Effect.Effect<Briefing | undefined> =>
  Effect.map(readSnapshot(home, BRIEFING), (snapshot) =>
    snapshot?.cursor.file === log.file && snapshot.cursor.offset <= log.offset && isBriefing(snapshot.state)
      ? snapshot.state
      : undefined,
  )
