// The entries that make up a permission prompt or path guard in one project. The first is the plain one.
import { isEditTool, isShellTool } from "../../events/tools.ts"
import { type Replayed, stopperOf } from "./backtest.ts"
import { CLAUDE_WORKTREES, parentOf } from "./checkouts.ts"
import type { Survey } from "./choose.ts"
import type { Guard, PathGuard, PermissionPrompt } from "./guards.ts"
import { commandEntry, editEntry, entryPath, startAnchoredEntry, worktreesEntry } from "./permissions.ts"
import { spellingsOf } from "./spellings.ts"

interface Evidence {
  /** Oldest first, so that a new finding only adds entries. */
  readonly cited: ReadonlyArray<Replayed>
  readonly logged: ReadonlyArray<Replayed>
}

const promptEntries = ({ words }: PermissionPrompt, survey: Survey, { cited }: Evidence): ReadonlyArray<string> => {
  const entries = [commandEntry("Bash", words), ...(survey.usesPowerShell() ? [commandEntry("PowerShell", words)] : [])]
  for (const call of cited) {
    const { tool, parts } = call
    if (!isShellTool(tool) || stopperOf(entries)(call) !== undefined) continue
    entries.push(...(parts.map((part) => spellingsOf(tool, words, part)).find(({ length }) => length > 0) ?? []))
  }
  return entries
}

const pathEntries = (
  { path, isInProject, isFolder }: PathGuard,
  { project, sessions, checkouts }: Survey,
  { cited, logged }: Evidence,
): ReadonlyArray<string> => {
  const plain = editEntry(isInProject ? `${entryPath(project)}/${path}` : path, isFolder)
  if (plain === undefined) return []
  if (!isInProject) return [plain]
  const isGuarded = ({ tool, parts: [file = ""] }: Replayed): boolean =>
    isEditTool(tool) && `${checkouts.locate(file)?.below}/`.toLowerCase().startsWith(`${path.toLowerCase()}/`)

  // This one reaches a worktree anywhere on the disk. But in a session that starts in `web`, `/src` means `web/src`.
  const anchored = startAnchoredEntry(path, isFolder)
  const stoppedByAnchored = stopperOf([anchored])
  const strays = logged.some(
    (call) => stoppedByAnchored(call) !== undefined && checkouts.locate(call.parts[0] ?? "") && !isGuarded(call),
  )
  const entries = strays ? [plain] : [plain, anchored]

  // These hold wherever the session starts: first the usual folders for worktrees, then those that this project needs.
  const guardWorktreesIn = (folder: string): void => {
    const entry = worktreesEntry(folder, path, isFolder)
    if (entry !== undefined && !entries.includes(entry)) entries.push(entry)
  }
  guardWorktreesIn(`${entryPath(project)}/${CLAUDE_WORKTREES}`)
  guardWorktreesIn(parentOf(entryPath(project)))
  for (const { top, below } of sessions().map(checkouts.startOf))
    if (top !== project && (below !== "" || strays)) guardWorktreesIn(parentOf(top))
  for (const call of [...cited, ...logged].filter(isGuarded)) {
    const top = checkouts.locate(call.parts[0] ?? "")?.top ?? project
    if (top !== project && stopperOf(entries)(call) === undefined) guardWorktreesIn(parentOf(top))
  }
  return entries
}

/** None where the project's own path cannot be written in an entry. */
export const entriesOf = (guard: Guard, survey: Survey, evidence: Evidence): ReadonlyArray<string> =>
  guard.type === "permission_prompt" ? promptEntries(guard, survey, evidence) : pathEntries(guard, survey, evidence)
