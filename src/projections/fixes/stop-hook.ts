import { pathWithin } from "../paths.ts"
import type { Session } from "../sessions.ts"
import { type Calls, CHECKS_PROBE, sightingsIn } from "./calls.ts"
import { isPlainWord } from "./remedy.ts"

/** Names the file that tells the hook of an edit, and is how a scan knows the hook in a settings file. */
export const STOP_HOOK_MARK = "vibesenpai-edited"
export const CHECK_PLACEHOLDER = "YOUR_CHECK_COMMAND"

/** A whole suite is better evidence of "done" than a build, and a build than a linter. */
const weightOf = (check: string): number =>
  /lint|clippy|vet/.test(check) ? 1 : /build|typecheck|tsc|cargo check/.test(check) ? 2 : 4

/** A check as it would be typed where the session started, unless its folder is elsewhere or needs quoting. */
const fromTheTop = (run: string, cwd: string): string | undefined => {
  const [, folder = "", check = run] = /^cd (.*) && (.*)$/s.exec(run) ?? []
  const below = /^(?:[/~]|[A-Za-z]:)/.test(folder) ? pathWithin(cwd, folder) : folder.replace(/^\.(?:\/|$)/, "")
  if (below === "") return check
  return below !== undefined && isPlainWord(below) && !/^-|\.\./.test(below) ? `cd ${below} && ${check}` : undefined
}

/** The check that most of these sessions ran. */
export const usualCheck = (calls: Calls, sessions: ReadonlyArray<Session>): string | undefined => {
  const ranIn = new Map<string, number>()
  for (const { threads, cwd } of sessions) {
    const runs = threads.flatMap((thread) => sightingsIn(calls, CHECKS_PROBE, thread).flatMap(({ parts }) => parts))
    for (const command of new Set(runs.flatMap((run) => fromTheTop(run, cwd) ?? [])))
      ranIn.set(command, (ranIn.get(command) ?? 0) + 1)
  }
  const scored = Array.from(ranIn, ([command, ran]) => ({ command, score: ran * weightOf(command) }))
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
