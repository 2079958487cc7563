import { closeSync, mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { errorMessage } from "../../../events/platform/disk.ts"
import { ModelFailed } from "../../model/model.ts"

const onDisk = <A>(run: () => A): Effect.Effect<A, ModelFailed> =>
  Effect.try({ try: run, catch: (error) => new ModelFailed({ why: "setup", detail: errorMessage(error), tokens: 0 }) })

export interface PrivateFile {
  readonly path: string
  /** Takes it off the disk ahead of the scope's end, once it has been read. */
  readonly remove: Effect.Effect<void>
}

/**
 * A path at which a child can read `content`, and other users cannot, until the scope closes. The client takes its
 * settings only from a regular file, so a pipe will not do. On Linux, unless it `needsName`, the file loses its name
 * before it is written, and so not even a kill leaves it behind.
 */
export const privateFile = Effect.fnUntraced(function* (
  content: string,
  needsName: boolean,
): Effect.fn.Return<PrivateFile, ModelFailed, Scope.Scope> {
  const remove = (folder: string) => onDisk(() => rmSync(folder, { recursive: true, force: true }))
  const folder = yield* Effect.acquireRelease(
    onDisk(() => mkdtempSync(join(tmpdir(), "vibesenpai-"))),
    (made) => Effect.ignore(remove(made)),
  )
  const path = join(folder, "settings.json")
  const descriptor = yield* Effect.acquireRelease(
    onDisk(() => openSync(path, "wx", 0o600)),
    (opened) => Effect.sync(() => closeSync(opened)),
  )
  const isNameless = process.platform === "linux" && !needsName
  if (isNameless) yield* remove(folder)
  yield* onDisk(() => writeFileSync(descriptor, content))
  // Unlike an inherited descriptor, this path also works behind a wrapper around `claude`.
  return { path: isNameless ? `/proc/${process.pid}/fd/${descriptor}` : path, remove: Effect.ignore(remove(folder)) }
})
