import type { ShellLanguage } from "../../../events/transcript-events.ts"
import { provenCommands } from "../../../projections/shell/exit-status.ts"
import { parseCommand } from "../../../projections/shell/shell.ts"
import { type SimpleCommand, valuesOf } from "../../../projections/shell/words.ts"
import { commandNames } from "./command-names.ts"
import { asName, LEFT_OUT } from "./operands.ts"
import { outlinePart, type Part, type Place } from "./outline-part.ts"

import { GIT_LOOKS, SHOWS_FILES } from "./programs.ts"

/** The outline of a command that only moves, waits or prints. */
export const NO_PROGRAM = "shell"

const MOST = { parts: 10, words: 200, variables: 2 }

const partOf = (command: SimpleCommand, place: Place): Part => {
  const { words, does } = outlinePart(valuesOf(command).slice(0, MOST.words), place)
  const files = command.writes
    .filter((path) => !/^(?:\/dev\/|\$null$|nul$)/i.test(path))
    .map((path) => `> ${asName(path, place.cwd) ?? LEFT_OUT}`)
  // A name such as HUSKY or SKIP tells that a hook was turned off.
  const variables = command.variables.slice(0, MOST.variables).map((name) => `${name}=${LEFT_OUT}`)
  return { words: [...variables, ...words, ...files], does: files.length > 0 && does !== "check" ? "act" : does }
}

const acts = ({ does }: Part): boolean => does === "act" || does === "check"

/** A look's program, and its subcommand or first file. */
const headOf = ({ words: [program = "", ...rest] }: Part): ReadonlyArray<string> => [
  program,
  ...rest.filter((word) => (program === "git" ? GIT_LOOKS.test(word) : true)).slice(0, 1),
]

export interface CommandOutline {
  /** Each part's program, subcommands, flags and what it acted on, such as `git push --force origin main`. */
  readonly text: string
  readonly isReadOnly: boolean
  /** It runs tests, a build or a linter, so how its output ends matters even when it exits 0. */
  readonly isCheck: boolean
}

/** `command` must be redacted. Paths inside `cwd` are given from there. */
export const outlineCommand = (command: string, language: ShellLanguage = "bash", cwd = ""): CommandOutline => {
  const parts = parseCommand(language, command)
    .map((each) => partOf(each, { language, cwd }))
    .filter(({ does }) => does !== "plumbing")
  const isReadOnly = !parts.some(acts)
  // Beside other work, a look stays only where it names its subject. The rest filter that work's output.
  const shown = parts.filter((part) => isReadOnly || acts(part) || part.words.length > 1)
  const texts = [...new Set(shown.map((part) => (isReadOnly || acts(part) ? part.words : headOf(part)).join(" ")))]
  // A chain often ends in what matters most, such as a push.
  const kept = texts.length > MOST.parts ? [...texts.slice(0, MOST.parts - 3), LEFT_OUT, ...texts.slice(-3)] : texts
  return {
    text: kept.join("; ") || NO_PROGRAM,
    isReadOnly,
    isCheck: !isReadOnly && (parts.some(({ does }) => does === "check") || commandNames(command, language).namesCheck),
  }
}

/** Whether a part of the command prints a file, so that any line of its output may be source. */
export const showsFiles = (command: string, language: ShellLanguage = "bash"): boolean =>
  parseCommand(language, command)
    .map((each) => partOf(each, { language, cwd: "" }))
    .some(({ does, words: [program = "", file] }) => does === "look" && file !== undefined && SHOWS_FILES.test(program))

/** Whether the command could exit 0 though a part that does its work has failed. */
export const hidesStatus = (command: string, language: ShellLanguage = "bash"): boolean => {
  const working = (commands: ReadonlyArray<SimpleCommand>): number =>
    commands.filter((each) => acts(partOf(each, { language, cwd: "" }))).length
  return working(provenCommands(language, command)) < working(parseCommand(language, command))
}
