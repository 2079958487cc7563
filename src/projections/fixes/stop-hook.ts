import type { History } from "../history.ts"
import { pathWithin } from "../paths.ts"
import { isPlainWord } from "./remedy.ts"

/** Names the file that tells the hook of an edit, and is how a scan knows the hook in a settings file. */
export const STOP_HOOK_MARK = "vibesenpai-edited"
export const CHECK_PLACEHOLDER = "YOUR_CHECK_COMMAND"

/** A whole suite is better evidence of "done" than a build, and a build than a linter. */
const weightOf = (check: string): number =>
  /lint|clippy|vet/.test(check) ? 1 : /build|typecheck|tsc|cargo check/.test(check) ? 2 : 4

/** The check that most of a project's sessions ran, as it would be typed at the top of the project. */
export const usualCheck = ({ calls, sessions }: History, project: string): string | undefined => {
  const ranIn = new Map<string, Set<string>>()
  for (const { thread, folder, check } of calls.checks.values()) {
    const session = sessions.ofThread.get(thread)
    if (session?.project !== project) continue
    const below = /^(?:[/~]|[A-Za-z]:)/.test(folder)
      ? pathWithin(session.cwd, folder)
      : folder.replace(/^\.(?:\/|$)/, "")
    if (below === undefined || (below !== "" && (!isPlainWord(below) || /^-|\.\./.test(below)))) continue
    const command = below === "" ? check : `cd ${below} && ${check}`
    ranIn.set(command, (ranIn.get(command) ?? new Set()).add(session.id))
  }
  const scored = Array.from(ranIn, ([command, ran]) => ({ command, score: ran.size * weightOf(command) }))
  return scored.sort((a, b) => b.score - a.score || (a.command < b.command ? -1 : 1))[0]?.command
}

/** The JSON to paste into a settings file. An edit leaves a mark, and a stop that finds one runs the check. */
export const stopHookText = (check: string): string => {
  const mark = `"\${TMPDIR:-/tmp}/${STOP_HOOK_MARK}-$CLAUDE_CODE_SESSION_ID"`
  const onStop = [
    `rm ${mark} 2>/dev/null || exit 0`,
    `grep -q '"stop_hook_active": *true' && exit 0`,
    `out=$(cd "$CLAUDE_PROJECT_DIR" && { ${check}; } 2>&1) && exit 0`,
    `{ echo 'The check fails. Fix it, or say plainly that it fails:'; printf '%s\\n' "$out" | tail -n 40; } >&2`,
    "exit 2",
  ]
  const hooks = {
    PostToolUse: [
      { matcher: "Edit|Write|MultiEdit|NotebookEdit", hooks: [{ type: "command", command: `touch ${mark}` }] },
    ],
    Stop: [{ hooks: [{ type: "command", command: onStop.join("; "), timeout: 600 }] }],
  }
  const events = Object.entries(hooks).map(([event, list]) => `  "${event}": ${JSON.stringify(list)}`)
  return ['{ "hooks": {', events.join(",\n"), "} }"].join("\n")
}
