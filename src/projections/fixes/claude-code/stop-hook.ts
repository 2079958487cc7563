// The Stop hook that is offered for a false "done", in the form that Claude Code's settings take.
// Claude Code gives a hook's line to sh, to Git Bash or to Windows PowerShell 5.1. They share almost no syntax, so each
// line only starts Node on a script, which has no `"`, `$`, backtick or backslash for any of them to act on.

/** Names the file that tells the hook of an edit, and is how a scan knows the hook in a settings file. */
export const STOP_HOOK_MARK = "vibesenpai-edited"
/** How the first release's hook chose its folder. */
export const OUTDATED_STOP_HOOK_MARK = 'out=$(cd "$CLAUDE_PROJECT_DIR" && {'

const OPENING = [
  "const fs = require('fs'), os = require('os'), path = require('path'), run = require('child_process').spawnSync",
  "const input = JSON.parse(fs.readFileSync(0, 'utf8').trim())",
  `const mark = path.join(os.tmpdir(), '${STOP_HOOK_MARK}-' + input.session_id)`,
]

const ON_EDIT = [
  ...OPENING,
  "const project = process.env.CLAUDE_PROJECT_DIR, file = input.tool_input.file_path ?? input.tool_input.notebook_path",
  "const git = (dir, what) => String(run('git', ['-C', dir, 'rev-parse', '--path-format=absolute', what]).stdout ?? '').trim()",
  "const repo = git(project, '--git-common-dir')",
  // An edit outside the repository, or in a submodule, counts for the checkout that the agent is in.
  "const dir = [path.dirname(file), '.'].find(dir => git(dir, '--git-common-dir') === repo) ?? project",
  // A dotfiles repository in the home folder does not own the projects below it.
  "const top = git(dir, '--show-toplevel')",
  "fs.appendFileSync(mark, (top && path.relative(top, os.homedir()) ? top : project) + os.EOL)",
]

const ON_STOP = [
  ...OPENING,
  "if (fs.existsSync(mark) === false) process.exit()",
  "const tops = new Set(fs.readFileSync(mark, 'utf8').split(os.EOL).filter(top => fs.existsSync(top)))",
  "fs.rmSync(mark)",
  "if (input.stop_hook_active) process.exit()",
  // Git Bash sets MSYSTEM. Without it Node's shell is cmd, which has `&&` but takes `./gradlew` for `.` and a switch.
  "const shell = process.env.MSYSTEM ? 'sh' : true",
  "const line = shell === true ? check.replaceAll(path.posix.sep, path.sep) : check",
  "for (const cwd of tops) { const ran = run('(' + line + ') 2>&1', { cwd, shell, maxBuffer: Infinity })",
  "if (ran.status === 0) continue",
  "const end = String(ran.stdout ?? ran.error).trim().split(String.fromCharCode(10)).slice(-40).map(text => text.trimEnd())",
  "const reason = ['The check fails in ' + cwd + '. Fix it, or say plainly that it fails:', ...end].join(os.EOL)",
  // PowerShell turns an exit code of 2 into 1, so the answer is JSON. Only ASCII survives its console's code page.
  "const escaped = unit => String.fromCharCode(92) + 'u' + unit.charCodeAt(0).toString(16).padStart(4, '0')",
  "console.log(JSON.stringify({ decision: 'block', reason }).replace(/[^ -~]/g, escaped))",
  "break }",
]

const lineRunning = (statements: ReadonlyArray<string>): string => `node -e "${statements.join("; ")}"`

/**
 * The JSON to paste into a settings file. An edit notes its checkout, and a stop runs the check in each one noted.
 * `check` is plain words and `&&`, as `usualCheck` gives it.
 */
export const stopHookText = (check: string): string => {
  const onStop = lineRunning([`const check = '${check}'`, ...ON_STOP])
  const hooks = {
    PostToolUse: [
      { matcher: "Edit|Write|MultiEdit|NotebookEdit", hooks: [{ type: "command", command: lineRunning(ON_EDIT) }] },
    ],
    Stop: [{ hooks: [{ type: "command", command: onStop, timeout: 600 }] }],
  }
  const events = Object.entries(hooks).map(([event, list]) => `  "${event}": ${JSON.stringify(list)}`)
  return ['{ "hooks": {', events.join(",\n"), "} }"].join("\n")
}
