// A command line as the programs that it starts, whatever the check.
import type { ShellLanguage } from "../../events/transcript-events.ts"
import { provenCommands } from "../shell/exit-status.ts"
import { isFlag } from "../shell/flags.ts"
import { parseCommand, programName, scriptLanguageOf } from "../shell/shell.ts"
import { type SimpleCommand, valuesOf } from "../shell/words.ts"

/** One simple command. It is plain JSON, so that it can be saved. */
export interface Run {
  readonly language: ShellLanguage
  /** From the program on, past any wrapper such as `env` or `timeout`. A message or other text is `TEXT`. */
  readonly words: ReadonlyArray<string>
  /** The variables that are set for it, as `NAME=value`. */
  readonly assignments: ReadonlyArray<string>
  /** Where the line has moved to by then: "" for nowhere, a path, or `UNKNOWN`. */
  readonly folder: string
}

export const TEXT = "…"
/** A folder in a variable, in a container or on another machine, or a part of a line that may be only text. */
export const UNKNOWN = "?"

/** What the log puts in place of the middle of a long command. */
const CUT = " […] "
const MAX_DEPTH = 3
const MAX_WORDS = 60

const WRAPPERS =
  /^(?:env|time|timeout|gtimeout|sudo|doas|nohup|nice|stdbuf|caffeinate|xargs|command|builtin|exec|cross-env)$/
const WRAPPERS_OWN_WORD = /^-|^\d+(?:\.\d+)?[smhd]?$|^\{\}$/
const TAKES_A_VALUE = /^-(?:u|s|k|I|g|-signal|-user|-unset)$/
export const ASSIGNMENT = /^[A-Za-z_]\w*=/
/** These take a whole command line as one argument. */
const TAKES_LINES = /^(?:concurrently|nix-shell|ssh|hyperfine|parallel)$/
const MOVES = /^(?:cd|pushd|set-location|push-location)$/
const GIT_TAKES_A_VALUE = /^(?:-C|-c|--git-dir|--work-tree|--namespace)$/
const MESSAGE_FLAG = /^(?:-[a-z]{0,3}m|--message|--title|--body|--grep)$/
const SCRIPT_FLAG = /^(?:-[a-z]{0,3}c|-command|\/c)$/i

export const isAbsolute = (path: string): boolean => /^(?:[/~]|[A-Za-z]:)/.test(path)

const movedTo = (folder: string, target = "~"): string => {
  if (/^\$\(git rev-parse --show-toplevel\)$|^\$\{?CLAUDE_PROJECT_DIR\}?$/.test(target)) return ""
  if (/[$`*]|^-$/.test(target)) return UNKNOWN
  const path = target.replaceAll("\\", "/")
  if (isAbsolute(path) || folder === "") return path
  return folder === UNKNOWN ? UNKNOWN : `${folder}/${path}`
}

/** Where the program that the wrappers start is. */
const startOf = (language: ShellLanguage, words: ReadonlyArray<string>): number => {
  let at = 0
  while (WRAPPERS.test(programName(language, words[at])) && !/^-[vV]$/.test(words[at + 1] ?? "")) {
    at += 1
    while (WRAPPERS_OWN_WORD.test(words[at] ?? "") || ASSIGNMENT.test(words[at] ?? ""))
      at += TAKES_A_VALUE.test(words[at] ?? "") ? 2 : 1
  }
  return at < words.length ? at : 0
}

/** Takes out git's own options, so that its subcommand comes next, and follows those that name another folder. */
const withPlainGit = (run: Run): Run => {
  const git = run.words.slice(0, 2).findIndex((word) => programName(run.language, word) === "git")
  if (git < 0) return run
  let { folder, assignments } = run
  let at = git + 1
  for (; isFlag(run.words[at] ?? "") && at < run.words.length - 1; at += 1) {
    const option = run.words[at] ?? ""
    if (option === "-C") folder = movedTo(folder, run.words[at + 1])
    if (option === "-c") assignments = [...assignments, run.words[at + 1] ?? ""]
    if (/^--(?:git-dir|work-tree)/.test(option)) folder = UNKNOWN
    if (GIT_TAKES_A_VALUE.test(option)) at += 1
  }
  return { ...run, words: [...run.words.slice(0, git + 1), ...run.words.slice(at)], assignments, folder }
}

const withoutText = (words: ReadonlyArray<string>): ReadonlyArray<string> =>
  words.slice(0, MAX_WORDS).map((word, at) => {
    const isMessage =
      MESSAGE_FLAG.test(words[at - 1] ?? "") && words.slice(0, 2).some((each) => /^(?:git|gh)(?:\.exe)?$/.test(each))
    return at > 0 && (isMessage || /\s/.test(word)) ? TEXT : word
  })

/** The script that a shell among these words is given, and where that shell is. */
const scriptIn = (words: ReadonlyArray<string>) => {
  if (/^(?:eval|iex|invoke-expression)$/i.test(words[0] ?? "")) return { at: 0, source: words.slice(1).join(" ") }
  const flag = words.findIndex((word) => SCRIPT_FLAG.test(word))
  const at = words.slice(0, Math.max(0, flag)).findIndex((word) => scriptLanguageOf(word) !== undefined)
  if (at < 0 || /^(?:echo|printf)$/.test(words[0] ?? "")) return undefined
  const rest = words.slice(flag + 1)
  return { at, source: scriptLanguageOf(words[at] ?? "") === "bash" ? (rest[0] ?? "") : rest.join(" ") }
}

type Parse = (language: ShellLanguage, source: string) => ReadonlyArray<SimpleCommand>

const runsBy = (parse: Parse, language: ShellLanguage, source: string, from: string, depth: number): Array<Run> => {
  let folder = from
  return parse(language, source).flatMap((command): ReadonlyArray<Run> => {
    const values = valuesOf(command)
    const start = startOf(language, values)
    const words = values.slice(start)
    const program = programName(language, words[0])
    if (MOVES.test(program)) {
      // The folder comes after cmd's own switch, as in `cd /d C:\shop`.
      folder = movedTo(
        folder,
        words
          .slice(/^\/d$/i.test(words[1] ?? "") && words.length > 2 ? 2 : 1)
          .find((word) => word === "-" || !isFlag(word)),
      )
      return []
    }
    const script = depth < MAX_DEPTH ? scriptIn(words) : undefined
    const inner = script && scriptLanguageOf(words[script.at] ?? "")
    if (script && inner) return runsBy(parse, inner, script.source, script.at === 0 ? folder : UNKNOWN, depth + 1)
    const assignments = [...command.assignments, ...values.slice(0, start).filter((word) => ASSIGNMENT.test(word))]
    const run = withPlainGit({ language, words, assignments, folder })
    // What follows is done in a repository that was made for it.
    if (program === "git" && run.words[1] === "init") folder = UNKNOWN
    const takesLines =
      depth < MAX_DEPTH && TAKES_LINES.test(/^(?:npx|bunx)$/.test(program) ? (words[1] ?? "") : program)
    const lines = takesLines ? words.slice(1, MAX_WORDS).filter((word) => /\s/.test(word)) : []
    return [
      { ...run, words: withoutText(run.words) },
      ...lines.flatMap((line) => runsBy(parse, "bash", line, UNKNOWN, depth + 1)),
    ]
  })
}

/** In the order written. Past a cut, the start of a heredoc or a quote may be lost, so nothing there is sure. */
export const runsOf = (language: ShellLanguage, source: string): ReadonlyArray<Run> => {
  const runs = runsBy(parseCommand, language, source, "", 0)
  if (!source.includes(CUT)) return runs
  const sure = runsBy(parseCommand, language, source.slice(0, source.indexOf(CUT)), "", 0).length
  return runs.map((run, at) => (at < sure ? run : { ...run, folder: UNKNOWN }))
}

const NEVER_FAILS =
  /^(?:echo|printf|export|set|true|source|\.|sleep|tail|head|cat|git (?:status|log|diff|show|add))(?: |$)/

/** If the line failed, one of these did. There are none where a pipe or an `||` leaves that open. */
export const suspectsOf = (language: ShellLanguage, source: string): ReadonlyArray<Run> =>
  runsBy(provenCommands, language, source, "", 0).filter(({ words }) => !NEVER_FAILS.test(words.join(" ")))

export const textOf = ({ words }: Run): string => words.join(" ").slice(0, 120).toWellFormed()
