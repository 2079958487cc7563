import * as Schema from "effect/Schema"

const Texts = Schema.Array(Schema.String)

export const Erasure = Schema.Struct({
  sessions: Texts,
  /** A session's files, for when its name does not tell them from another's. */
  threads: Schema.optional(Texts),
  projects: Texts,
  before: Schema.optional(Schema.Int),
})
export type Erasure = typeof Erasure.Type

export const ErasureEvent = Schema.TaggedUnion({
  /** Ends a log file, and says what its successor leaves out. */
  LogSealed: { erase: Erasure },
  /** What must not be read again. All names are hashes; a project is forgotten up to `until`. */
  HistoryForgotten: { ...Erasure.fields, rows: Texts, until: Schema.Int },
})
export type ErasureEvent = typeof ErasureEvent.Type
export type HistoryForgotten = typeof ErasureEvent.cases.HistoryForgotten.Type
