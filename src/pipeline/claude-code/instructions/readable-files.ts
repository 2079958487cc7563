// What cannot be read or parsed holds nothing, for Claude Code as for us.

import { type Dirent, readdirSync, readFileSync, realpathSync, statSync } from "node:fs"
import * as Result from "effect/Result"
import { fields } from "../../../events/json.ts"

/** Claude Code skips a larger file of instructions. */
const MAX_FILE_BYTES = 4 * 1024 * 1024

export const attempt = <A>(read: () => A): A | undefined => Result.getOrUndefined(Result.try(read))

export const realPathOf = (path: string): string | undefined => attempt(() => realpathSync.native(path))

export const entriesOf = (folder: string): ReadonlyArray<Dirent> =>
  attempt(() => readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))) ?? []

/** A pipe, a device, or a kernel's file that claims to be empty may never end, so none is opened. */
export const textAt = (path: string, maxBytes = MAX_FILE_BYTES): string | undefined =>
  attempt(() => {
    const stats = statSync(path, { throwIfNoEntry: false })
    const isReadable = stats?.isFile() && stats.size > 0 && stats.size <= maxBytes
    return isReadable ? new TextDecoder().decode(readFileSync(path)) : undefined
  })

export const jsonAt = (path: string, maxBytes?: number): ReturnType<typeof fields> => {
  const text = textAt(path, maxBytes)
  return fields(text === undefined ? undefined : attempt(() => JSON.parse(text)))
}
