// Apart from project.ts, which hooks load: a branch's name is redacted, and hooks have no time to load those rules.
import { existsSync } from "node:fs"
import { isAbsolute, join } from "node:path"
import type { Place } from "../../../events/thread-events.ts"
import { excerpt } from "../../redaction/excerpt.ts"
import { hideHomeNames } from "../../redaction/home-names.ts"
import { checkoutOf, projectOf, WORKTREE_FOLDER, worktreeOf } from "./project.ts"

const MAX_BRANCH_LENGTH = 250

/** Outside a repository Claude Code names no branch, or `HEAD`. A home folder is never a gone one, as in `checkoutOf`. */
export const placeOf = (cwd: string, branch = ""): Place => {
  const project = projectOf(cwd)
  if (checkoutOf(cwd) !== undefined || checkoutOf(project) !== undefined)
    return { cwd, project, worktree: worktreeOf(cwd) }
  const isGone = branch !== "" && hideHomeNames(cwd) !== "~" && !existsSync(cwd)
  const repositoryGone = (isGone && branch !== "HEAD") || undefined
  const isWorktree = WORKTREE_FOLDER.test(cwd)
  const goneOn = isGone && !isWorktree ? excerpt(branch, MAX_BRANCH_LENGTH) : undefined
  // A bare repository has no checkout of its own.
  const isInRepository = repositoryGone || (isAbsolute(project) && existsSync(join(project, "HEAD")))
  return { cwd, project, repositoryGone, goneOn, outsideRepository: isInRepository ? undefined : true }
}
