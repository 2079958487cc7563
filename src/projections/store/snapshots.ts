import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { digest } from "../../events/ids.ts"
import { Cursor } from "../../events/log/cursor.ts"
import { FORMAT_VERSION } from "../../events/log/envelope.ts"
import { writeAtomically } from "../../events/platform/atomic-write.ts"
import { exists, readBytes, remove } from "../../events/platform/files.ts"
import { logFilePath, snapshotsPath } from "../../events/store-paths.ts"

export interface SnapshotName {
  readonly name: string
  readonly version: number
}

const Snapshot = Schema.Struct({ cursor: Cursor, state: Schema.Unknown })
export type Snapshot = typeof Snapshot.Type
const isSnapshot = Schema.is(Snapshot)

/** The format is in the name because an earlier release's snapshots hold its text, and must never be read. */
export const snapshotPath = (home: string, { name, version }: SnapshotName, ending = "snapshot"): string =>
  join(snapshotsPath(home), `${name}-v${version}.f${FORMAT_VERSION}.${ending}`)

/** A snapshot is a checksum line and a line of JSON. Any fault in it just means that there is none. */
export const readSnapshot = (home: string, name: SnapshotName): Effect.Effect<Snapshot | undefined> =>
  Effect.try(() => {
    const bytes = readBytes(snapshotPath(home, name))
    const newline = bytes.indexOf(10)
    const body = bytes.subarray(newline + 1)
    if (bytes.toString("latin1", 0, newline) !== digest(body)) return undefined
    const json: unknown = JSON.parse(body.toString())
    return isSnapshot(json) ? json : undefined
  }).pipe(Effect.orElseSucceed(() => undefined))

export const isSnapshotDamaged = (home: string, name: SnapshotName): Effect.Effect<boolean> =>
  Effect.suspend(() =>
    exists(snapshotPath(home, name)) ? Effect.map(readSnapshot(home, name), (read) => !read) : Effect.succeed(false),
  )

/** Writes a file made from the log up to `cursor`, unless that log has been erased. It is only a cache, so it never fails. */
export const writeCache = (home: string, path: string, cursor: Cursor, content: string | Buffer): Effect.Effect<void> =>
  Effect.try(() => {
    const isWanted = (): boolean =>
      exists(logFilePath(home, cursor.file)) && !exists(logFilePath(home, cursor.file + 1))
    if (cursor.offset > 0 && isWanted()) writeAtomically(path, content, { isWanted })
  }).pipe(Effect.ignore)

export const writeSnapshot = (home: string, name: SnapshotName, snapshot: Snapshot): Effect.Effect<void> =>
  Effect.suspend(() => {
    const body = JSON.stringify(snapshot)
    return writeCache(home, snapshotPath(home, name), snapshot.cursor, `${digest(body)}\n${body}`)
  })

export const removeSnapshots = (home: string): Effect.Effect<void> =>
  Effect.ignore(Effect.try(() => remove(snapshotsPath(home))))
