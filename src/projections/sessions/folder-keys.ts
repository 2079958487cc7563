import { posix } from "node:path"
import { digest } from "../../events/ids.ts"
import { usualSpelling } from "../../events/paths.ts"

/** `C:`, also as WSL, Cygwin, Git Bash and Windows's own long paths write it. */
const DRIVE = /^(?:\/\/[?.]\/)?([a-z]):(?=\/|$)|^(?:\/mnt|\/cygdrive)?\/([a-z])(?=\/|$)/i
const IGNORES_CASE = /^(?:\/[a-z](?:\/|$)|\/\/|\/Users\/|\/Volumes\/)/i

/** One spelling for a folder, whichever system wrote it. The root is empty. */
export const canonicalFolder = (folder: string): string => {
  const slashed = usualSpelling(folder).replaceAll("\\", "/").replace(DRIVE, "/$1$2").normalize()
  return posix.normalize(IGNORES_CASE.test(slashed) ? slashed.toLowerCase() : slashed).replace(/\/$/, "")
}

/** Whether `path` is the folder or lies below it, however either is spelled. */
export const isInFolder = (folder: string, path: string): boolean =>
  folder !== "" && path !== "" && `${canonicalFolder(path)}/`.startsWith(`${canonicalFolder(folder)}/`)

/** The log keeps visited folders as hashes: that is enough to tell an excluded one, and names nothing. */
export const folderKey = (canonical: string): string => digest(canonical, 10)

/** Claude Code keeps a repository's memory, for all of its worktrees, in a folder named after its path. */
export const memoryKey = (repository: string): string =>
  folderKey(
    `memory ${repository
      .replace(/[\\/]+$/, "")
      .replace(/[^a-z\d]/gi, "-")
      .toLowerCase()}`,
  )
