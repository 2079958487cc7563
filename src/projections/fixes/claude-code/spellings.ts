// Entries for the way that a cited call wrote a forbidden command, where the plain entry lets it through.

import { fileName } from "../../../events/paths.ts"
import type { ShellLanguage } from "../../../events/transcript-events.ts"
import { isFlag, setsFlag, spellsOut } from "../../shell/flags.ts"
import { programName, scriptLanguageOf } from "../../shell/shell.ts"
import { isPlainWord } from "../../shell/words.ts"
import { commandEntry, shellEntry, stopsCommand } from "./permissions.ts"

/** The call's words up to the last banned one. */
const citedWords = (language: ShellLanguage, words: ReadonlyArray<string>, part: string): ReadonlyArray<string> => {
  const isSameProgram = (a: string, b: string): boolean => programName(language, a) === programName(language, b)
  const last = words.at(-1) ?? ""
  const given = part.split(" ")
  const end = given.findIndex((word, at) =>
    isFlag(last) ? setsFlag(given.slice(0, at + 1), last) : at >= words.length - 1 && isSameProgram(word, last),
  )
  return given.slice(0, end + 1)
}

/** `git commit * --no-verify*`, for a banned flag that came after other arguments. */
const withFlagLater = (language: ShellLanguage, words: ReadonlyArray<string>, cited: string): ReadonlyArray<string> => {
  const last = words.at(-1) ?? ""
  const flag = spellsOut(cited, last) ? last : cited
  return isFlag(last) && isPlainWord(flag) && setsFlag([flag], last)
    ? [shellEntry(language, `${words.slice(0, -1).join(" ")} * ${flag}*`)]
    : []
}

/** `git -C * push`, with a wildcard for what differs from call to call or cannot stand in an entry. */
const withWildcards = (language: ShellLanguage, cited: ReadonlyArray<string>): ReadonlyArray<string> => {
  const isKept = (word: string, at: number): boolean =>
    isPlainWord(word) && (word === "." || at === cited.length - 1 || cited[at - 1] !== "-C")
  const pattern = cited
    .map((word, at) => (isKept(word, at) ? word : isPlainWord(fileName(word)) && at === 0 ? `*${fileName(word)}` : "*"))
    .join(" ")
    .replace(/\*(?: \*)+/g, "*")
  if (!pattern.includes("*")) return [commandEntry(language, cited)]
  // After another wildcard, a last one no longer stands for no arguments at all.
  return /^\* |\*$/.test(pattern) ? [] : [shellEntry(language, pattern), shellEntry(language, `${pattern} *`)]
}

/** `sh -c *git push*` */
const insideAScript = (language: ShellLanguage, words: ReadonlyArray<string>, part: string): ReadonlyArray<string> => {
  const [program = "", ...rest] = part.split(" ")
  const scriptAt = rest.findIndex((word) => !isFlag(word))
  const runner = [program, ...rest.slice(0, Math.max(0, scriptAt))]
  return scriptLanguageOf(program) !== undefined && runner.every(isPlainWord)
    ? [shellEntry(language, `${runner.join(" ")} *${words.join(" ")}*`)]
    : []
}

/** The narrowest entries that stop this part of a call, or none where no entry can. */
export const spellingsOf = (
  language: ShellLanguage,
  words: ReadonlyArray<string>,
  part: string,
): ReadonlyArray<string> => {
  const cited = citedWords(language, words, part)
  const asCited = cited.length > 0 ? withWildcards(language, cited) : []
  const candidates = [
    withFlagLater(language, words, cited.at(-1) ?? ""),
    cited.every(isPlainWord) ? asCited : [],
    insideAScript(language, words, part),
    asCited,
  ]
  return candidates.find((entries) => entries.some((entry) => stopsCommand(entry, part, language))) ?? []
}
