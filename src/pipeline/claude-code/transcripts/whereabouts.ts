import type { ThreadId } from "../../../events/ids.ts"
import { type Fields, fields, text } from "../../../events/json.ts"
import { isSamePath, pathWithin } from "../../../events/paths.ts"
import type { Place, ThreadEvent, ThreadOpened } from "../../../events/thread-events.ts"
import type { Elsewhere, Entry } from "../../../events/transcript-events.ts"
import { canonicalFolder, folderKey, memoryKey } from "../../../projections/sessions/folder-keys.ts"
import { pathsNamedIn } from "./named-paths.ts"
import type { Places } from "./places.ts"
import { folderIn, projectOf } from "./project.ts"
import { remembering } from "./remembering.ts"

const FOLDERS_PER_EVENT = 2000
const MEMORY_FOLDER = /[\\/]projects[\\/]([^\\/]+)[\\/]memory[\\/]/
const USUAL_WORKTREE = /^.*?[\\/](?:\.worktrees|\.claude[\\/]worktrees)[\\/][^\\/]+/

const canonicalOf = remembering(canonicalFolder)
const keyOf = remembering(folderKey)

/** Follows where one thread works and what it names, row by row. */
export interface Whereabouts {
  /** Takes each row before it is parsed. */
  readonly follow: (row: Fields, opened: ThreadOpened) => void
  /** The project that the thread has moved to, while it is there. */
  readonly away: () => string | undefined
  /** Takes the entries that the last row gave. */
  readonly wrote: (entries: ReadonlyArray<Entry>) => void
  /** One of those entries, with its folder if a rule's check needs that to tell which checkout it was in. */
  readonly placed: (entry: Entry) => Entry
  /** What it has learned since it was last asked. */
  readonly events: () => ReadonlyArray<ThreadEvent>
}

/** Below a project's folder, only a repository is somewhere else. A gone one shows only from outside any. */
const isMove = (opened: Place, place: Place): boolean => {
  if (isSamePath(place.project, opened.project)) return false
  if (pathWithin(opened.project, place.project) === undefined) return true
  return place.repositoryGone ? opened.outsideRepository === true : !place.outsideRepository
}

const topOf = ({ cwd, project, worktree }: Place): string => worktree ?? USUAL_WORKTREE.exec(cwd)?.[0] ?? project

const isWork = (entry: Entry): boolean =>
  entry._tag === "ToolCalled"
    ? entry.role === "shell" || entry.role === "edit"
    : entry._tag === "DeveloperSpoke" && entry.textSummary.startsWith("!")

/** `logged` holds the folder keys that are in the log already. */
export const makeWhereabouts = (thread: ThreadId, logged: string, { locate, placeOf }: Places): Whereabouts => {
  const places = new Map<string, Place>()
  const named = new Set<string>()
  const visited = new Set<string>()
  const keys = new Set(logged.split(" "))
  const worktrees = new Set<string>()
  let newKeys: Array<string> = []
  let learned: Array<ThreadEvent> = []
  let cwd = ""
  let away: Place | undefined
  let elsewhere: Elsewhere | undefined
  let stay: { readonly place: Place; readonly rows: Set<string>; from: number; to: number } | undefined

  const note = (key: string): void => {
    if (keys.has(key)) return
    keys.add(key)
    newKeys.push(key)
  }

  const noteFolders = (path: string): void => {
    for (let at = canonicalOf(path); at.includes("/") && !visited.has(at); at = at.slice(0, at.lastIndexOf("/"))) {
      visited.add(at)
      note(keyOf(at))
    }
  }

  const visit = (path: string, opened: Place): void => {
    if (named.has(path)) return
    named.add(path)
    const { real, repository } = locate(path)
    // Most paths are in the session's own repository, which can only be excluded as a whole.
    if (repository === opened.project && pathWithin(opened.project, real) !== undefined) return
    noteFolders(path)
    if (real !== path) noteFolders(real)
    if (repository) noteFolders(repository)
    const memoryOf = MEMORY_FOLDER.exec(path)?.[1]
    if (memoryOf) note(memoryKey(memoryOf))
  }

  const endStay = (): void => {
    if (!stay) return
    learned.push({ _tag: "ThreadMoved", thread, ...stay.place, rows: [...stay.rows], from: stay.from, to: stay.to })
    stay = undefined
  }

  const enter = (folder: string, branch: string | undefined, opened: ThreadOpened): void => {
    cwd = folder
    const place = folder === opened.cwd ? opened : (places.get(folder) ?? placeOf(folder, branch))
    places.set(folder, place)
    if (place !== opened) visit(folder, opened)
    away = isMove(opened, place) ? place : undefined
    const isInOtherCheckout = !isSamePath(topOf(place), topOf(opened)) && !away?.outsideRepository
    elsewhere = isInOtherCheckout ? { cwd: place.cwd, worktree: place.worktree } : undefined
    if (away?.project !== stay?.place.project) endStay()
  }

  const placeWorktree = ({ worktreePath, originalCwd }: Fields): void => {
    const [folder, origin] = [folderIn(worktreePath), folderIn(originalCwd)]
    if (folder === "" || origin === "" || worktrees.has(folder)) return
    worktrees.add(folder)
    learned.push({ _tag: "WorktreePlaced", threads: [thread], folder: locate(folder).real, project: projectOf(origin) })
  }

  return {
    follow: (row, opened) => {
      const folder = row.cwd === cwd ? "" : folderIn(row.cwd ?? row.relocatedCwd, opened.cwd)
      if (folder !== "" && opened.cwd !== "") enter(folder, text(row.gitBranch), opened)
      if (row.type === "worktree-state") placeWorktree(fields(row.worktreeSession))
      if (row.type !== "assistant" && row.type !== "attachment") return
      for (const path of pathsNamedIn(row, cwd, (away ?? opened).outsideRepository === true)) visit(path, opened)
    },
    away: () => away?.project,
    wrote: (entries) => {
      if (!away) return
      for (const { uuid, at } of entries) {
        stay ??= { place: away, rows: new Set(), from: at, to: at }
        stay.rows.add(uuid)
        stay.from = Math.min(stay.from, at)
        stay.to = Math.max(stay.to, at)
      }
    },
    placed: (entry) => (elsewhere && isWork(entry) ? { ...entry, elsewhere } : entry),
    events: () => {
      endStay()
      const events = learned
      for (let start = 0; start < newKeys.length; start += FOLDERS_PER_EVENT)
        events.push({ _tag: "FoldersVisited", thread, folders: newKeys.slice(start, start + FOLDERS_PER_EVENT) })
      learned = []
      newKeys = []
      return events
    },
  }
}
