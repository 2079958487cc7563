// A project is its main checkout and any number of worktrees, and a session may start in a subfolder of either.

import { pathWithin } from "../../events/paths.ts"
import type { ThreadOpened } from "../../events/thread-events.ts"
import { memo, once } from "../memo.ts"
import type { Catalog } from "./catalog.ts"
import type { Session } from "./sessions.ts"

/** Where Claude Code makes its own worktrees, below the main checkout. */
export const CLAUDE_WORKTREES = ".claude/worktrees"

const USUAL_WORKTREE = /^(?:\.worktrees|\.claude\/worktrees)\/[^/]+/

export const parentOf = (path: string): string => path.replace(/[\\/][^\\/]*$/, "")

/** A path as the top of the checkout that holds it, and the rest. */
export interface Located {
  readonly top: string
  readonly below: string
}

export interface Checkouts {
  /** `undefined` for a path in no known checkout. */
  readonly locate: (path: string) => Located | undefined
  /** Where a session started. */
  readonly startOf: (session: Pick<Session, "cwd">) => Located
  /** The subfolders that sessions started in, in any checkout. */
  readonly subfolders: () => ReadonlyArray<string>
}

/** A folder that some thread opened in. */
export interface StartingFolder extends Pick<ThreadOpened, "cwd" | "worktree"> {
  readonly isSubagent: boolean
}

/** Each folder that these sessions' threads opened in, once, in the order logged. */
export const startingFolders = (catalog: Catalog, sessions: ReadonlyArray<Session>): ReadonlyArray<StartingFolder> => {
  const wanted = new Set(sessions.flatMap(({ threads }) => threads))
  const folders = new Map<string, StartingFolder>()
  for (const { thread, cwd, worktree, subagent } of catalog.threads.values()) {
    const isSubagent = Boolean(subagent)
    if (wanted.has(thread)) folders.set(`${cwd}\n${worktree}\n${isSubagent}`, { cwd, worktree, isSubagent })
  }
  return [...folders.values()]
}

export const checkoutsOf = (project: string, folders: ReadonlyArray<StartingFolder>): Checkouts => {
  const isInMain = (path: string): boolean => {
    const below = pathWithin(project, path)
    return below !== undefined && !USUAL_WORKTREE.test(below)
  }
  const mainSubfolders = once(() => [
    ...new Set(folders.flatMap(({ cwd, worktree }) => (!worktree && isInMain(cwd) && pathWithin(project, cwd)) || [])),
  ])

  /**
   * The top of a worktree that was deleted before its session was read. Where `cwd` ends in a subfolder that sessions
   * of the main checkout started in, the top is taken to be what comes before that.
   */
  const guessTop = (cwd: string): string => {
    const ownName = pathWithin(`${project}/${CLAUDE_WORKTREES}`, cwd)
    if (ownName) return cwd.slice(0, cwd.length - ownName.replace(/^[^/]+/, "").length)
    const known = mainSubfolders().filter((folder) => cwd.replaceAll("\\", "/").endsWith(`/${folder}`))
    const top = cwd.slice(0, cwd.length - Math.max(0, ...known.map(({ length }) => length + 1)))
    return isInMain(top) ? cwd : top
  }

  /** The tops of the project's worktrees, in the order in which a path is tried against them. */
  const tops = once(() => {
    const logged = new Set(folders.flatMap(({ worktree }) => worktree ?? []))
    const unlogged = new Set(folders.flatMap(({ cwd, worktree }) => (worktree || isInMain(cwd) ? [] : cwd)))
    // Of guesses, the outermost wins: the others are its subfolders.
    const guessed = Array.from(unlogged, guessTop).sort((a, b) => a.length - b.length)
    return [...[...logged].sort((a, b) => b.length - a.length), ...guessed]
  })

  const locate = memo((path: string): Located | undefined => {
    const inProject = pathWithin(project, path)
    const usual = USUAL_WORKTREE.exec(inProject ?? "")?.[0]
    // A worktree may hold the main checkout only where that is a bare repository's folder.
    const worktree = tops().find(
      (top) => pathWithin(top, path) !== undefined && (inProject === undefined || pathWithin(project, top)),
    )
    const top = worktree ?? (usual === undefined ? project : `${project}/${usual}`)
    const below = pathWithin(top, path)
    return below === undefined ? undefined : { top, below }
  })
  const startAt = (cwd: string): Located => locate(cwd) ?? { top: cwd, below: "" }

  return {
    locate,
    startOf: ({ cwd }) => startAt(cwd),
    subfolders: once(() => [
      ...new Set(folders.flatMap(({ cwd, isSubagent }) => (!isSubagent && startAt(cwd).below) || [])),
    ]),
  }
}
