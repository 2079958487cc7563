// One program's call, as the words of it that are safe to send.
import { fileName, isWindowsPath } from "../../../events/paths.ts"
import type { ShellLanguage } from "../../../events/transcript-events.ts"
import { programName } from "../../../projections/shell/shell.ts"
import { asFile, asFilter, asHost, asName, LEFT_OUT } from "./operands.ts"
import * as Programs from "./programs.ts"

export interface Part {
  readonly words: ReadonlyArray<string>
  /** Plumbing only moves, waits or shapes another program's output. */
  readonly does: "plumbing" | "look" | "check" | "act"
}

export interface Place {
  readonly language: ShellLanguage
  readonly cwd: string
}

type Words = ReadonlyArray<string>

const MOST = { operands: 3, flags: 5, wrappers: 3 }
const PROGRAM = /^[\w.+:[-]{1,60}$/
const SUBCOMMAND = /^[a-z][a-z:_-]{0,29}$/
const SCRIPT = /^[a-z][\w:.-]{0,39}$/i
const CHECK_WORD = /(?:^|[:_-])(?:tests?|spec|build|lint|check|typecheck|vet|clippy|nextest|verify|compile)(?:$|[:_-])/
/** These only change how much is printed. */
const IDLE_FLAG = /^(?:-v+|-q|--(?:verbose|quiet|silent|oneline|no-pager|no-color|nologo))$/

const isKnown = (program: string): boolean =>
  program === "git" ||
  program === "gh" ||
  [Programs.CHECKERS, Programs.TASK_RUNNERS, Programs.TOOLCHAINS, Programs.INTERPRETERS].some((list) =>
    list.test(program),
  )

const isFileTool = (program: string): boolean =>
  [Programs.TAKES_PATHS, Programs.READS_FILES, Programs.MATCHES, Programs.LOOKS].some((list) => list.test(program))

/** Where the command starts that this one only runs, as in `uv run --with x pytest`. */
const innerStart = (program: string, args: Words): number => {
  const [first = ""] = args
  if (/^py/.test(program) && first === "-m") return 1
  const isWrapper = Programs.WRAPPERS.test(program)
  const isLauncher = Programs.TOOLCHAINS.test(program) && /^(?:exec|dlx|x)$/.test(first)
  if (isWrapper || isLauncher || (/^(?:uv|poetry|pipenv)$/.test(program) && first === "run")) {
    const isOwn = (arg: string, at: number): boolean => (at === 0 && !isWrapper) || /^[-\d{]|=/.test(arg)
    const next = args.findIndex((arg, at) => !isOwn(arg, at))
    // After a flag, an unknown word may be its value.
    if (!args[next - 1]?.startsWith("-") || /^(?:-y|--yes|--)$/.test(args[next - 1] ?? "")) return next
    return args.findIndex((arg, at) => !isOwn(arg, at) && (isKnown(arg) || isFileTool(arg)))
  }
  if (isKnown(program)) return Programs.TOOLCHAINS.test(program) && Programs.CHECKERS.test(first) ? 0 : -1
  return isKnown(first) && !isFileTool(program) && !Programs.GUARDED.test(program) ? 0 : -1
}

/** The places of the words that say what the program is to do. */
const subcommandPlaces = (program: string, args: Words): ReadonlyArray<number> => {
  const takesNone = [Programs.INTERPRETERS, Programs.TASK_RUNNERS, Programs.CHECKERS].some((list) => list.test(program))
  if (isFileTool(program) || (takesNone && args[0] !== "artisan")) return []
  let start = 0
  while (Programs.LEADING_FLAGS.test(args[start] ?? "") || args[start] === "--no-pager")
    start += args[start] === "--no-pager" ? 1 : 2
  const places: Array<number> = []
  for (const [offset, word] of args.slice(start, start + 3).entries()) {
    const before = offset === 0 ? program : (args[start + offset - 1] ?? "")
    const isFree = offset === 0 || (Programs.GROUPS.test(before) && (isKnown(program) || before === "compose"))
    const shape = Programs.TOOLCHAINS.test(program) ? SCRIPT : SUBCOMMAND
    const fits = Programs.GUARDED.test(before) ? /^(?:login|auth)$/.test(word) : isFree && shape.test(word)
    if (!fits && !Programs.VERBS.test(word)) break
    places.push(start + offset)
  }
  return places
}

/** A flag without any value that is glued to it, as in `-psecret`. */
const flagOf = (arg: string, program: string, { language }: Place): string | undefined => {
  const [name = ""] = arg.split("=", 1)
  if (/^--(?:[a-z][a-zA-Z-]{0,29})?$/.test(name)) return name
  const hasLongFlags =
    /^(?:go|find|mvnw?|gradlew?)$/.test(program) || (language === "powershell" && /^\w+-\w+$/.test(program))
  if (hasLongFlags && /^-[a-z][a-z.]{0,24}$/i.test(name)) return name
  if (isKnown(program) || isFileTool(program)) return /^-(?:[a-z]{1,4}|\d{1,3})$/i.test(name) ? name : undefined
  return /^-(?![pPaw].)[a-zA-Z]{1,3}$/.test(name) ? name : /^-[a-z]/i.exec(name)?.[0]
}

const takesNames = (program: string, subcommands: Words): boolean => {
  if (program === "git") return Programs.GIT_TAKES_NAMES.test(subcommands[0] ?? "")
  // A project's own script may take anything.
  const runsScript = /^(?:npm|pnpm|yarn|composer|mise)$/.test(program) && CHECK_WORD.test(subcommands[0] ?? "")
  if (runsScript || subcommands[0] === "run") return false
  if (Programs.TOOLCHAINS.test(program)) return subcommands.some((word) => Programs.TAKES_TARGETS.test(word))
  return [Programs.TAKES_PATHS, Programs.READS_FILES, Programs.CHECKERS].some((list) => list.test(program))
}

/** Its subcommands, flags and operands, in their order. A flag that takes text stands without it. */
const shownArguments = (
  program: string,
  args: Words,
  places: ReadonlyArray<number>,
  isCheck: boolean,
  place: Place,
): Words => {
  const subcommands = places.map((at) => args[at] ?? "")
  const isTask = Programs.TASK_RUNNERS.test(program)
  const hasNames = takesNames(program, subcommands)
  const isPlain = Programs.TAKES_PATHS.test(program) || Programs.READS_FILES.test(program)
  let isGuarded = [program, ...subcommands].some((word) => Programs.GUARDED.test(word))
  let awaitsPattern = Programs.MATCHES.test(program) || subcommands[0] === "grep"
  // A test runner hands unknown flags on to the project's own code, so what follows one may be anything.
  let followsOwnFlag = false
  const count = { operands: 0, flags: 0 }

  const operandOf = (word: string, flag: string | undefined): string | undefined => {
    if (isGuarded || (flag && Programs.GUARDED.test(flag))) return undefined
    if (flag && isCheck && isKnown(program) && Programs.FILTER_FLAGS.test(flag)) return asFilter(word)
    if (flag && Programs.NAME_FLAGS.test(flag)) return asName(word, place.cwd)
    const isNamed = Programs.NAMED_BY_SHORT_FLAG.test(`${program} ${subcommands[0]} ${flag}`)
    if (flag && !isPlain && !isNamed && Programs.TEXT_FLAGS.test(flag)) return undefined
    if (flag && !isKnown(program) && !isFileTool(program) && /^-[du]$/.test(flag)) return undefined
    if (program === "gh" && !flag && /^#?\d{1,12}$/.test(word)) return word
    if (Programs.FETCHES.test(program)) return asHost(word)
    // What follows a task may be that task's argument.
    const isTarget = isTask && SCRIPT.test(word.replace(/^:/, "")) && (count.operands === 0 || CHECK_WORD.test(word))
    const isScript = Programs.INTERPRETERS.test(program) && !flag && word === args[0]
    const isName = (hasNames || isTarget || isScript) && !followsOwnFlag
    return asHost(word) ?? (isName ? asName(word, place.cwd) : asFile(word, place.cwd))
  }

  const shown: Array<string> = []
  let isShort = false
  let lacksValue = false
  for (const [at, arg] of args.entries()) {
    const before = args[at - 1] ?? ""
    const follows = /^-[^=]+$/.test(before) && before !== "--" && !IDLE_FLAG.test(before) ? before : undefined
    if (isCheck && follows?.startsWith("--") && !Programs.isCheckersFlag(follows)) followsOwnFlag = true
    if (places.includes(at)) shown.push(arg)
    else if (follows && Programs.GUARDED.test(follows) && !arg.startsWith("--")) continue
    else if (arg.startsWith("-") && !/\s/.test(arg.split("=", 1)[0] ?? "")) {
      const flag = flagOf(arg, program, place)
      if (IDLE_FLAG.test(arg) || (flag && shown.includes(flag))) continue
      if (!flag || ++count.flags > MOST.flags) isShort = true
      else {
        const isNamed =
          arg.startsWith(`${flag}=`) && (Programs.FILTER_FLAGS.test(flag) || Programs.NAME_FLAGS.test(flag))
        const value = isNamed ? operandOf(arg.slice(flag.length + 1), flag) : undefined
        shown.push(value ? `${flag}=${value}` : flag)
        lacksValue = false
      }
    } else if (awaitsPattern) awaitsPattern = arg === "" || (/^\d+$/.test(arg) && follows !== undefined)
    else {
      // Beside a flag that is not shown, a value would read as another flag's.
      const isOrphan = follows !== undefined && count.flags > MOST.flags
      const operand = count.operands < MOST.operands && !isOrphan ? operandOf(arg, follows) : undefined
      if (operand) {
        // Or it would read as the value of the flag before it.
        shown.push(...(lacksValue ? [LEFT_OUT] : []), operand)
        lacksValue = false
        count.operands += 1
      } else if (follows && !isPlain && Programs.TEXT_FLAGS.test(follows)) lacksValue = true
      else isShort = true
      isGuarded ||= !operand && !follows && SUBCOMMAND.test(arg) && Programs.GUARDED.test(arg)
    }
  }
  return isShort ? [...shown, LEFT_OUT] : shown
}

const isLook = (program: string, args: Words, subcommand: string): boolean => {
  if (program === "git") return Programs.GIT_LOOKS.test(subcommand)
  if (program === "sed") return !args.some((arg) => /^(?:-[a-zA-Z]{0,3}i|--in-place)/.test(arg))
  if (program === "find")
    return !args.some((arg, at) => arg === "-delete" || (/^-exec/.test(arg) && !isReader(args[at + 1] ?? "")))
  return isReader(program)
}

const isReader = (program: string): boolean =>
  isFileTool(program) && !Programs.TAKES_PATHS.test(program) && program !== "sed"

/** A program that only reads is told by its name, and by the files that it shows. */
const looked = (program: string, args: Words, place: Place): Part => {
  const files = !Programs.SHOWS_FILES.test(program)
    ? []
    : shownArguments(program, args, [], false, place).filter((word) => !/^(?:[-+]|[\d.]+$|…$)/.test(word))
  const isFilter = args.every((arg) => /^[-+\d]/.test(arg)) && /^(?:head|tail|wc|nl)$/.test(program)
  return {
    words: [program, ...new Set(files.slice(0, 2).map(fileName))],
    does: isFilter ? "plumbing" : "look",
  }
}

/** On Windows programs lie in folders with spaces, and their ending is no part of their name. */
const programOf = (word: string, { language, cwd }: Place): string => {
  const isOnWindows = language === "powershell" || isWindowsPath(cwd)
  const name =
    asName(isOnWindows && /^(?:[A-Za-z]:|[\\/])/.test(word) ? fileName(word) : word, cwd) ?? (word === "[" ? word : "")
  return isOnWindows ? programName(language, name) : fileName(name)
}

export const outlinePart = ([name = "", ...args]: Words, place: Place, depth = 0): Part => {
  const program = programOf(name, place)
  // PowerShell's expressions and strings come out of its parser as commands.
  if (!PROGRAM.test(program)) return { words: ["(program)"], does: place.language === "bash" ? "act" : "plumbing" }
  if (Programs.PLUMBING.test(program)) return { words: [program], does: "plumbing" }
  const start = depth < MOST.wrappers ? innerStart(program, args) : -1
  if (start >= 0 && start < args.length) {
    const inner = outlinePart(args.slice(start), place, depth + 1)
    const own = args.slice(0, Math.min(start, 1)).filter((arg) => arg === "-m" || Programs.GROUPS.test(arg))
    return { ...inner, words: [program, ...own, ...inner.words] }
  }
  const places = subcommandPlaces(program, args)
  const subcommands = places.map((at) => args[at] ?? "")
  const onlyLooks = isLook(program, args, subcommands[0] ?? "")
  if (onlyLooks && program !== "git") return looked(program, args, place)
  const tasks = Programs.TASK_RUNNERS.test(program) ? args.slice(0, 4) : program === "git" ? [] : subcommands
  const isCheck =
    Programs.CHECKERS.test(program) ||
    tasks.some((word) => CHECK_WORD.test(word)) ||
    (program === "gh" && tasks[1] === "checks")
  return {
    words: [program, ...shownArguments(program, args, places, isCheck, place)],
    does: onlyLooks ? "look" : isCheck ? "check" : "act",
  }
}
