import { dirname, join, resolve } from "node:path"
import { entriesAt, exists, textAt } from "../../events/platform/files.ts"
import type { WorktreePlaced } from "../../events/thread-events.ts"
import type { Catalog } from "../../projections/sessions/catalog.ts"
import { isInFolder } from "../../projections/sessions/folder-keys.ts"
import { isNamedAfter, isTrunk, placesIn, projectsOf } from "../../projections/sessions/projects.ts"

const linesIn = (path: string): ReadonlyArray<string> => textAt(path)?.split(/\r?\n/) ?? []

/** Git keeps its record of a worktree whose folder was deleted, until it is pruned. */
const recordedWorktrees = (git: string): ReadonlyArray<string> =>
  entriesAt(join(git, "worktrees")).flatMap(({ name }) => {
    const [marker] = linesIn(join(git, "worktrees", name, "gitdir"))
    return marker ? dirname(resolve(git, "worktrees", name, marker)) : []
  })

const hasBranch = (git: string, branch: string): boolean =>
  exists(join(git, "refs", "heads", branch)) ||
  linesIn(join(git, "packed-refs")).some((line) => line.endsWith(` refs/heads/${branch}`))

/** Ties gone folders to the repositories on this disk that still know of them: those with sessions, and `others`. */
export const placeWorktrees = (catalog: Catalog, others: ReadonlyArray<string>): ReadonlyArray<WorktreePlaced> => {
  const places = placesIn(catalog)
  const unplaced = new Map(places.filter(projectsOf(catalog).isUnplaced).map((place) => [place.project, place]))
  if (unplaced.size === 0) return []
  const onDisk = places.filter((place) => !place.repositoryGone && !place.outsideRepository)
  const repositories = [...new Set([...others, ...onDisk.map(({ project }) => project)])].map((project) => {
    // A bare repository is its own git folder.
    const git = [".git", ".bare"].map((name) => join(project, name, "objects")).find(exists)
    const folder = git === undefined ? project : dirname(git)
    return { project, git: folder, worktrees: recordedWorktrees(folder) }
  })
  return [...unplaced.values()].flatMap(({ thread, project: folder, goneOn = "" }): Array<WorktreePlaced> => {
    const recorded = repositories.find(({ worktrees }) => worktrees.some((worktree) => isInFolder(worktree, folder)))
    // Repositories share the names of branches, so the folder's name has to agree.
    const isOwnBranch = goneOn !== "" && !isTrunk(goneOn)
    const [likely, ...rivals] = repositories.filter(
      ({ project, git }) => isOwnBranch && isNamedAfter(project, folder) && hasBranch(git, goneOn),
    )
    const project = (recorded ?? (rivals.length === 0 ? likely : undefined))?.project
    return project === undefined ? [] : [{ _tag: "WorktreePlaced", threads: [thread], folder, project }]
  })
}
