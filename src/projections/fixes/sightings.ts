// What one call amounts to for a backtest or a Stop hook.
import { isEditTool } from "../../events/tools.ts"
import type { EntryOf } from "../../events/transcript-events.ts"
import { fileName } from "../paths.ts"
import { type SimpleCommand, simpleCommands } from "../shell.ts"
import { isFlag, setsFlag } from "./flags.ts"
import { isPlainWord } from "./remedy.ts"

const KEPT = 120
const SHELLS = /^(?:ba|z|da)?sh$|^eval$/
const PRINTS_OR_SEARCHES = /^(?:echo|printf|grep|rg|man|which|type|cat)$/
const WRITES_ITS_ARGUMENTS = /^(?:rm|mv|cp|tee|touch|chmod|ln|truncate)$|^(?:sed|perl) -\w*i/

let lastParsed: { readonly source: string; readonly parts: ReadonlyArray<SimpleCommand> } | undefined

/** Each probe in turn asks about the same call. */
const partsOf = (source: string): ReadonlyArray<SimpleCommand> => {
  if (lastParsed?.source !== source) lastParsed = { source, parts: simpleCommands(source) }
  return lastParsed.parts
}

const valuesOf = ({ words }: SimpleCommand): ReadonlyArray<string> => words.map(({ value }) => value)
const textOf = (command: SimpleCommand): string =>
  command.words
    .map(({ text, value }) => (isPlainWord(value) ? value : text.replace(/^([^\n]{48}|[^\n]*(?=\n)).+/s, "$1…")))
    .join(" ")
    .slice(0, KEPT)
    .toWellFormed()

/** Whether a command runs these words in any spelling: with options between them, behind a wrapper, or in `sh -c`. */
const runs = (command: SimpleCommand, [program = "", ...wanted]: ReadonlyArray<string>, depth = 0): boolean => {
  const given = valuesOf(command)
  if (depth < 2 && SHELLS.test(fileName(given[0] ?? ""))) {
    const inner = given.slice(1).flatMap(simpleCommands)
    if (inner.some((each) => runs(each, [program, ...wanted], depth + 1))) return true
  }
  let at = given.findIndex((word) => fileName(word) === fileName(program))
  if (at > 0 && PRINTS_OR_SEARCHES.test(given[0] ?? "")) return false
  if (!wanted.filter(isFlag).every((flag) => setsFlag(given.slice(at + 1), flag))) return false
  for (const word of wanted) at = at < 0 || isFlag(word) ? at : given.indexOf(word, at + 1)
  return at >= 0
}

/** The parts of a shell call that run a command. */
export const partsRunning = ({ tool, command }: EntryOf<"ToolCalled">, words: ReadonlyArray<string>): Array<string> =>
  tool === "Bash" && command && words.every((word) => isFlag(word) || command.includes(fileName(word)))
    ? partsOf(command)
        .filter((part) => runs(part, words))
        .map(textOf)
    : []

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
  if (tool !== "Bash" || !command?.includes(names)) return []
  return partsOf(command).flatMap((part) => {
    const into = part.writes.find(isThere)
    if (into !== undefined) return `${part.words[0].value} … > ${into}`.slice(0, KEPT)
    const [program = "", option] = valuesOf(part)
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

/** The checks that a shell call ran, as `cd web && npm test` where it changed folder first. */
export const checksRun = ({ tool, command }: EntryOf<"ToolCalled">): Array<string> => {
  if (tool !== "Bash" || !command || !MAY_CHECK.test(command)) return []
  let folder = ""
  return partsOf(command).flatMap((part) => {
    const words = valuesOf(part)
    if (words[0] === "cd") folder = `cd ${words[1] ?? "~"} && `
    const check = words.filter((word) => !/^(?:-[qv]+|--silent|--quiet|--verbose)$/.test(word)).join(" ")
    return CHECK.test(check) ? folder + check : []
  })
}
