// Finds the command that a project's sessions check their work with, for a Stop hook to run.
import type { ShellLanguage } from "../../events/transcript-events.ts"
import { type Action, type Calls, type Match, type PartsOf, searchCalls } from "../calls/calls.ts"
import { memo } from "../memo.ts"
import type { Checkouts } from "../sessions/checkouts.ts"
import type { Session } from "../sessions/sessions.ts"
import { provenCommands } from "../shell/exit-status.ts"
import { isFlag } from "../shell/flags.ts"
import { canonicalName, withoutProgramEnding } from "../shell/powershell.ts"
import { isPlainWord, type SimpleCommand, valuesOf } from "../shell/words.ts"

const TASK = "(?:test|tests|check|checks|ci|verify|validate|quality|typecheck|lint|build)(?::(?:ci|unit|all|run))?"
/** Whole-project checks only, each a fixed shape of plain words: one of them will stand in a hook. */
const CHECK = new RegExp(
  `^(?:(?:npm|pnpm|yarn|bun|mise)(?: run)? ${TASK}|(?:make|just|task|rake|mix|dotnet|swift|deno|mvn|gradle|\\./gradlew|\\./mvnw) ${TASK}` +
    String.raw`|cargo (?:test|check|clippy|build)|go (?:test|vet|build) \./\.\.\.|(?:(?:uv|poetry) run |(?:python3?|py) -m )?(?:pytest|tox)` +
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

export interface CheckRun extends Match {
  /** Those of its checks whose success the call's own exit status proves. */
  readonly passed: ReadonlyArray<string>
}

const wordsOf = (language: ShellLanguage, command: SimpleCommand): ReadonlyArray<string> =>
  language === "bash"
    ? valuesOf(command).with(0, withoutProgramEnding(command.words[0].value))
    : inPosixWords(valuesOf(command))

const checkOf = (language: ShellLanguage, command: SimpleCommand): string =>
  wordsOf(language, command)
    .filter((word) => !/^(?:-[qv]+|--silent|--quiet|--verbose)$/.test(word))
    .join(" ")

/** The checks that a shell call ran, as `cd web && npm test` where it changed folder first. */
const checksRun: PartsOf = (action) => {
  if (action.role !== "shell" || !MAY_CHECK.test(action.command)) return []
  let folder = ""
  return action.parsed().flatMap((command) => {
    const words = wordsOf(action.language, command)
    if (words[0] === "cd") folder = `cd ${words[1] ?? "~"} && `
    const check = checkOf(action.language, command)
    return CHECK.test(check) ? folder + check : []
  })
}

/** A whole suite is better evidence of "done" than a build, and a build than a linter. */
const weightOf = (check: string): number =>
  /lint|clippy|vet/.test(check) ? 1 : /build|typecheck|tsc|cargo check/.test(check) ? 2 : 4

export const isTestSuite = (check: string): boolean => weightOf(check) === 4

/** A check as it would be typed at the top of a checkout, unless its folder is elsewhere or needs quoting. */
const fromTheTop = (run: string, session: Session, checkouts: Checkouts): string | undefined => {
  const [, folder = "", check = run] = /^cd (.*) && (.*)$/s.exec(run) ?? []
  const below = /^(?:[/~]|[A-Za-z]:)/.test(folder)
    ? checkouts.locate(folder)?.below
    : [checkouts.startOf(session).below, folder.replace(/^\.(?:\/|$)/, "")].filter(Boolean).join("/")
  if (below === "") return check
  return below !== undefined && isPlainWord(below) && !/^-|\.\./.test(below) ? `cd ${below} && ${check}` : undefined
}

/** Each call of a session that ran a check, with the checks as they would be typed at the top of its checkout. */
export const checksIn = (calls: Calls, checkouts: Checkouts): ((session: Session) => ReadonlyArray<CheckRun>) => {
  const runsIn = searchCalls(calls, checksRun)
  const provenBy = memo((action: Action) =>
    action.role === "shell"
      ? provenCommands(action.language, action.command).map((command) => checkOf(action.language, command))
      : [],
  )
  return (session) =>
    session.threads.flatMap(runsIn).map((run) => {
      const isProven = (part: string): boolean => provenBy(run.action).includes(part.replace(/^cd .* && /s, ""))
      const atTheTop = (parts: ReadonlyArray<string>): ReadonlyArray<string> =>
        parts.flatMap((part) => fromTheTop(part, session, checkouts) ?? [])
      return {
        ...run,
        parts: atTheTop(run.parts),
        passed: run.ending === "ok" ? atTheTop(run.parts.filter(isProven)) : [],
      }
    })
}

/** Of the checks that are known to have passed in these sessions, the one that most of them ran. */
export const usualCheck = (
  calls: Calls,
  sessions: ReadonlyArray<Session>,
  checkouts: Checkouts,
): string | undefined => {
  const runsIn = checksIn(calls, checkouts)
  const ranIn = new Map<string, number>()
  const passed = new Set<string>()
  for (const runs of sessions.map(runsIn)) {
    for (const check of new Set(runs.flatMap(({ parts }) => parts))) ranIn.set(check, (ranIn.get(check) ?? 0) + 1)
    for (const check of runs.flatMap((run) => run.passed)) passed.add(check)
  }
  const scored = Array.from(passed, (command) => ({ command, score: (ranIn.get(command) ?? 0) * weightOf(command) }))
  return scored.sort((a, b) => b.score - a.score || (a.command < b.command ? -1 : 1))[0]?.command
}
