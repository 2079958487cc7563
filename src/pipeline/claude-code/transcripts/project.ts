import { basename, dirname, isAbsolute, join, resolve } from "node:path"
import { text } from "../../../events/json.ts"
import { usualSpelling } from "../../../events/paths.ts"
import { nodeEnvironment } from "../../../events/platform/environment.ts"
import { attempt, exists, readBytes, realPath, stat } from "../../../events/platform/files.ts"

const MAX_FOLDER_LENGTH = 4096
export const WORKTREE_FOLDER = /[\\/](?:\.worktrees|\.claude[\\/]worktrees)[\\/].*$/

/** A worktree's `.git` is a file that leads to the repository's own; a submodule's leads to no `commondir`. */
const repositoryOf = (checkout: string): string => {
  const marker = join(checkout, ".git")
  if (stat(marker)?.isDirectory()) return checkout
  const gitDirectory = resolve(checkout, readBytes(marker).toString().replace("gitdir:", "").trim())
  const pointer = join(gitDirectory, "commondir")
  if (!exists(pointer)) return checkout
  const common = resolve(gitDirectory, readBytes(pointer).toString().trim())
  return basename(common).startsWith(".") ? dirname(common) : common
}

/** The working tree that holds a folder. A dotfiles repository in the home folder does not own everything below it. */
export const checkoutOf = (folder: string): string | undefined => {
  for (let at = folder; isAbsolute(at); at = dirname(at)) {
    if ((at !== nodeEnvironment.home || at === folder) && exists(join(at, ".git"))) return at
    if (at === dirname(at)) break
  }
  return undefined
}

/** A folder's path with its links followed, as far as it exists. */
export const realFolder = (folder: string): string => {
  let existing = folder
  while (isAbsolute(existing) && existing !== dirname(existing) && !exists(existing)) existing = dirname(existing)
  if (!isAbsolute(existing) || existing === dirname(existing)) return folder
  return realPath(existing) + folder.slice(existing.length)
}

/** The repository that a folder belongs to. For one that is gone, the usual worktree layouts still tell. */
export const projectOf = (cwd: string): string => {
  try {
    const folder = realFolder(cwd)
    const checkout = checkoutOf(folder)
    return checkout === undefined ? folder.replace(WORKTREE_FOLDER, "") : repositoryOf(checkout)
  } catch {
    return cwd.replace(WORKTREE_FOLDER, "")
  }
}

/** The top of the worktree that holds a folder. `undefined` in a main checkout, and for a worktree that is gone. */
export const worktreeOf = (folder: string): string | undefined => {
  const checkout = checkoutOf(folder)
  return checkout !== undefined && attempt(() => repositoryOf(checkout) !== checkout) ? checkout : undefined
}

/** A folder that a row names. `beside` is one that its session is known to have been in. */
export const folderIn = (value: unknown, beside = ""): string =>
  usualSpelling(text(value)?.slice(0, MAX_FOLDER_LENGTH) ?? "", beside)
