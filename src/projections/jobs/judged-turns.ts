import * as Schema from "effect/Schema"
import type { Projection } from "../projection.ts"
import { judgeEvents } from "./progress.ts"

const isSnapshot = Schema.is(Schema.Array(Schema.String))

/** Every turn that the judge has read, in whichever file, so that a fork's copied history is not read again. */
export const judgedTurnsProjection: Projection<Set<string>> = {
  name: "judged-turns",
  version: 1,
  empty: () => new Set(),
  fold: (keys, commit) => {
    for (const event of commit.stream === "judge" ? judgeEvents(commit.events()) : []) {
      if (event._tag === "WindowRead") for (const key of event.keys) keys.add(key)
    }
    return keys
  },
  toSnapshot: (keys) => [...keys],
  fromSnapshot: (json) => (isSnapshot(json) ? new Set(json) : undefined),
}
