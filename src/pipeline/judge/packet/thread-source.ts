import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { ThreadId } from "../../../events/ids.ts"
import { contentText, fields } from "../../../events/json.ts"
import { errorCode, errorMessage, nodeDisk, withFile } from "../../../events/platform/disk.ts"
import { bytesAt } from "../../../events/platform/lines.ts"
import { catalogProjection } from "../../../projections/sessions/catalog.ts"
import { threadEntries } from "../../../projections/sessions/thread-entries.ts"
import { Store } from "../../../projections/store/store.ts"
import { partsOf } from "../../claude-code/transcripts/parts.ts"
import { parseRow, rowUuid } from "../../claude-code/transcripts/row.ts"
import { withRealEnding } from "../../claude-code/transcripts/saved-output.ts"
import { rowAt } from "../../claude-code/transcripts/transcript-file.ts"
import type { ThreadSource } from "./entry-lines.ts"

export class TranscriptUnavailable extends Schema.TaggedError<TranscriptUnavailable>()("TranscriptUnavailable", {
  message: Schema.String,
}) {}

/** Gives `use` a thread's logged entries with the way back to their text in the transcript. */
export const withThreadSource = Effect.fnUntraced(function* <A>(thread: ThreadId, use: (source: ThreadSource) => A) {
  const { path = "", cwd = "" } = (yield* (yield* Store).read(catalogProjection)).threads.get(thread) ?? {}
  const entries = yield* threadEntries(thread, "current")
  return yield* Effect.try({
    try: () =>
      withFile(nodeDisk.open(path, "read"), ({ read }) =>
        use({
          entries,
          cwd,
          partOf: (entry) => {
            const row = rowAt(read, entry)
            // A byte range is only trusted while it holds the row that was logged.
            const parts = row && rowUuid(row) === entry.uuid ? partsOf(row, false) : []
            const part = parts.find(({ block }) => block === entry.block)
            if (!part) throw new Error("its transcript has changed since it was scanned")
            if (part.kind !== "result") return part
            const wholeRow = () => fields(parseRow(bytesAt(read, entry.offset, entry.length), "whole"))
            return { ...part, content: withRealEnding(contentText(part.content), path, wholeRow) }
          },
        }),
      ),
    catch: (error) =>
      new TranscriptUnavailable({
        message: errorCode(error) === "ENOENT" ? "its transcript was deleted" : errorMessage(error),
      }),
  })
})
