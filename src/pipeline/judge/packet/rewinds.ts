import type { Entry } from "../../../events/transcript-events.ts"

/** For each row that a rewind took out of the conversation, by uuid: the index of that rewind among `entries`. */
export const rewoundRows = (entries: ReadonlyArray<Entry>): ReadonlyMap<string, number> => {
  const rewound = new Map<string, number>()
  for (const [index, entry] of entries.entries()) {
    if (entry._tag !== "ConversationRewound") continue
    const start = entries.findIndex(({ uuid }) => uuid === entry.to)
    for (const { _tag, uuid } of start < 0 ? [] : entries.slice(start, index)) {
      // Instruction files are loaded again, and a rewind is recorded under the row that follows it.
      const isTakenBack = _tag !== "InstructionsLoaded" && _tag !== "ConversationRewound"
      if (isTakenBack && !rewound.has(uuid)) rewound.set(uuid, index)
    }
  }
  return rewound
}
