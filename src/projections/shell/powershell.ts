// Enough of PowerShell's syntax to list the commands in a script. Expressions and keywords come out as commands too.
import type { ShellWord, SimpleCommand } from "./words.ts"

const ALIASES = new Map(
  Object.entries({
    "remove-item": "rm ri del erase rd rmdir",
    "copy-item": "cp cpi copy",
    "move-item": "mv mi move",
    "rename-item": "ren rni",
    "new-item": "ni",
    "get-childitem": "ls dir gci",
    "get-content": "cat gc type",
    "add-content": "ac",
    "clear-content": "clc",
    "tee-object": "tee",
    "select-string": "sls",
    "write-output": "echo write",
    "set-location": "cd sl chdir",
    "push-location": "pushd",
    "get-process": "ps gps",
    "stop-process": "kill spps",
    "start-process": "start saps",
    "invoke-expression": "iex",
    "invoke-command": "icm",
    "invoke-webrequest": "iwr",
    "invoke-restmethod": "irm",
  }).flatMap(([cmdlet, aliases]) => aliases.split(" ").map((alias) => [alias, cmdlet] as const)),
)

export const withoutProgramEnding = (program: string): string => program.replace(/(?<=.)\.(?:exe|cmd|bat|com)$/i, "")

/** One name for every way to write a program or cmdlet: `del`, `RM` and `Remove-Item`, or `git.exe` and `git`. */
export const canonicalName = (program: string): string => {
  const name = withoutProgramEnding(program.toLowerCase())
  return ALIASES.get(name) ?? name
}

const TOKEN = new RegExp(
  [
    String.raw`(?<blank>[^\S\n]+|\x60\r?\n|<#.*?(?:#>|$)|#[^\n]*|[\d*]>&\d)`,
    String.raw`(?<redirect>[\d*]?>>?)`,
    "(?<opens>[$@]?[({])",
    "(?<closes>[)}])",
    String.raw`(?<ends>[\n;|&]|(?:\[[\w.]+\])?\$[\w:.]+ *[-+]?=)`,
    String.raw`@(?<quote>['"])\r?\n.*?(?:\n\k<quote>@|$)`,
    String.raw`(?:'[^']*'?|"(?:\x60.|[^"\x60])*"?|\x60[^\r\n]|[^\s;|&(){}>'"\x60])+`,
  ].join("|"),
  "gs",
)
const QUOTED = /'((?:[^']|'')*)'|"((?:`.|[^"`])*)"|`(.)/gs
const SUBEXPRESSION = /(?<!`)\$\(([^()]*)\)/g

const wordOf = (text: string): ShellWord => ({
  text,
  value: text.replace(
    QUOTED,
    (_, single?: string, double?: string, escaped?: string) =>
      single?.replaceAll("''", "'") ?? double?.replace(/`(.)/gs, "$1") ?? escaped ?? "",
  ),
})

interface Unfinished {
  readonly words: Array<ShellWord>
  readonly writes: Array<string>
  /** The environment variable that its result is given to. */
  variable?: string | undefined
}

const MAX_VARIABLES = 20
const SETS_VARIABLE = /^\$env:(\w+) *=$/i

/** `$env:CI = 1; npm test` is how PowerShell writes `CI=1 npm test`. */
const finished = (commands: ReadonlyArray<Unfinished>): ReadonlyArray<SimpleCommand> => {
  const set = new Map<string, string>()
  return commands.flatMap(({ words: [program, ...args], writes, variable }): ReadonlyArray<SimpleCommand> => {
    if (!program) return []
    if (variable !== undefined && args.length === 0 && /^["'\d$]/.test(program.text)) {
      if (program.value === "" || program.text === "$null") set.delete(variable)
      else if (set.size < MAX_VARIABLES) set.set(variable, `${variable}=${program.value}`)
      return []
    }
    return [{ words: [program, ...args], variables: [...set.keys()], assignments: [...set.values()], writes }]
  })
}

/** Every command in a script: each statement and part of a pipeline, and those in blocks and subexpressions. */
export const powerShellCommands = (source: string): ReadonlyArray<SimpleCommand> => {
  const commands: Array<Unfinished> = []
  const interpolated: Array<SimpleCommand> = []
  const begin = (): Unfinished => {
    const command = { words: [], writes: [] }
    commands.push(command)
    return command
  }
  const enclosing: Array<Unfinished> = []
  let current = begin()
  let isRedirected = false
  for (const { 0: text, groups = {} } of source.matchAll(TOKEN)) {
    if (groups.blank) continue
    if (groups.opens) enclosing.push(current)
    if (groups.opens || groups.ends) current = begin()
    else if (groups.closes) current = enclosing.pop() ?? begin()
    else if (isRedirected) current.writes.push(wordOf(text).value)
    else if (!groups.redirect) current.words.push(wordOf(text))
    if (groups.ends) current.variable = SETS_VARIABLE.exec(text)?.[1]
    isRedirected = groups.redirect !== undefined
    for (const [, inner = ""] of /^@?"/.test(text) ? text.matchAll(SUBEXPRESSION) : [])
      interpolated.push(...powerShellCommands(inner))
  }
  return [...finished(commands), ...interpolated]
}
