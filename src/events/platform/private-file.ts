import { closeSync, mkdtempSync, openSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { remove } from "./files.ts"
import { type ProgramFailed, programFailed } from "./programs.ts"

const onDisk = <A>(act: () => A): Effect.Effect<A, ProgramFailed> => Effect.try({ try: act, catch: programFailed })

interface PrivateFile {
  readonly path: string
  /** Takes it off the disk ahead of the scope's end, once it has been read. */
  readonly remove: Effect.Effect<void>
}

/**
 * A path at which a child can read `content`, and other users cannot, until the scope closes. It is for a child that
 * takes a regular file and no pipe. On Linux, unless it `needsName`, the file loses its name before it is written,
 * and so not even a kill leaves it behind.
 */
export const privateFile = Effect.fnUntraced(function* (
  content: string,
  needsName: boolean,
): Effect.fn.Return<PrivateFile, ProgramFailed, Scope.Scope> {
  const removeFolder = (folder: string) => onDisk(() => remove(folder))
  const folder = yield* Effect.acquireRelease(
    onDisk(() => mkdtempSync(join(tmpdir(), "vibesenpai-"))),
    (made) => Effect.ignore(removeFolder(made)),
  )
  const path = join(folder, "settings.json")
  const descriptor = yield* Effect.acquireRelease(
    onDisk(() => openSync(path, "wx", 0o600)),
    (opened) => Effect.sync(() => closeSync(opened)),
  )
  const isNameless = process.platform === "linux" && !needsName
  if (isNameless) yield* removeFolder(folder)
  yield* onDisk(() => writeFileSync(descriptor, content))
  // Unlike an inherited descriptor, this path also works behind a wrapper around the program.
  return {
    path: isNameless ? `/proc/${process.pid}/fd/${descriptor}` : path,
    remove: Effect.ignore(removeFolder(folder)),
  }
})
