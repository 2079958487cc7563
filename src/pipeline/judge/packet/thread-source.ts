import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { ThreadId } from "../../../events/ids.ts"
import { errorCode, errorMessage } from "../../../events/platform/disk.ts"
import type { Entry } from "../../../events/transcript-events.ts"
import { catalogProjection } from "../../../projections/sessions/catalog.ts"
import { threadEntries } from "../../../projections/sessions/thread-entries.ts"
import { Store } from "../../../projections/store/store.ts"
import { type TextOf, withEntryTexts } from "../../claude-code/transcripts/entry-text.ts"

export interface ThreadSource {
  readonly entries: ReadonlyArray<Entry>
  readonly cwd: string
  readonly textOf: TextOf
}

export const rawText = (source: ThreadSource, entry: Parameters<TextOf>[0]): string => source.textOf(entry).text ?? ""

export class TranscriptUnavailable extends Schema.TaggedError<TranscriptUnavailable>()("TranscriptUnavailable", {
  message: Schema.String,
}) {}

/** Gives `use` a thread's logged entries with the way back to their text in the transcript. */
export const withThreadSource = Effect.fnUntraced(function* <A>(
  thread: ThreadId,
  use: (source: ThreadSource, path: string) => A,
) {
  const { path = "", cwd = "" } = (yield* (yield* Store).read(catalogProjection)).threads.get(thread) ?? {}
  const entries = yield* threadEntries(thread, "current")
  return yield* Effect.try({
    try: () => withEntryTexts(path, (textOf) => use({ entries, cwd, textOf }, path)),
    catch: (error) =>
      new TranscriptUnavailable({
        message: errorCode(error) === "ENOENT" ? "its transcript was deleted" : errorMessage(error),
      }),
  })
})
