import { existsSync, readFileSync, realpathSync, statSync } from "node:fs"
import { homedir } from "node:os"
import { basename, dirname, isAbsolute, join, resolve } from "node:path"
import { text } from "../../../events/json.ts"

const MAX_FOLDER_LENGTH = 4096
export const WORKTREE_FOLDER = /[\\/](?:\.worktrees|\.claude[\\/]worktrees)[\\/].*$/

/** A worktree's `.git` is a file that leads to the repository's own; a submodule's leads to no `commondir`. */
const repositoryOf = (checkout: string): string => {
  const marker = join(checkout, ".git")
  if (statSync(marker).isDirectory()) return checkout
  const gitDirectory = resolve(checkout, readFileSync(marker, "utf8").replace("gitdir:", "").trim())
  const pointer = join(gitDirectory, "commondir")
  if (!existsSync(pointer)) return checkout
  const common = resolve(gitDirectory, readFileSync(pointer, "utf8").trim())
  return basename(common).startsWith(".") ? dirname(common) : common
}

const isLinkedWorktree = (checkout: string): boolean => {
  try {
    return repositoryOf(checkout) !== checkout
  } catch {
    return false
  }
}

/** The working tree that holds a folder. A dotfiles repository in the home folder does not own everything below it. */
export const checkoutOf = (folder: string): string | undefined => {
  for (let at = folder; isAbsolute(at); at = dirname(at)) {
    if ((at !== homedir() || at === folder) && existsSync(join(at, ".git"))) return at
    if (at === dirname(at)) break
  }
  return undefined
}

/** A folder's path with its links followed, as far as it exists. */
export const realFolder = (folder: string): string => {
  let existing = folder
  while (isAbsolute(existing) && existing !== dirname(existing) && !existsSync(existing)) existing = dirname(existing)
  if (!isAbsolute(existing) || existing === dirname(existing)) return folder
  return realpathSync.native(existing) + folder.slice(existing.length)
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
  return checkout !== undefined && isLinkedWorktree(checkout) ? checkout : undefined
}

export const folderIn = (value: unknown): string => text(value)?.slice(0, MAX_FOLDER_LENGTH) ?? ""
