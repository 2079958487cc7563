// Commands by their names alone, so that the many ways to run one count as the same.
import { fileName } from "../../../events/paths.ts"
import type { ShellLanguage } from "../../../events/transcript-events.ts"
import { parseCommand } from "../../../projections/shell/shell.ts"
import type { SimpleCommand } from "../../../projections/shell/words.ts"

const names = (list: string): ReadonlySet<string> => new Set(list.split(" "))

const PLUMBING = names("cd echo printf true head tail wc sort uniq tr cut sleep test [")
const READ_ONLY = names("ls cat grep rg find pwd which file stat tree diff jq awk less")
/** What follows these is a pattern or some other text, never a subcommand. */
const TAKES_TEXT = names("sed export read say")
const TAKES_PATHS = names("rm mv cp chmod chown mkdir rmdir touch ln tee sh bash source node python python3")
const OPTIONS_WITH_A_VALUE = names("-C -c --git-dir --work-tree --prefix --filter -n --namespace")
const SUBCOMMAND = /^(?:[a-z][a-z0-9:_-]{0,29}|\d{1,4})$/
const FLAG = /^(?:--[a-z][a-z-]{0,29}(?==|$)|-[a-zA-Z]{1,3}$)/
const PATH = /^[\w.~/@*-]{1,100}$/
const READ_ONLY_GIT = /^git (?:status|diff|log|show|blame|rev-parse|ls-files)\b/
const CHECK =
  /\b(?:tests?|spec|build|lint|check|typecheck|vet|tsc|jest|vitest|pytest|unittest|mocha|phpunit|playwright|rspec|mypy|ruff|eslint|make|mvn|gradlew?|clippy|verify|validate|quality|ci)\b/
/** Named wherever they stand, since a wrapper's options can come first: `uv run --with x pytest`. */
const CHECKERS = names("pytest jest vitest mocha rspec phpunit tsc mypy ruff eslint playwright unittest")
const MAX_PARTS = 10

const subcommandsOf = (args: ReadonlyArray<string>): ReadonlyArray<string> => {
  let start = 0
  while (OPTIONS_WITH_A_VALUE.has(args[start] ?? "")) start += 2
  const end = args.findIndex((arg, index) => index >= start && !SUBCOMMAND.test(arg))
  return args.slice(start, end < 0 ? undefined : end).slice(0, 3)
}

const outline = ({ words: [name, ...rest], writes }: SimpleCommand): string => {
  const program = PATH.test(name.value) ? fileName(name.value) : "(program)"
  const files = writes.filter((path) => PATH.test(path) && path !== "/dev/null").map((path) => `> ${path}`)
  if (PLUMBING.has(program) || READ_ONLY.has(program))
    return PLUMBING.has(program) && files.length === 0 ? "" : [program, ...files].join(" ")
  // Quoted words are messages and patterns, so they are matched as typed and never pass.
  const args = rest.map(({ text }) => text)
  const flags = [...new Set(args.flatMap((arg) => FLAG.exec(arg)?.[0] ?? []))].slice(0, 4)
  if (TAKES_PATHS.has(program)) {
    const paths = rest.map(({ value }) => value).filter((arg) => PATH.test(arg) && !arg.startsWith("-"))
    return [program, ...flags, ...paths.slice(0, 2), ...files].join(" ")
  }
  const subcommands = TAKES_TEXT.has(program)
    ? []
    : [...subcommandsOf(args), ...args.filter((arg) => CHECKERS.has(arg))]
  return [program, ...new Set(subcommands), ...flags, ...files].join(" ")
}

export interface CommandNames {
  /** Each part's program and subcommands, such as `npm run lint`. */
  readonly names: ReadonlyArray<string>
  readonly namesCheck: boolean
}

export const commandNames = (command: string, language: ShellLanguage = "bash"): CommandNames => {
  const parts = [...new Set(parseCommand(language, command).map(outline))].filter((part) => part !== "")
  const acting = parts.filter((part) => !READ_ONLY.has(part) && !READ_ONLY_GIT.test(part))
  return {
    names: (acting.length > 0 ? acting : parts).slice(0, MAX_PARTS).map((part) => part.replace(/ [->].*/, "")),
    namesCheck: acting.some((part) => CHECK.test(part) && !/^(?:git|rm|mv|cp|mkdir) /.test(part)),
  }
}
