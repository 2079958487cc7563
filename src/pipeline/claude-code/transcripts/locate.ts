import { existsSync, lstatSync, realpathSync } from "node:fs"
import { homedir } from "node:os"
import { basename, dirname, isAbsolute, join } from "node:path"
import { projectOf } from "./project.ts"

export interface Location {
  /** The path with its links followed, as far as it exists. */
  readonly real: string
  readonly isFolder: boolean
  readonly repository: string | undefined
}

/** Finds where paths lead, asking the disk once about each and never about what lies below one that is missing. */
export const makeLocator = (): ((path: string) => Location) => {
  const known = new Map<string, Location>()

  const look = (path: string): Location => {
    // Opening a network share that a transcript names would contact its host.
    if (!isAbsolute(path) || /^[\\/]{2}/.test(path)) return { real: path, isFolder: false, repository: undefined }
    if (dirname(path) === path) return { real: path, isFolder: true, repository: undefined }
    const parent = locate(dirname(path))
    const real = join(parent.real, basename(path))
    const leaf = { real, isFolder: false, repository: parent.repository }
    if (!parent.isFolder) return leaf
    try {
      const stats = lstatSync(real, { throwIfNoEntry: false })
      if (stats?.isSymbolicLink()) return locate(realpathSync.native(real))
      if (!stats?.isDirectory()) return leaf
      const isCheckout = real !== homedir() && existsSync(join(real, ".git"))
      return { real, isFolder: true, repository: isCheckout ? projectOf(real) : parent.repository }
    } catch {
      return leaf
    }
  }

  const locate = (path: string): Location => {
    const location = known.get(path) ?? look(path)
    known.set(path, location)
    return location
  }
  return locate
}
