// The two searches that a backtest makes: for calls that run a command, and for calls that write to a path.
import { fileName, pathWithin } from "../../events/paths.ts"
import type { ShellLanguage } from "../../events/transcript-events.ts"
import { isFlag, setsFlag } from "../shell/flags.ts"
import { parseCommand, programName, scriptLanguageOf } from "../shell/shell.ts"
import { isPlainWord, type SimpleCommand, valuesOf } from "../shell/words.ts"
import type { PartsOf } from "./calls.ts"

const MAX_PART_LENGTH = 120
const MAX_SCRIPT_DEPTH = 2
const PRINTS_OR_SEARCHES =
  /^(?:echo|printf|grep|rg|man|which|type|cat|write-\w+|select-string|get-(?:content|command|help))$/
const WRITES_ITS_ARGUMENTS =
  /^(?:rm|mv|cp|tee|touch|chmod|ln|truncate|(?:remove|move|copy|new|rename)-item|(?:set|add|clear)-content|out-file|tee-object)$|^(?:sed|perl) -\w*i/

/** A simple command on one short line. A long or many-lined argument ends in "…". */
const textOf = (command: SimpleCommand): string =>
  command.words
    .map(({ text, value }) => (isPlainWord(value) ? value : text.replace(/^([^\n]{48}|[^\n]*(?=\n)).+/s, "$1…")))
    .join(" ")
    .slice(0, MAX_PART_LENGTH)
    .toWellFormed()

/** Whether a command runs these words in any spelling: with options between them, or behind a wrapper. */
const runs = (language: ShellLanguage, command: SimpleCommand, words: ReadonlyArray<string>): boolean => {
  const folded = (word: string): string => (language === "bash" ? word : word.toLowerCase())
  const [program, ...wanted] = words.map(folded)
  const given = valuesOf(command).map(folded)
  const name = programName(language, program)
  let at = given.findIndex((word) => programName(language, word) === name)
  if (at < 0 || (at > 0 && PRINTS_OR_SEARCHES.test(programName(language, given[0])))) return false
  if (!wanted.filter(isFlag).every((flag) => setsFlag(given.slice(at + 1), flag))) return false
  for (const word of wanted) at = at < 0 || isFlag(word) ? at : given.indexOf(word, at + 1)
  return at >= 0
}

/** A command's text if it runs these words. Of a script in `sh -c`, the part that runs them is kept. */
const textRunning = (
  language: ShellLanguage,
  command: SimpleCommand,
  words: ReadonlyArray<string>,
  depth = 0,
): ReadonlyArray<string> => {
  if (runs(language, command, words)) return [textOf(command)]
  const inside = depth < MAX_SCRIPT_DEPTH ? scriptLanguageOf(command.words[0].value) : undefined
  if (inside === undefined) return []
  const [inner] = valuesOf(command)
    .slice(1)
    .flatMap((script) => parseCommand(inside, script))
    .flatMap((each) => textRunning(inside, each, words, depth + 1))
  if (inner === undefined) return []
  const text = textOf(command)
  return [text.includes("…") && !text.includes(inner) ? `${text} ${inner}` : text]
}

/** The simple commands of a shell call that run these words. */
export const partsRunning = (words: ReadonlyArray<string>): PartsOf => {
  const spelledOut = words.filter((word) => !isFlag(word)).map(fileName)
  return (action) => {
    if (action.role !== "shell") return []
    // This spares most commands a parse. In PowerShell an alias may stand for the word.
    if (action.language === "bash" && !spelledOut.every((word) => action.command.includes(word))) return []
    return action.parsed().flatMap((command) => textRunning(action.language, command, words))
  }
}

/** Where a run of names ends in a path, if it is there. The first place counts, below `folder` if the path is in it. */
export const endOfNames = (path: string, names: string, folder = ""): number | undefined => {
  const full = `/${path.replaceAll("\\", "/")}/`
  const below = full.indexOf(`/${names}/`, pathWithin(folder, path) === undefined ? 0 : folder.length)
  const at = below < 0 ? full.indexOf(`/${names}/`) : below
  return at < 0 ? undefined : at + names.length
}

/** The file that an edit touched under these names, or the simple commands of a shell call that wrote there. */
export const partsTouching =
  (names: string): PartsOf =>
  (action) => {
    const isThere = (path: string): boolean => endOfNames(path, names) !== undefined
    if (action.role === "edit") return isThere(action.path) ? [action.path] : []
    if (!action.command.replaceAll("\\", "/").includes(names)) return []
    return action.parsed().flatMap((command) => {
      const [first, option] = valuesOf(command)
      const into = command.writes.find(isThere)
      if (into !== undefined) return `${first} … > ${into}`.slice(0, MAX_PART_LENGTH)
      const program = programName(action.language, first)
      const isWriter = WRITES_ITS_ARGUMENTS.test(program) || WRITES_ITS_ARGUMENTS.test(`${program} ${option}`)
      return isWriter && valuesOf(command).some(isThere) ? textOf(command) : []
    })
  }
