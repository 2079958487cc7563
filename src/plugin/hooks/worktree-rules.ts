// In a worktree, Claude Code loads only that worktree's own rule files. A fix writes to the main checkout's, so until
// its rule is committed and merged, a session in a worktree would go without it.

import { join } from "node:path"
import { text } from "../../events/json.ts"
import { handedRules, isOwnRuleFile } from "../../events/markers.ts"
import { entriesAt, jsonFields, realPathAt, textAt } from "../../events/platform/files.ts"
import { projectOf, worktreeOf } from "../../pipeline/claude-code/transcripts/project.ts"

const RULES_FOLDER = join(".claude", "rules")
const MAX_FILE_BYTES = 100_000
const FRONT_MATTER = /^---\r?\n(.*?)\n---/s

/** Nothing for a file that is missing, or a link, which could lead to any file on the disk. */
const ruleFileText = (path: string): string => (realPathAt(path) === path && textAt(path, MAX_FILE_BYTES)) || ""

const ownRuleFiles = (project: string): ReadonlyArray<string> =>
  entriesAt(join(project, RULES_FOLDER))
    .map(({ name }) => name)
    .filter((name) => isOwnRuleFile(join(project, RULES_FOLDER, name)))

const rulesIn = (file: string): ReadonlyArray<string> => file.replace(FRONT_MATTER, "").match(/^[-*] .*\S/gm) ?? []

const globsIn = (file: string): ReadonlyArray<string> =>
  Array.from(FRONT_MATTER.exec(file)?.[1]?.matchAll(/^ *- "?([^"\r\n]+)/gm) ?? [], ([, glob = ""]) =>
    glob.replaceAll("\\", ""),
  )

/** What a hook's output must hold to give the agent the rules that its worktree lacks. Nothing, outside a worktree. */
export const worktreeRules = (sent: string): object | undefined => {
  const input = jsonFields(sent)
  const [cwd, hookEventName] = [text(input.cwd), text(input.hook_event_name)]
  const worktree = cwd && worktreeOf(cwd)
  if (!worktree) return undefined
  const project = projectOf(worktree)
  const handed = ownRuleFiles(project).flatMap((name) => {
    const path = join(project, RULES_FOLDER, name)
    const [main, copy] = [ruleFileText(path), ruleFileText(join(realPathAt(worktree) ?? worktree, RULES_FOLDER, name))]
    const globs = globsIn(main)
    // A session that enters a worktree keeps the unscoped rules that it started with.
    if (hookEventName === "PostToolUse" && globs.length === 0) return []
    const had = new Set(globs.every((glob) => globsIn(copy).includes(glob)) ? rulesIn(copy) : [])
    const rules = rulesIn(main).filter((rule) => !had.has(rule))
    return rules.length === 0 ? [] : handedRules(path, globs, rules)
  })
  return handed.length === 0
    ? undefined
    : { hookSpecificOutput: { hookEventName, additionalContext: handed.join("\n\n") } }
}
