import * as Schema from "effect/Schema"
import { linesOf, type ReadAt } from "../platform/lines.ts"
import { type Commit, decodeCommit, holdsOldText, MAX_COMMIT_BYTES, SEAL_STREAM } from "./envelope.ts"

/** A place in the log, with all that is needed to judge the commits after it. */
export const Cursor = Schema.Struct({
  file: Schema.Int,
  offset: Schema.Int,
  lines: Schema.Int,
  last: Schema.NullOr(Schema.Struct({ id: Schema.String, offset: Schema.Int })),
  heads: Schema.Array(Schema.Struct({ stream: Schema.String, version: Schema.Int, format: Schema.Int })),
  /** Some commit before it was redacted by an earlier release's rules. */
  hasOldText: Schema.Boolean,
})
export type Cursor = typeof Cursor.Type

export const startOf = (file: number): Cursor => ({
  file,
  offset: 0,
  lines: 0,
  last: null,
  heads: [],
  hasOldText: false,
})

export const headOf = (cursor: Cursor, stream: string): { readonly version: number; readonly format: number } =>
  cursor.heads.find((head) => head.stream === stream) ?? { version: 0, format: 0 }

export const isSealed = (cursor: Cursor): boolean => headOf(cursor, SEAL_STREAM).version > 0

export const wins = (cursor: Cursor, { id, stream, version }: Commit): boolean =>
  !isSealed(cursor) && (version === null ? id !== cursor.last?.id : version > headOf(cursor, stream).version)

export const afterWinner = (cursor: Cursor, { id, offset, stream, version, format }: Commit): Cursor => ({
  ...cursor,
  last: { id, offset },
  hasOldText: cursor.hasOldText || holdsOldText({ format, stream }),
  heads:
    version === null
      ? cursor.heads
      : [...cursor.heads.filter((head) => head.stream !== stream), { stream, version, format }],
})

export type LogLine =
  | { readonly outcome: "won" | "lost"; readonly line: number; readonly commit: Commit }
  | { readonly outcome: "damaged"; readonly line: number }

/** Judges each complete line up to `size`. An unterminated tail may still be being written, and is left unread. */
export const readOn = (
  read: ReadAt,
  from: Cursor,
  size: number,
  visit: (line: LogLine) => void,
  pageBytes = size,
): Cursor => {
  let cursor = from
  let { offset, lines } = from
  for (const line of linesOf(read, from.offset, size, MAX_COMMIT_BYTES)) {
    if (!line.terminated || offset - from.offset > pageBytes) break
    offset = line.offset + line.length + 1
    lines += 1
    if (line.length === 0) continue
    const commit = line.bytes && decodeCommit(line.bytes, line.offset)
    if (!commit) visit({ outcome: "damaged", line: lines })
    else if (!wins(cursor, commit)) visit({ outcome: "lost", line: lines, commit })
    else {
      cursor = afterWinner(cursor, commit)
      visit({ outcome: "won", line: lines, commit })
    }
  }
  return { ...cursor, offset, lines }
}

/** Whether a saved cursor is a place in this file: its last winner is there, then only whole lines that do not count. */
export const isPlaceIn = (read: ReadAt, cursor: Cursor): boolean => {
  const { last } = cursor
  let isAnchored = last === null
  const end = readOn(read, { ...cursor, offset: last?.offset ?? 0 }, cursor.offset, (line) => {
    isAnchored ||= line.outcome === "lost" && line.commit.id === last?.id && line.commit.offset === last.offset
  })
  return isAnchored && end.last === last && end.offset === cursor.offset
}

/** Runs through a file's winning commits, as often as it is called, and gives the cursor at their end. */
export type EachCommit = (visit: (commit: Commit) => void) => Cursor

export const winnersOf =
  (read: ReadAt, file: number, size: number): EachCommit =>
  (visit) =>
    readOn(read, startOf(file), size, (line) => line.outcome === "won" && visit(line.commit))
