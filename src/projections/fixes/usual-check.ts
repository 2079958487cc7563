// Finds the command that a project's sessions check their work with, for a Stop hook to run.
import { type Calls, type PartsOf, searchCalls } from "../calls/calls.ts"
import type { Checkouts } from "../sessions/checkouts.ts"
import type { Session } from "../sessions/sessions.ts"
import { isFlag } from "../shell/flags.ts"
import { canonicalName } from "../shell/powershell.ts"
import { isPlainWord, valuesOf } from "../shell/words.ts"

const TASK = "(?:test|tests|check|checks|ci|verify|validate|quality|typecheck|lint|build)(?::(?:ci|unit|all|run))?"
/** Whole-project checks only, each a fixed shape of plain words: one of them will stand in a hook. */
const CHECK = new RegExp(
  `^(?:(?:npm|pnpm|yarn|bun|mise)(?: run)? ${TASK}|(?:make|just|task|rake|mix|dotnet|swift|deno|mvn|gradle|\\./gradlew|\\./mvnw) ${TASK}` +
    String.raw`|cargo (?:test|check|clippy|build)|go (?:test|vet|build) \./\.\.\.|(?:(?:uv|poetry) run |python3? -m )?(?:pytest|tox)` +
    "|(?:npx |bunx |pnpm exec )?(?:vitest run|jest|tsc --noEmit)|(?:bundle exec )?rspec|bin/rails test)$",
)
/** Spares most commands a parse. */
const MAY_CHECK = /test|check|\bci\b|verify|validate|quality|lint|build|clippy|vet|tox|tsc|rspec/

/** A PowerShell command as the hook's shell would take it: `npm.cmd test`, `.\gradlew.bat test`, `Set-Location web`. */
const inPosixWords = (words: ReadonlyArray<string>): ReadonlyArray<string> => {
  const [program = "", ...args] = words.map((word) => word.replaceAll("\\", "/"))
  const name = canonicalName(program)
  return /^(?:set|push)-location$/.test(name) ? ["cd", ...args.filter((arg) => !isFlag(arg))] : [name, ...args]
}

/** The checks that a shell call ran, as `cd web && npm test` where it changed folder first. */
const checksRun: PartsOf = (action) => {
  if (action.role !== "shell" || !MAY_CHECK.test(action.command)) return []
  let folder = ""
  return action.parsed().flatMap((command) => {
    const words = action.language === "bash" ? valuesOf(command) : inPosixWords(valuesOf(command))
    if (words[0] === "cd") folder = `cd ${words[1] ?? "~"} && `
    const check = words.filter((word) => !/^(?:-[qv]+|--silent|--quiet|--verbose)$/.test(word)).join(" ")
    return CHECK.test(check) ? folder + check : []
  })
}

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
  const checksIn = searchCalls(calls, checksRun)
  for (const session of sessions) {
    const runs = [...new Set(session.threads.flatMap(checksIn).flatMap(({ parts }) => parts))]
    for (const command of new Set(runs.flatMap((run) => fromTheTop(run, session, checkouts) ?? [])))
      ranIn.set(command, (ranIn.get(command) ?? 0) + 1)
  }
  const scored = Array.from(ranIn, ([command, ran]) => ({ command, score: ran * weightOf(command) }))
  return scored.sort((a, b) => b.score - a.score || (a.command < b.command ? -1 : 1))[0]?.command
}
