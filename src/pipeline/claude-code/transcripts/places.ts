// Apart from project.ts, which hooks load: a branch's name is redacted, and hooks have no time to load those rules.
import { basename, dirname, isAbsolute, join } from "node:path"
import { nodeEnvironment } from "../../../events/platform/environment.ts"
import { exists, linkStat, realPath } from "../../../events/platform/files.ts"
import type { Place } from "../../../events/thread-events.ts"
import { excerpt } from "../../redaction/excerpt.ts"
import { hideHomeNames } from "../../redaction/home-names.ts"
import { checkoutOf, projectOf, WORKTREE_FOLDER, worktreeOf } from "./project.ts"
import { remembering } from "./remembering.ts"

interface Location {
  /** The path with its links followed, as far as it exists. */
  readonly real: string
  readonly isFolder: boolean
  readonly repository: string | undefined
}

/** What the disk says of the paths that rows name. It remembers the answers, so make one for each pass. */
export interface Places {
  readonly placeOf: (cwd: string, branch?: string) => Place
  readonly locate: (path: string) => Location
}

const MAX_BRANCH_LENGTH = 250

/** Outside a repository Claude Code names no branch, or `HEAD`. A home folder is never a gone one, as in `checkoutOf`. */
const placeOf = (cwd: string, branch: string): Place => {
  const project = projectOf(cwd)
  if (checkoutOf(cwd) !== undefined || checkoutOf(project) !== undefined)
    return { cwd, project, worktree: worktreeOf(cwd) }
  const isGone = branch !== "" && hideHomeNames(cwd) !== "~" && !exists(cwd)
  const repositoryGone = (isGone && branch !== "HEAD") || undefined
  const isWorktree = WORKTREE_FOLDER.test(cwd)
  const goneOn = isGone && !isWorktree ? excerpt(branch, MAX_BRANCH_LENGTH) : undefined
  // A bare repository has no checkout of its own.
  const isInRepository = repositoryGone || (isAbsolute(project) && exists(join(project, "HEAD")))
  return { cwd, project, repositoryGone, goneOn, outsideRepository: isInRepository ? undefined : true }
}

export const makePlaces = (): Places => {
  const locate = remembering((path): Location => {
    // Opening a network share that a transcript names would contact its host.
    if (!isAbsolute(path) || /^[\\/]{2}/.test(path)) return { real: path, isFolder: false, repository: undefined }
    if (dirname(path) === path) return { real: path, isFolder: true, repository: undefined }
    const parent = locate(dirname(path))
    const real = join(parent.real, basename(path))
    const leaf = { real, isFolder: false, repository: parent.repository }
    if (!parent.isFolder) return leaf
    try {
      const stats = linkStat(real)
      if (stats?.isSymbolicLink()) return locate(realPath(real))
      if (!stats?.isDirectory()) return leaf
      const isCheckout = real !== nodeEnvironment.home && exists(join(real, ".git"))
      return { real, isFolder: true, repository: isCheckout ? projectOf(real) : parent.repository }
    } catch {
      return leaf
    }
  })
  const placesAt = remembering((cwd) => remembering((branch) => placeOf(cwd, branch)))
  return { placeOf: (cwd, branch = "") => placesAt(cwd)(branch), locate }
}
