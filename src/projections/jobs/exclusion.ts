import type { Place } from "../../events/thread-events.ts"
import type { Catalog } from "../sessions/catalog.ts"
import { canonicalFolder, folderKey, isInFolder, memoryKey } from "../sessions/folder-keys.ts"
import { isNamedAfter, isTrunk, placesIn, projectsOf } from "../sessions/projects.ts"
import type { Session, Sessions } from "../sessions/sessions.ts"

const AMONG_WORKTREES = /work(?:tree|space)s?[\\/]/i

/** The threads that have been in an excluded folder or named something in it, or that may have. */
const excludedThreads = (catalog: Catalog, excluded: ReadonlyArray<string>): ReadonlySet<string> => {
  const { nameOf, isUnplaced } = projectsOf(catalog)
  const places = placesIn(catalog)
  const isOffLimits = (path: string): boolean => excluded.some((folder) => isInFolder(folder, path))

  const onTrunk = new Set(places.flatMap(({ project, goneOn }) => (isTrunk(goneOn) ? nameOf(project) : [])))
  // Of two gone folders with like names, both on their trunks, neither was the other's worktree.
  const namesakes = excluded.filter((folder) => !onTrunk.has(folder))
  /** A deleted worktree can lie anywhere, so a gone folder is let through only with a sign that it was not one. */
  const mayBeExcludedWorktree = (place: Place): boolean => {
    const isLaidOutAsOne = AMONG_WORKTREES.test(place.cwd)
    if (!isUnplaced(place))
      return !!place.goneOn && isLaidOutAsOne && excluded.some((folder) => isNamedAfter(folder, place.cwd))
    if (!onTrunk.has(nameOf(place.project))) return true
    return (isLaidOutAsOne ? excluded : namesakes).some((folder) => isNamedAfter(folder, place.cwd))
  }

  const within = places.filter(({ cwd, project }) => [cwd, project, nameOf(project)].some(isOffLimits))
  const worktrees = [...catalog.worktrees].flatMap(([folder, project]) => (isOffLimits(project) ? folder : []))
  const repositories = [...excluded, ...within.map(({ project }) => nameOf(project)).filter(isOffLimits)]
  const folders = new Set([...excluded, ...worktrees, ...within.map(({ cwd }) => cwd)])
  const keys = new Set([
    ...Array.from(folders, (folder) => folderKey(canonicalFolder(folder))),
    ...Array.from(new Set(repositories), memoryKey),
  ])
  return new Set([
    ...[...within, ...places.filter(mayBeExcludedWorktree)].map(({ thread }) => thread),
    ...[...catalog.visits].flatMap(([thread, visited]) =>
      visited.split(" ").some((key) => keys.has(key)) ? thread : [],
    ),
  ])
}

/** The sessions that the folders of `judge.exclude` keep out of every request, each with its subagents. */
export const excludedSessions = (
  catalog: Catalog,
  sessions: Sessions,
  folders: ReadonlyArray<string>,
): ReadonlySet<Session> => {
  const excluded = folders.filter((folder) => folder !== "")
  if (excluded.length === 0) return new Set()
  const threads = excludedThreads(catalog, excluded)
  return new Set(sessions.all.filter((session) => session.threads.some((thread) => threads.has(thread))))
}
