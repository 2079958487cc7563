import type { ThreadId } from "../../events/ids.ts"
import { fileName, isWindowsPath, pathKey, pathWithin, usualSpelling } from "../../events/paths.ts"
import type { Place } from "../../events/thread-events.ts"
import { groupedBy, memo } from "../memo.ts"
import type { Catalog } from "./catalog.ts"

const WORKTREE_OF_NAMED_REPOSITORY = /[\\/](?:worktrees|workspaces)[\\/]([^\\/]+)[\\/][^\\/]/

/** Git checks a branch out in one place only, and for these that is nearly always the repository's own folder. */
export const isTrunk = (branch: string | undefined): boolean =>
  ["main", "master", "trunk", "develop"].includes(branch ?? "")

/** Whether a part of a folder's path is named after a repository, as in `shop-fix` and `shop.worktrees/a`. */
export const isNamedAfter = (repository: string, folder: string): boolean => {
  const words = (text: string): string => `-${text.toLowerCase().replace(/[\s\\/._-]+/g, "-")}-`
  return words(folder).includes(words(fileName(repository).replace(/\.git$/, "")))
}

/** Every folder that a thread opened in or moved to. */
export const placesIn = ({ threads, moves }: Catalog): ReadonlyArray<Place & { readonly thread: ThreadId }> => [
  ...threads.values(),
  ...[...moves.values()].flat(),
]

const goneFolders = (places: Iterable<Place>): ReadonlyArray<string> =>
  [...new Set([...places].flatMap(({ project, repositoryGone }) => (repositoryGone ? project : [])))].sort()

/**
 * With no `.git` to find, a repository's root is taken to be the outermost of its folders that a session started in,
 * or else moved to.
 */
const rootsOfGoneRepositories = ({ threads, moves }: Catalog): ReadonlyMap<string, string> => {
  const folders = [...goneFolders(threads.values()), ...goneFolders([...moves.values()].flat())]
  return new Map(
    folders.map((folder) => [folder, folders.find((outer) => pathWithin(outer, folder) !== undefined) ?? folder]),
  )
}

/** The repository of each gone folder that is known to have been its worktree, or was seen as one before it went. */
const repositoriesOfGoneWorktrees = (catalog: Catalog): ReadonlyMap<string, string> => {
  const places = placesIn(catalog)
  const gone = new Set(places.flatMap((place) => (place.repositoryGone || place.goneOn ? place.project : [])))
  if (gone.size === 0) return new Map()
  const seen = new Map(
    places
      .filter(({ cwd, project, outsideRepository }) => !outsideRepository && pathWithin(project, cwd) === undefined)
      .map(({ cwd, project, worktree }) => [worktree ?? cwd, project]),
  )
  const worktrees = [...catalog.worktrees, ...seen]
  return new Map(
    [...gone].flatMap((folder): Array<[string, string]> => {
      const found = worktrees.find(([worktree]) => pathWithin(worktree, folder) !== undefined)
      return found ? [[folder, found[1]]] : []
    }),
  )
}

export interface Projects {
  /** The project shown for one that was logged. */
  readonly nameOf: (logged: string) => string
  /** A folder that is gone, and that nothing ties to a repository or shows to have been one's own folder. */
  readonly isUnplaced: (place: Place) => boolean
}

/** What it takes to name the project of any folder, as plain data that a read model can save. */
export interface ProjectNames {
  readonly roots: ReadonlyArray<readonly [string, string]>
  readonly repositories: ReadonlyArray<readonly [string, string]>
  /** The projects that sessions started in, as they were logged. */
  readonly started: ReadonlyArray<string>
}

export const projectNamesOf = (catalog: Catalog): ProjectNames => ({
  roots: [...rootsOfGoneRepositories(catalog)],
  repositories: [...repositoriesOfGoneWorktrees(catalog)],
  started: [...new Set(Array.from(catalog.threads.values(), ({ project }) => project))],
})

/**
 * Windows takes a folder's name in any case, so a project keeps the spelling that it was first logged with. That holds
 * for an unusual one too, because the ids of its applied fixes are made from it.
 */
const spellerOf = (started: ReadonlyArray<string>): ((folder: string) => string) => {
  const onWindows = started.filter(isWindowsPath)
  if (onWindows.length === 0) return (folder) => folder
  const first = new Map(onWindows.toReversed().map((folder) => [pathKey(folder), folder]))
  return memo((folder: string) => first.get(pathKey(folder, onWindows[0])) ?? usualSpelling(folder))
}

/**
 * Some tools keep worktrees under `worktrees/<repository>/`, far from it, and delete them when done. Failing better
 * evidence, such a folder joins the one known project of that name.
 */
const namerOf = (names: ProjectNames) => {
  const roots = new Map(names.roots)
  const repositories = new Map(names.repositories)
  const spelled = spellerOf(names.started)
  const rootOf = (logged: string): string => {
    const folder = repositories.get(logged) ?? logged
    return spelled(roots.get(folder) ?? folder)
  }
  const known = [...new Set(names.started.map(rootOf))].filter((project) => !WORKTREE_OF_NAMED_REPOSITORY.test(project))
  const byName = groupedBy(known, fileName)
  const byLayout = (logged: string): string | undefined => {
    const [only, ...others] = byName.get(WORKTREE_OF_NAMED_REPOSITORY.exec(logged)?.[1] ?? "\0") ?? []
    return others.length === 0 && !repositories.has(logged) ? only : undefined
  }
  return {
    rootOf,
    isPlaced: (logged: string): boolean => repositories.has(logged) || byLayout(logged) !== undefined,
    nameOf: (logged: string): string => byLayout(logged) ?? rootOf(logged),
  }
}

export const projectsOf = (catalog: Catalog): Projects => {
  const { rootOf, isPlaced, nameOf } = namerOf(projectNamesOf(catalog))
  const seenOnDisk = new Set(
    placesIn(catalog).flatMap((place) => (place.repositoryGone || place.goneOn ? [] : place.project)),
  )
  return {
    nameOf,
    isUnplaced: ({ project, goneOn, repositoryGone }) =>
      (goneOn !== undefined || repositoryGone === true) && !isPlaced(project) && !seenOnDisk.has(rootOf(project)),
  }
}

export const shownProject = (names: ProjectNames): Projects["nameOf"] => namerOf(names).nameOf

export const projectNamer = (catalog: Catalog): Projects["nameOf"] => shownProject(projectNamesOf(catalog))
