import * as Schema from "effect/Schema"
import { digest } from "../../events/digest.ts"
import { turnKey } from "../../events/transcript-events.ts"
import type { Projection } from "../projection.ts"
import { judgeEvents } from "./progress.ts"

export const judgedKey = (entry: Parameters<typeof turnKey>[0]): string => digest(turnKey(entry), 12)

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
