import type { Catalog } from "./catalog.ts"
import { fileName, pathWithin } from "./paths.ts"

const WORKTREE_OF_NAMED_REPOSITORY = /[\\/](?:worktrees|workspaces)[\\/]([^\\/]+)[\\/][^\\/]/

/** With no `.git` to find, a repository's root is taken to be the outermost of its folders that a session started in. */
const rootsOfGoneRepositories = ({ threads }: Catalog): ReadonlyMap<string, string> => {
  const gone = [...threads.values()].flatMap(({ project, repositoryGone }) => (repositoryGone ? project : []))
  const folders = [...new Set(gone)].sort()
  return new Map(
    folders.map((folder) => [folder, folders.find((outer) => pathWithin(outer, folder) !== undefined) ?? folder]),
  )
}

/**
 * Maps the project logged for a thread to the one shown. Some tools keep worktrees under `worktrees/<repository>/`,
 * far from it, and delete them when done: such a folder joins the one known project of that name.
 */
export const projectNamer = (catalog: Catalog): ((logged: string) => string) => {
  const roots = rootsOfGoneRepositories(catalog)
  const rootOf = (logged: string): string => roots.get(logged) ?? logged
  const projects = new Set(Array.from(catalog.threads.values(), ({ project }) => rootOf(project)))
  const byName = new Map<string, ReadonlyArray<string>>()
  for (const project of projects) {
    if (WORKTREE_OF_NAMED_REPOSITORY.test(project)) continue
    byName.set(fileName(project), [...(byName.get(fileName(project)) ?? []), project])
  }
  return (logged) => {
    const [only, ...others] = byName.get(WORKTREE_OF_NAMED_REPOSITORY.exec(logged)?.[1] ?? "\0") ?? []
    return only !== undefined && others.length === 0 ? only : rootOf(logged)
  }
}
