// Whether a run is the command that a check names. Doubt favours the agent: what is required is matched loosely, and
// what is banned strictly.
import { memo, weakMemo } from "../memo.ts"
import { isFlag, setsFlag } from "../shell/flags.ts"
import { withoutProgramEnding } from "../shell/powershell.ts"
import { programName } from "../shell/shell.ts"
import { ASSIGNMENT, type Run } from "./runs.ts"

type Words = ReadonlyArray<string>

export interface Matcher {
  /** A Bash line that lacks this text does not run the command, and need not be parsed. */
  readonly needle: string
  /** Nor does one in which no word begins with one of these names. */
  readonly programs?: ReadonlyArray<string>
  readonly matches: (run: Run) => boolean
}

const names = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/))

/** Their arguments are text, files or names, and never a command. */
const STARTS_NOTHING = names(
  `echo printf grep egrep fgrep rg ag man info tldr help which where whereis type command hash alias cat head tail less ls
   wc sed awk jq git gh test [ pgrep pkill killall ps rm cp mv mkdir touch chmod stat file diff tee curl brew apt apt-get
   write-output write-host select-string get-content get-command get-help get-childitem`,
)
/** Their second word is a subcommand or a script of their own, even where it is also a program's name. */
const HAS_SUBCOMMANDS = names(
  "uv npm pnpm yarn bun deno pip pip3 poetry conda cargo go make just task mise docker podman kubectl aws gcloud az ssh",
)
const PACKAGE_MANAGERS = names("npm pnpm yarn bun")
/** `run` may be left out before a script's name. Not so with Bun, whose own `test` and `build` come first. */
const RUN_IS_OPTIONAL = names("npm pnpm yarn mise")
const NPM_ALIASES = new Map(Object.entries({ i: "install", t: "test", "run-script": "run" }))
const LAUNCHER = /^(?:npx|bunx|pnpx|uvx|(?:npm|pnpm|yarn) (?:exec|dlx)|bun x|(?:python[\d.]*|py) -m) (?:-\S+ )*/
/** These give a program the project's own environment, which is often just what a rule asks for. */
const ENVIRONMENT = /^(?:(?:uv|poetry|pipenv|pdm|hatch) run|bundle exec) (?:-\S+ )*/
const SYSTEM_FOLDER = /^(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/s?bin\/[^/]+$|node_modules\/\.bin\/[^/]+$/
const ONLY_TELLS = /^--(?:help|version|dry-run)$/
/** To other programs, `-v` and `-h` mean other things. */
const ASKS_IN_SHORT =
  /^(?:(?:npm|pnpm|yarn|bun|node) -v|(?:python|pip)[\d.]* -V|(?:npm|pnpm|yarn|bun|git|gh)(?: \w+)* -h)$/

// A replay asks about the same few words millions of times.
const NAMES = {
  bash: memo((word: string) => programName("bash", word)),
  powershell: memo((word: string) => programName("powershell", word)),
}
const nameOf = ({ language }: Run, word = ""): string => NAMES[language](word)

export const startsNothing = (run: Run): boolean => STARTS_NOTHING.has(nameOf(run, run.words[0]))

const past = (prefix: RegExp, words: Words): Words => {
  const found = prefix.exec(words.join(" "))?.[0]
  return found ? words.slice(found.split(" ").length - 1) : words
}

/** The arguments in one spelling: a flag apart from its value, and a package manager's subcommand in full. */
const argumentsOf = (program: string, args: Words): Words => {
  const spelled: Array<string> = []
  args.forEach((word, at) => {
    if (isFlag(word)) spelled.push(...word.split("=", 2))
    else if (at === 0 && PACKAGE_MANAGERS.has(program)) spelled.push(NPM_ALIASES.get(word) ?? word)
    else spelled.push(word.replaceAll("\\", "/").replace(/^\.\/(?=.)/, ""))
  })
  return spelled
}

/** `--force-with-lease` is no `--force`, and `-n` is `--no-verify` only to a commit. */
export const hasFlag = (args: Words, flag: string): boolean =>
  setsFlag(
    args.filter(
      (word) => !word.startsWith(`${flag}-`) && (flag !== "--no-verify" || args[0] === "commit" || word === flag),
    ),
    flag,
  )

interface Wanted {
  readonly assignments: Words
  readonly program: string
  /** The words between the program and its first flag. */
  readonly subcommands: Words
  readonly rest: Words
}

const wantedOf = (words: Words, isRunOptional: (program: string) => boolean): Wanted => {
  const start = Math.max(
    0,
    words.findIndex((word) => !ASSIGNMENT.test(word)),
  )
  const program = words[start] ?? ""
  const all = argumentsOf(program, words.slice(start + 1))
  const args = all[0] === "run" && all.length > 1 && isRunOptional(program) ? all.slice(1) : all
  const flag = args.findIndex(isFlag)
  const end = flag < 0 ? args.length : flag
  return { assignments: words.slice(0, start), program, subcommands: args.slice(0, end), rest: args.slice(end) }
}

export const wordsOf = (command: string): Words => command.trim().split(/\s+/)

const hasRest = ({ rest }: Wanted, args: Words): boolean =>
  rest.every((word) => (isFlag(word) ? hasFlag(args, word) : args.includes(word))) &&
  !args.some((word) => ONLY_TELLS.test(word) && !rest.includes(word))

/** `python3` and `py` are `python`, and `gradlew.bat` is `gradlew`. */
const familyOf = memo((name: string): string => {
  if (PACKAGE_MANAGERS.has(name)) return "npm"
  return name === "py" ? "python" : name.replace(/^(python|pip)[\d.]+$|^(gradle|mvn)w$/, "$1$2")
})

const needleOf = ({ program, subcommands }: Wanted): string => {
  const name = programName("bash", program)
  const hasAlias = (word: string): boolean => PACKAGE_MANAGERS.has(name) && [...NPM_ALIASES.values()].includes(word)
  const subcommand = subcommands.find((word) => !hasAlias(word))
  // `npm`, `pnpm`, `yarn` and `bun` have only this in common.
  return subcommand ?? (PACKAGE_MANAGERS.has(name) ? "n" : familyOf(name))
}

/** Every name that `familyOf` takes for the same program, or how that name begins. */
const namesLike = (program: string): Words => {
  const family = familyOf(programName("bash", program))
  return family === "npm" ? [...PACKAGE_MANAGERS] : [family === "python" ? "py" : family]
}

/** For a required command: behind any prefix, by any launcher or package manager, and among other targets. */
export const loosely = (command: string): Matcher => {
  const words = past(LAUNCHER, past(ENVIRONMENT, wordsOf(command))).filter((word) => word !== "--")
  const script = /^(?:ba|z)?sh$/.test(words[0] ?? "") && words.length > 1 ? words.slice(1) : words
  const wanted = wantedOf(script, (program) => RUN_IS_OPTIONAL.has(program) || program === "bun")
  const isProgram = (run: Run, word?: string): boolean =>
    familyOf(nameOf(run, word)) === familyOf(nameOf(run, wanted.program))
  const matchesFrom = (run: Run, start: number): boolean => {
    if (!isProgram(run, run.words[start])) return false
    const args = argumentsOf(nameOf(run, run.words[start]), run.words.slice(start + 1))
    // Gradle puts a module before its task, and a loop may give the name in a variable.
    const isGiven = (word: string): boolean =>
      args.some((arg) => arg === word || (arg.startsWith(":") && arg.endsWith(`:${word}`))) ||
      /^\$\{?\w+\}?$/.test(args.at(-1) ?? "")
    return wanted.subcommands.every(isGiven) && hasRest(wanted, args)
  }
  return {
    needle: needleOf(wanted),
    programs: namesLike(wanted.program),
    matches: weakMemo((run: Run) => {
      if (!run.words.some((word) => isProgram(run, word))) return false
      if (startsNothing(run)) return matchesFrom(run, 0)
      const installs = run.words.findIndex((word) => /^(?:install|add|remove|uninstall)$/.test(word))
      return run.words.some((_, at) => (installs < 0 || at < installs) && matchesFrom(run, at))
    }),
  }
}

const leadsWith = (program: string, subcommands: Words, args: Words): boolean => {
  let found = 0
  for (const [at, word] of args.entries()) {
    if (found === subcommands.length) break
    const mayBeSkipped = isFlag(word) || isFlag(args[at - 1] ?? "") || (word === "run" && RUN_IS_OPTIONAL.has(program))
    if (word === subcommands[found]) found += 1
    else if (!mayBeSkipped) return false
  }
  return found === subcommands.length
}

export interface Strictness {
  /** Match `git commit` where the check names `git commit --no-verify`. */
  readonly withAnyFlags?: boolean
  /** How the program is started is the point, so `uv run python` and `.venv/bin/python` are not `python`. */
  readonly asStarted?: boolean
}

/** For a banned command, a commit or a script's name: the program itself, with these subcommands first. */
export const strictly = (command: string, { withAnyFlags, asStarted }: Strictness = {}): Matcher => {
  const named = wantedOf(wordsOf(command), (program) => RUN_IS_OPTIONAL.has(program))
  const wanted = withAnyFlags ? { ...named, assignments: [], rest: [] } : named
  const path = withoutProgramEnding(wanted.program).replace(/^\.\//, "")
  const name = programName("bash", wanted.program)
  const isProgram = (run: Run, word: string): boolean => {
    if (nameOf(run, word) !== nameOf(run, wanted.program)) return false
    const given = withoutProgramEnding(word.replaceAll("\\", "/"))
    if (wanted.program.includes("/")) return given.includes("/") && `/${given}`.endsWith(`/${path}`.replace("//", "/"))
    return !asStarted || !given.includes("/") || SYSTEM_FOLDER.test(given)
  }
  const isIn = (run: Run, [first = "", ...given]: Words): boolean => {
    if (!isProgram(run, first)) return false
    const program = nameOf(run, first)
    const args = argumentsOf(program, given)
    if (ASKS_IN_SHORT.test([program, ...given].join(" "))) return false
    const isSet = wanted.assignments.every((assignment) => run.assignments.includes(assignment))
    return isSet && leadsWith(program, wanted.subcommands, args) && hasRest(wanted, args)
  }
  // One word after an unknown program may be anything, but a program with its subcommand is a command.
  const mayFollowPrefix = named.subcommands.length + named.rest.length > 0
  return {
    needle: wanted.subcommands.length > 0 && needleOf(wanted) !== "n" ? needleOf(wanted) : name,
    programs: [name],
    matches: weakMemo((run: Run) => {
      const { words } = run
      if (isIn(run, words)) return true
      if (startsNothing(run) || !words.some((word) => isProgram(run, word))) return false
      const launched = past(LAUNCHER, asStarted ? words : past(ENVIRONMENT, words))
      if (launched !== words) return isIn(run, launched)
      return mayFollowPrefix && !HAS_SUBCOMMANDS.has(nameOf(run, words[0])) && isIn(run, words.slice(1))
    }),
  }
}
