// A tool that rejects a word of the command says that word, in whatever language or wording. This finds it.
import { fileName } from "../../events/paths.ts"
import type { FailureSort } from "../../events/transcript-events.ts"
import { argumentsOf, headOf, isFilter, isMove, type Step } from "../../projections/shell/steps.ts"
import type { Line } from "./lines.ts"

export interface Blame {
  readonly sort: FailureSort
  readonly step: Step
  readonly shape: ReadonlyArray<string>
  readonly blamed?: string | undefined
}

const QUOTE = /['"`‘’“”„«»「」]/
const MAX_WORDS = 40

/** The text on either side of each place where `word` stands whole. */
const mentionsOf = (message: string, word: string): ReadonlyArray<readonly [before: string, after: string]> => {
  const pieces = word === "" ? [] : message.split(word)
  return pieces
    .slice(1)
    .map((_, index) => [pieces.slice(0, index + 1).join(word), pieces.slice(index + 1).join(word)] as const)
    .filter(([before, after]) => !/(?:[\w./-]|\w\\)$/.test(before) && !/^(?:[\w/-]|[.:]\w)/.test(after))
}

export const mentions = (message: string, word: string): boolean => mentionsOf(message, word).length > 0

const quotes = (message: string, word: string): boolean =>
  mentionsOf(message, word).some(
    ([before, after]) => QUOTE.test(before.trimEnd().slice(-1)) && QUOTE.test(after.trimStart().slice(0, 1)),
  )

/** It stands apart from the sentence: in quotes, before a colon, or last after one. */
export const setsOff = (message: string, word: string): boolean =>
  quotes(message, word) ||
  mentionsOf(message, word).some(
    ([before, after]) => /^ ?:/.test(after) || (/(?::|--) $/.test(before) && /^\.?$/.test(after)),
  )

/** The flag that a message blames, out of a word such as `--color=auto` or `-oP`. */
const flagBlamed = (message: string, word: string): string | undefined => {
  const [flag = ""] = word.split("=", 1)
  const name = flag.replace(/^--?/, "")
  if (name === flag || name === "") return undefined
  if (mentions(message, flag) || quotes(message, name) || quotes(message, word.slice(2))) return flag
  const letters = /^-[A-Za-z]{1,5}$/.test(flag) ? [...name] : []
  const letter = letters.find(
    (each) => /(?: --|:) (\w)$/.exec(message)?.[1] === each || quotes(message, each) || mentions(message, `-${each}`),
  )
  return letter && `-${letter}`
}

/** BSD's `sed -i` takes the script for a suffix, and then complains of the file's name as if it were the script. */
const isBsdInPlace = (message: string, { program, words }: Step): boolean =>
  program === "sed" && words.includes("-i") && !words.includes("") && /^\d+: "|^-I or -i/.test(message)

const blameFlag = (message: string, step: Step): Blame | undefined => {
  const flags = isBsdInPlace(message, step)
    ? ["-i"]
    : step.words.slice(1, MAX_WORDS).flatMap((word) => flagBlamed(message, word) ?? [])
  const [blamed] = flags
  // A line that names several is about how they go together, or only repeats the command.
  if (blamed === undefined || new Set(flags).size > 1 || headOf(step).includes(blamed)) return undefined
  return { sort: "flag", step, shape: [...headOf(step), blamed], blamed }
}

const NO_SUCH_COMMAND =
  /(?:unknown|unrecogni[sz]ed|invalid|missing|no(?: such)?) (?:(?:sub)?command|script|task|module)/i

const blameSubcommand = (line: Line, step: Step): Blame | undefined => {
  const head = headOf(step)
  // Before a colon, a subcommand is only giving its own name.
  const isNamed = (word: string): boolean =>
    quotes(line.message, word) ||
    line.message.endsWith(`: ${word}`) ||
    (NO_SUCH_COMMAND.test(line.text) && mentions(line.text, word))
  const index = head.findLastIndex((word, at) => at > 0 && isNamed(word))
  return index < 0 ? undefined : { sort: "subcommand", step, shape: head.slice(0, index + 1), blamed: head[index] }
}

const blameArgument = (message: string, step: Step): Blame | undefined => {
  const head = headOf(step)
  const words = argumentsOf(step).slice(0, MAX_WORDS)
  for (const [index, word] of words.entries()) {
    if (index < head.length || word.startsWith("-") || /\s/.test(word)) continue
    const isNamed = (piece: string): boolean =>
      piece.length > 1 && (setsOff(message, piece) || (/[./]|\w\\\w/.test(piece) && message.includes(piece)))
    const flag = words.slice(index - 1, index).filter((before) => before.startsWith("-"))
    const isUnknownRepository = word.includes("repos/")
      ? message.includes("HTTP 404")
      : flag.some((name) => name === "--repo" || name === "-R") && /\b404\b/.test(message)
    const blamed = isUnknownRepository ? word : [word, ...word.split(",")].find(isNamed)
    if (blamed) return { sort: "argument", step, shape: [...head, ...flag, blamed], blamed }
  }
  return undefined
}

/** The word of a step that a program's message blames. A filter that names a file has only found nothing. */
export const blameIn = (line: Line, step: Step): Blame | undefined => {
  const { message } = line
  if (isMove(step)) {
    const blamed = step.words.at(-1) ?? ""
    return { sort: "folder", step, shape: ["cd", blamed], blamed }
  }
  if (isFilter(step)) return blameFlag(message, step)
  return blameFlag(message, step) ?? blameSubcommand(line, step) ?? blameArgument(message, step)
}

/** The same where the line opens with a program that the step only starts, as `xargs cat -A` does. */
export const blameInInner = (line: Line, step: Step): Blame | undefined => {
  const start = step.words.findIndex((word) => fileName(word) === line.speaker)
  const inner = { ...step, program: line.speaker ?? "", words: step.words.slice(start) }
  if (start <= 0 || !isFilter(inner)) return blameIn(line, step)
  const blame = blameIn(line, inner)
  return blame && { ...blame, step }
}
