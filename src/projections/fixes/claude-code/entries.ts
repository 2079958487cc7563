// The entries that make up a permission prompt or path guard in one project. The first is the plain one.
// Give the cited calls oldest first, so that a new finding only adds entries.
import type { ShellLanguage } from "../../../events/transcript-events.ts"
import { type Checkouts, CLAUDE_WORKTREES, parentOf } from "../../sessions/checkouts.ts"
import type { Session } from "../../sessions/sessions.ts"
import {
  commandEntry,
  editEntry,
  entryPath,
  isOnShare,
  type PlacedCall,
  startAnchoredEntry,
  stopperOf,
  worktreesEntry,
} from "./permissions.ts"
import { spellingsOf } from "./spellings.ts"

/** The plain entry in each language, and one for each cited call that gets past those before it. */
export const promptEntries = (
  words: ReadonlyArray<string>,
  languages: ReadonlyArray<ShellLanguage>,
  cited: ReadonlyArray<PlacedCall>,
): ReadonlyArray<string> => {
  const entries = languages.map((language) => commandEntry(language, words))
  for (const call of cited) {
    const { action, parts } = call
    if (action.role !== "shell" || stopperOf(entries)(call) !== undefined) continue
    const spellings = parts.map((part) => spellingsOf(action.language, words, part))
    entries.push(...(spellings.find(({ length }) => length > 0) ?? []))
  }
  return entries
}

export interface GuardedPath {
  /** Relative to the top of a checkout if it is in the project, and else absolute. */
  readonly path: string
  readonly isInProject: boolean
  readonly isFolder: boolean
}

export interface GuardedProject {
  readonly project: string
  readonly sessions: () => ReadonlyArray<Pick<Session, "cwd">>
  readonly checkouts: Checkouts
}

/** None where the project's own path cannot be written in an entry. */
export const pathEntries = (
  { path, isInProject, isFolder }: GuardedPath,
  { project, sessions, checkouts }: GuardedProject,
  cited: ReadonlyArray<PlacedCall>,
  logged: ReadonlyArray<PlacedCall>,
): ReadonlyArray<string> => {
  if (isInProject && isOnShare(project)) return [startAnchoredEntry(path, isFolder)]
  const plain = editEntry(isInProject ? `${entryPath(project)}/${path}` : path, isFolder)
  if (plain === undefined) return []
  if (!isInProject) return [plain]
  const isGuarded = ({ action }: PlacedCall): boolean =>
    action.role === "edit" &&
    `${checkouts.locate(action.path)?.below}/`.toLowerCase().startsWith(`${path.toLowerCase()}/`)

  // This one reaches a worktree anywhere on the disk. But in a session that starts in `web`, `/src` means `web/src`.
  const anchored = startAnchoredEntry(path, isFolder)
  const stoppedByAnchored = stopperOf([anchored])
  const isAnchoredTooWide = logged.some(
    (call) => stoppedByAnchored(call) !== undefined && checkouts.locate(call.parts[0] ?? "") && !isGuarded(call),
  )
  const entries = isAnchoredTooWide ? [plain] : [plain, anchored]

  // These hold wherever the session starts: first the usual folders for worktrees, then those that this project needs.
  const guardWorktreesIn = (folder: string): void => {
    const entry = worktreesEntry(folder, path, isFolder)
    if (entry !== undefined && !entries.includes(entry)) entries.push(entry)
  }
  guardWorktreesIn(`${entryPath(project)}/${CLAUDE_WORKTREES}`)
  guardWorktreesIn(parentOf(entryPath(project)))
  for (const { top, below } of sessions().map(checkouts.startOf))
    if (top !== project && (below !== "" || isAnchoredTooWide)) guardWorktreesIn(parentOf(top))
  for (const call of [...cited, ...logged].filter(isGuarded)) {
    const top = checkouts.locate(call.parts[0] ?? "")?.top ?? project
    if (top !== project && stopperOf(entries)(call) === undefined) guardWorktreesIn(parentOf(top))
  }
  return entries
}
