import { basename, dirname, resolve } from "node:path"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import { EventLog, type LogError } from "../../events/log/event-log.ts"
import { newestFile } from "../../events/log/log-files.ts"
import { Disk, errorMessage, nodeDisk, withFile } from "../../events/platform/disk.ts"
import { stat } from "../../events/platform/files.ts"
import { logFilePath } from "../../events/store-paths.ts"
import { upcaster } from "../../pipeline/open-store.ts"
import { Store } from "../../projections/store/store.ts"

export class LogUnreadable extends Schema.TaggedError<LogUnreadable>()("LogUnreadable", {
  path: Schema.String,
  detail: Schema.String,
}) {
  override get message(): string {
    return `Cannot read the log at ${this.path}: ${this.detail}.`
  }
}

export const unreadableAt =
  (path: string) =>
  (error: LogError | LogUnreadable): LogUnreadable => {
    if (error._tag === "LogUnreadable") return error
    const sealed =
      "it was sealed by `vibesenpai forget` or an upgrade. Run any vibesenpai command on its store, then read the store"
    return new LogUnreadable({ path, detail: error._tag === "LogMoved" ? sealed : error.detail })
  }

/** The log file that a path stands for: itself, or the current one of a store. */
export const logFileAt = (path: string): Effect.Effect<{ file: string; size: number }, LogUnreadable> =>
  Effect.try({
    try: () => {
      const isStore = stat(path)?.isDirectory()
      const newest = isStore ? newestFile(nodeDisk, path) : 1
      if (newest === 0) throw new Error("the folder holds no events-NNNNNN.ndjson")
      const file = resolve(isStore ? logFilePath(path, newest) : path)
      return { file, size: withFile(nodeDisk.open(file, "read"), (opened) => opened.size()) }
    },
    catch: (error) => new LogUnreadable({ path, detail: errorMessage(error) }),
  })

/** A store of one file that cannot be written. Its size is pinned, so that all views agree while hooks append. */
const diskOf = (file: string, size: number): Disk => ({
  ...nodeDisk,
  list: () => [basename(logFilePath("", 1))],
  open: () => ({ ...nodeDisk.open(file, "read"), size: () => size }),
})

/** A store that is read as of a time uses no snapshot, and saves none. */
export const readOnlyLog = (path: string, asOf = Infinity): Layer.Layer<Store | EventLog, LogUnreadable> =>
  Layer.unwrap(
    Effect.map(logFileAt(path), ({ file, size }) =>
      Layer.provide(Store.layer(dirname(file), { asOf, upcaster }), Layer.succeed(Disk, diskOf(file, size))),
    ),
  )

const OPENING_BYTES = 2_000_000

/** Some other file, or a log whose every line was altered, must not pass for an empty history. */
export const requireCommits = Effect.fnUntraced(function* (path: string) {
  const log = yield* EventLog
  const { lines, last } = yield* log.read(yield* log.start, () => {}, OPENING_BYTES)
  if (lines === 0 || last !== null) return
  const detail = "it opens with no valid commit. It is not a log, or its line endings or encoding were changed"
  return yield* new LogUnreadable({ path, detail })
})
