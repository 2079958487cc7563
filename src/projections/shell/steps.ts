// A command line as the programs that it runs, and what each is for.
import type { ShellLanguage } from "../../events/transcript-events.ts"
import { parseCommand, programName } from "./shell.ts"
import { valuesOf } from "./words.ts"

export interface Step {
  /** In lower case for PowerShell, and without its folder. */
  readonly program: string
  /** The program as typed, and its arguments. */
  readonly words: ReadonlyArray<string>
  readonly assignments: ReadonlyArray<string>
  readonly writesFile: boolean
}

/** These only start what follows them. */
const PASSES_ON = /^(?:command|builtin|exec|nohup|time)$/

export const stepsOf = (language: ShellLanguage, command: string): ReadonlyArray<Step> =>
  parseCommand(language, command).map((simple) => {
    const [first = "", second = "-"] = valuesOf(simple)
    const words = valuesOf(simple).slice(PASSES_ON.test(first) && !second.startsWith("-") ? 1 : 0)
    return {
      program: programName(language, words[0]),
      words,
      assignments: simple.assignments,
      writesFile: simple.writes.some((target) => !/^(?:\/dev\/|\/tmp\/|\$env:TE?MP[\\/]|\$null$|nul$)/i.test(target)),
    }
  })

const names = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/))

const LOOKS = names(
  `ls cat head tail wc sort uniq tr cut tee grep egrep rg ag find fd tree stat file du diff cmp jq yq awk sed less nl od xxd
   pwd which type command where whereis test [ [[ echo printf true false exit sleep date basename dirname realpath readlink
   ps pgrep lsof dir findstr get-childitem get-content get-item get-command get-location test-path select-string
   select-object where-object foreach-object sort-object measure-object out-string out-null write-output write-host start-sleep`,
)
const GIT_LOOKS = names("status diff log show blame grep ls-files rev-parse branch remote check-ignore config")
const MOVES = names("cd pushd popd set-location push-location")
/** After one of these, the next word still names the command. */
const GROUPS = names("run run-script exec x dlx compose tool pip mod -m npx bunx uvx gh")
const SUBCOMMAND = /^[a-z][a-z\d:_-]{0,39}$/i

/** It only prints or filters, so that it fails whenever there is nothing to show. */
export const isFilter = ({ program }: Step): boolean => LOOKS.has(program)

export const isMove = ({ program }: Step): boolean => MOVES.has(program)

/** It changes nothing, and proves nothing about another command. */
export const isLook = (step: Step): boolean =>
  isFilter(step) ||
  (step.program === "git" && GIT_LOOKS.has(step.words[step.words[1] === "-C" ? 3 : 1] ?? "")) ||
  step.words.some((word) => /^--(?:help|version)$/.test(word))

/** The program and the subcommands that say what it is to do: `npm run lint`, `gh pr view`, `python -m pytest`. */
export const headOf = (step: Step): ReadonlyArray<string> => {
  const { words } = step
  if (isFilter(step) || isMove(step)) return words.slice(0, 1)
  const continues = (word: string, index: number): boolean =>
    index === 0 ||
    (word === "-m" && /^py/.test(words[index - 1]?.split(/[\\/]/).at(-1) ?? "")) ||
    (SUBCOMMAND.test(word) && (index === 1 || GROUPS.has(words[index - 1] ?? "") || (index === 2 && words[0] === "gh")))
  const end = words.findIndex((word, index) => !continues(word, index))
  return words.slice(0, Math.min(end < 0 ? words.length : end, 5))
}

const JOBS = [
  ["format", /\b(?:fmt|format|prettier|gofmt|black|fix)\b/],
  ["types", /\b(?:tsc|type-?check|types|mypy|pyright)\b/],
  ["lint", /lint\b|\b(?:ruff|clippy|vet|biome|rubocop)\b/],
  ["test", /\b(?:tests?|spec|jest|vitest|pytest|unittest|nextest|mocha|phpunit|playwright|rspec|ctest|tox)\b/],
  ["build", /\b(?:build|compile)\b/],
  ["check", /\b(?:check|checks|verify|validate|quality|make|mvn|gradlew?)\b/],
] as const

export type Job = (typeof JOBS)[number][0]

/** The kind of check that it runs, if it runs one. */
export const jobOf = (step: Step): Job | undefined => {
  if (isFilter(step) || isMove(step) || step.program === "git") return undefined
  const named = [step.program, ...step.words.slice(1, 5).filter((word) => SUBCOMMAND.test(word))].join(" ")
  return JOBS.find(([, pattern]) => pattern.test(named))?.[0]
}

/** A step's words, with a flag's value apart from it, and with a path of GitHub's API cut after its repository. */
export const argumentsOf = ({ words }: Step): ReadonlyArray<string> =>
  words.flatMap((word) =>
    word.startsWith("--") ? word.split("=", 2) : (/^\/?repos\/[\w.-]+\/[\w.-]+/.exec(word)?.[0] ?? word),
  )

/** Whether a failure could leave the exit code at 0: the command has a pipe, or goes on after a failed part. */
export const mayHideFailure = (command: string): boolean => /[|;\n]/.test(command)
