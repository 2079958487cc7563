import { closeSync, existsSync, mkdirSync, openSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { digest } from "../../events/ids.ts"
import { Cursor } from "../../events/log/cursor.ts"
import { FORMAT_VERSION } from "../../events/log/envelope.ts"
import { newId } from "../../events/log/event-log.ts"
import { logFilePath, snapshotsPath } from "../../events/store-paths.ts"

export interface SnapshotName {
  readonly name: string
  readonly version: number
}

const Snapshot = Schema.Struct({ cursor: Cursor, state: Schema.Unknown })
export type Snapshot = typeof Snapshot.Type
const isSnapshot = Schema.is(Snapshot)

/** The format is in the name because an earlier release's snapshots hold its text, and must never be read. */
export const snapshotPath = (home: string, { name, version }: SnapshotName): string =>
  join(snapshotsPath(home), `${name}-v${version}.f${FORMAT_VERSION}.snapshot`)

/** A snapshot is a checksum line and a line of JSON. Any fault in it just means that there is none. */
export const readSnapshot = (home: string, name: SnapshotName): Effect.Effect<Snapshot | undefined> =>
  Effect.try(() => {
    const bytes = readFileSync(snapshotPath(home, name))
    const newline = bytes.indexOf(10)
    const body = bytes.subarray(newline + 1)
    if (bytes.toString("latin1", 0, newline) !== digest(body)) return undefined
    const json: unknown = JSON.parse(body.toString())
    return isSnapshot(json) ? json : undefined
  }).pipe(Effect.orElseSucceed(() => undefined))

export const isSnapshotDamaged = (home: string, name: SnapshotName): Effect.Effect<boolean> =>
  Effect.suspend(() =>
    existsSync(snapshotPath(home, name))
      ? Effect.map(readSnapshot(home, name), (read) => !read)
      : Effect.succeed(false),
  )

/** Never fails: a snapshot is only a cache. */
export const writeSnapshot = (home: string, name: SnapshotName, snapshot: Snapshot): Effect.Effect<void> =>
  Effect.try(() => {
    const { file, offset } = snapshot.cursor
    const isErased = (): boolean => !existsSync(logFilePath(home, file)) || existsSync(logFilePath(home, file + 1))
    if (offset === 0 || isErased()) return
    const path = snapshotPath(home, name)
    const draft = `${path}.${newId()}.tmp`
    const body = JSON.stringify(snapshot)
    mkdirSync(snapshotsPath(home), { recursive: true, mode: 0o700 })
    const descriptor = openSync(draft, "wx", 0o600)
    try {
      try {
        // The draft exists before this check, so an erasure that the check misses will find the draft and remove it.
        if (isErased()) return
        writeFileSync(descriptor, `${digest(body)}\n${body}`)
      } finally {
        closeSync(descriptor)
      }
      renameSync(draft, path)
    } finally {
      rmSync(draft, { force: true })
    }
  }).pipe(Effect.ignore)

export const removeSnapshots = (home: string): Effect.Effect<void> =>
  Effect.try(() => rmSync(snapshotsPath(home), { recursive: true, force: true, maxRetries: 3 })).pipe(Effect.ignore)
