import type { Session } from "../sessions/sessions.ts"
import { type Calls, CHECKS_PROBE, sightingsIn } from "./calls.ts"
import type { Checkouts } from "./checkouts.ts"
import { isPlainWord } from "./remedy.ts"

/** Names the file that tells the hook of an edit, and is how a scan knows the hook in a settings file. */
export const STOP_HOOK_MARK = "vibesenpai-edited"
/** How the first release's hook chose its folder. */
export const OUTDATED_STOP_HOOK_MARK = 'out=$(cd "$CLAUDE_PROJECT_DIR" && {'
export const CHECK_PLACEHOLDER = "YOUR_CHECK_COMMAND"

/** A whole suite is better evidence of "done" than a build, and a build than a linter. */
const weightOf = (check: string): number =>
  /lint|clippy|vet/.test(check) ? 1 : /build|typecheck|tsc|cargo check/.test(check) ? 2 : 4

/** A check as it would be typed at the top of a checkout, unless its folder is elsewhere or needs quoting. */
const fromTheTop = (run: string, session: Session, checkouts: Checkouts): string | undefined => {
  const [, folder = "", check = run] = /^cd (.*) && (.*)$/s.exec(run) ?? []
  const below = /^(?:[/~]|[A-Za-z]:)/.test(folder)
    ? checkouts.locate(folder)?.below
    : [checkouts.startOf(session).below, folder.replace(/^\.(?:\/|$)/, "")].filter(Boolean).join("/")
  if (below === "") return check
  return below !== undefined && isPlainWord(below) && !/^-|\.\./.test(below) ? `cd ${below} && ${check}` : undefined
}

/** The check that most of these sessions ran. */
export const usualCheck = (
  calls: Calls,
  sessions: ReadonlyArray<Session>,
  checkouts: Checkouts,
): string | undefined => {
  const ranIn = new Map<string, number>()
  for (const session of sessions) {
    const runs = session.threads.flatMap((thread) =>
      sightingsIn(calls, CHECKS_PROBE, thread).flatMap(({ parts }) => parts),
    )
    for (const command of new Set(runs.flatMap((run) => fromTheTop(run, session, checkouts) ?? [])))
      ranIn.set(command, (ranIn.get(command) ?? 0) + 1)
  }
  const scored = Array.from(ranIn, ([command, ran]) => ({ command, score: ran * weightOf(command) }))
  return scored.sort((a, b) => b.score - a.score || (a.command < b.command ? -1 : 1))[0]?.command
}

/** The JSON to paste into a settings file. An edit notes its checkout, and a stop runs the check in each one noted. */
export const stopHookText = (check: string): string => {
  const mark = `"\${TMPDIR:-/tmp}/${STOP_HOOK_MARK}-$CLAUDE_CODE_SESSION_ID"`
  const onEdit = [
    String.raw`file=$(grep -Eo '"(file|notebook)_path": *"[^"]*' | head -n 1 | cut -d'"' -f4 | tr '\\' /)`,
    `repo() { git -C "$1" rev-parse --path-format=absolute --git-common-dir 2>/dev/null; }`,
    // An edit outside the repository, or in a submodule, counts for the checkout that the agent is in.
    `for dir in "\${file%/*}" . "$CLAUDE_PROJECT_DIR"; do [ "$(repo "$dir")" = "$(repo "$CLAUDE_PROJECT_DIR")" ] && break; done`,
    // A dotfiles repository in the home folder does not own the projects below it.
    `top=$(git -C "$dir" rev-parse --show-toplevel 2>/dev/null) && [ "$top" != "$HOME" ] || top=$CLAUDE_PROJECT_DIR`,
    String.raw`printf '%s\n' "$top" >> ${mark}`,
  ]
  const onStop = [
    `tops=$(sort -u ${mark} 2>/dev/null) && rm ${mark} || exit 0`,
    `grep -q '"stop_hook_active": *true' && exit 0`,
    String.raw`printf '%s\n' "$tops" | while IFS= read -r top`,
    `do cd "$top" 2>/dev/null || continue`,
    `out=$({ ${check}; } 2>&1 </dev/null) && continue`,
    String.raw`{ echo "The check fails in $top. Fix it, or say plainly that it fails:"; printf '%s\n' "$out" | tail -n 40; } >&2`,
    "exit 2",
    "done",
  ]
  const hooks = {
    PostToolUse: [
      { matcher: "Edit|Write|MultiEdit|NotebookEdit", hooks: [{ type: "command", command: onEdit.join("; ") }] },
    ],
    Stop: [{ hooks: [{ type: "command", command: onStop.join("; "), timeout: 600 }] }],
  }
  const events = Object.entries(hooks).map(([event, list]) => `  "${event}": ${JSON.stringify(list)}`)
  return ['{ "hooks": {', events.join(",\n"), "} }"].join("\n")
}
