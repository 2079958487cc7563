// What one call amounts to for a backtest or a Stop hook.

import { fileName } from "../../events/paths.ts"
import { isEditTool, isShellTool, type ShellTool } from "../../events/tools.ts"
import type { EntryOf } from "../../events/transcript-events.ts"
import { isFlag, setsFlag } from "../shell/flags.ts"
import { canonicalName, powerShellCommands } from "../shell/powershell.ts"
import { type SimpleCommand, simpleCommands } from "../shell/shell.ts"
import { isPlainWord } from "./remedy.ts"

const KEPT = 120
const POSIX_SHELLS = /^(?:ba|z|da)?sh$|^eval$/
const WINDOWS_SHELLS = /^(?:pwsh|powershell|cmd|invoke-expression)$/
const PRINTS_OR_SEARCHES =
  /^(?:echo|printf|grep|rg|man|which|type|cat|write-\w+|select-string|get-(?:content|command|help))$/
const WRITES_ITS_ARGUMENTS =
  /^(?:rm|mv|cp|tee|touch|chmod|ln|truncate|(?:remove|move|copy|new|rename)-item|(?:set|add|clear)-content|out-file|tee-object)$|^(?:sed|perl) -\w*i/

const PARSERS = { Bash: simpleCommands, PowerShell: powerShellCommands }

let lastParsed:
  | { readonly tool: ShellTool; readonly source: string; readonly parts: ReadonlyArray<SimpleCommand> }
  | undefined

/** Each probe in turn asks about the same call. */
const partsOf = (tool: ShellTool, source: string): ReadonlyArray<SimpleCommand> => {
  if (lastParsed?.source !== source || lastParsed.tool !== tool)
    lastParsed = { tool, source, parts: PARSERS[tool](source) }
  return lastParsed.parts
}

/** What a tool's shell takes a word to name, were it the program. */
const programOf = (tool: ShellTool, word = ""): string =>
  tool === "Bash" ? fileName(word) : canonicalName(fileName(word))

/** The syntax of the script that a program such as `sh` or `pwsh` takes as an argument. */
const scriptSyntaxOf = (program: string): ShellTool | undefined => {
  const name = programOf("PowerShell", program)
  return POSIX_SHELLS.test(name) ? "Bash" : WINDOWS_SHELLS.test(name) ? "PowerShell" : undefined
}

export const runsItsArgument = (program: string): boolean => scriptSyntaxOf(program) !== undefined

const valuesOf = ({ words }: SimpleCommand): ReadonlyArray<string> => words.map(({ value }) => value)
const textOf = (command: SimpleCommand): string =>
  command.words
    .map(({ text, value }) => (isPlainWord(value) ? value : text.replace(/^([^\n]{48}|[^\n]*(?=\n)).+/s, "$1…")))
    .join(" ")
    .slice(0, KEPT)
    .toWellFormed()

/** Whether a command runs these words in any spelling: with options between them, or behind a wrapper. */
const runs = (tool: ShellTool, command: SimpleCommand, words: ReadonlyArray<string>): boolean => {
  const folded = (word: string): string => (tool === "Bash" ? word : word.toLowerCase())
  const [program, ...wanted] = words.map(folded)
  const given = valuesOf(command).map(folded)
  let at = given.findIndex((word) => programOf(tool, word) === programOf(tool, program))
  if (at > 0 && PRINTS_OR_SEARCHES.test(programOf(tool, given[0]))) return false
  if (!wanted.filter(isFlag).every((flag) => setsFlag(given.slice(at + 1), flag))) return false
  for (const word of wanted) at = at < 0 || isFlag(word) ? at : given.indexOf(word, at + 1)
  return at >= 0
}

/** A command's text if it runs these words. Of a script in `sh -c`, the part that runs them is kept. */
const textRunning = (
  tool: ShellTool,
  command: SimpleCommand,
  words: ReadonlyArray<string>,
  depth = 0,
): ReadonlyArray<string> => {
  if (runs(tool, command, words)) return [textOf(command)]
  const [program = "", ...args] = valuesOf(command)
  const syntax = depth < 2 ? scriptSyntaxOf(program) : undefined
  if (syntax === undefined) return []
  const [inner] = args.flatMap(PARSERS[syntax]).flatMap((each) => textRunning(syntax, each, words, depth + 1))
  if (inner === undefined) return []
  const text = textOf(command)
  return [text.includes("…") && !text.includes(inner) ? `${text} ${inner}` : text]
}

/** The parts of a shell call that run a command. */
export const partsRunning = ({ tool, command }: EntryOf<"ToolCalled">, words: ReadonlyArray<string>): Array<string> => {
  if (!isShellTool(tool) || !command) return []
  // This spares most calls a parse. In PowerShell an alias may stand for the word.
  if (tool === "Bash" && !words.every((word) => isFlag(word) || command.includes(fileName(word)))) return []
  return partsOf(tool, command).flatMap((part) => textRunning(tool, part, words))
}

/** Where a run of names ends in a path, if it is there. The first place counts, below `folder` if the path is in it. */
export const endOfNames = (path: string, names: string, folder = ""): number | undefined => {
  const full = `/${path.replaceAll("\\", "/")}/`
  const below = full.indexOf(`/${names}/`, path.startsWith(folder) ? folder.length : 0)
  const at = below < 0 ? full.indexOf(`/${names}/`) : below
  return at < 0 ? undefined : at + names.length
}

/** The file that an edit touched under these names, or the parts of a shell call that wrote there. */
export const partsTouching = ({ tool, target, command }: EntryOf<"ToolCalled">, names: string): Array<string> => {
  const isThere = (path: string): boolean => endOfNames(path, names) !== undefined
  if (isEditTool(tool)) return target !== undefined && isThere(target) ? [target] : []
  if (!isShellTool(tool) || !command?.replaceAll("\\", "/").includes(names)) return []
  return partsOf(tool, command).flatMap((part) => {
    const into = part.writes.find(isThere)
    if (into !== undefined) return `${part.words[0].value} … > ${into}`.slice(0, KEPT)
    const [program, option] = [programOf(tool, part.words[0].value), part.words[1]?.value]
    const isWriter = WRITES_ITS_ARGUMENTS.test(program) || WRITES_ITS_ARGUMENTS.test(`${program} ${option}`)
    return isWriter && valuesOf(part).some(isThere) ? textOf(part) : []
  })
}

const TASK = "(?:test|tests|check|checks|ci|verify|validate|quality|typecheck|lint|build)(?::(?:ci|unit|all|run))?"
/** Whole-project checks only, each a fixed shape of plain words: one of them will stand in a hook. */
const CHECK = new RegExp(
  `^(?:(?:npm|pnpm|yarn|bun|mise)(?: run)? ${TASK}|(?:make|just|task|rake|mix|dotnet|swift|deno|mvn|gradle|\\./gradlew|\\./mvnw) ${TASK}` +
    String.raw`|cargo (?:test|check|clippy|build)|go (?:test|vet|build) \./\.\.\.|(?:(?:uv|poetry) run |python3? -m )?(?:pytest|tox)` +
    "|(?:npx |bunx |pnpm exec )?(?:vitest run|jest|tsc --noEmit)|(?:bundle exec )?rspec|bin/rails test)$",
)
const MAY_CHECK = /test|check|\bci\b|verify|validate|quality|lint|build|clippy|vet|tox|tsc|rspec/

/** A PowerShell command as the hook's shell would take it: `npm.cmd test`, `.\gradlew.bat test`, `Set-Location web`. */
const inPosixWords = (words: ReadonlyArray<string>): ReadonlyArray<string> => {
  const [program = "", ...args] = words.map((word) => word.replaceAll("\\", "/"))
  const name = canonicalName(program)
  return /^(?:set|push)-location$/.test(name) ? ["cd", ...args.filter((arg) => !isFlag(arg))] : [name, ...args]
}

/** The checks that a shell call ran, as `cd web && npm test` where it changed folder first. */
export const checksRun = ({ tool, command }: EntryOf<"ToolCalled">): Array<string> => {
  if (!isShellTool(tool) || !command || !MAY_CHECK.test(command)) return []
  let folder = ""
  return partsOf(tool, command).flatMap((part) => {
    const words = tool === "Bash" ? valuesOf(part) : inPosixWords(valuesOf(part))
    if (words[0] === "cd") folder = `cd ${words[1] ?? "~"} && `
    const check = words.filter((word) => !/^(?:-[qv]+|--silent|--quiet|--verbose)$/.test(word)).join(" ")
    return CHECK.test(check) ? folder + check : []
  })
}
