// Entries for the way that a cited call wrote a forbidden command, where the plain entry lets it through.

import { fileName } from "../../events/paths.ts"
import type { ShellTool } from "../../events/tools.ts"
import { isFlag, setsFlag, spellsOut } from "../shell/flags.ts"
import { canonicalName } from "../shell/powershell.ts"
import { commandEntry, stopsCommand } from "./permissions.ts"
import { isPlainWord } from "./remedy.ts"
import { runsItsArgument } from "./sightings.ts"

/** The call's words up to the last banned one. */
const citedWords = (tool: ShellTool, words: ReadonlyArray<string>, part: string): ReadonlyArray<string> => {
  const nameOf = (word: string): string => (tool === "Bash" ? fileName(word) : canonicalName(fileName(word)))
  const last = words.at(-1) ?? ""
  const given = part.split(" ")
  const end = given.findIndex((word, at) =>
    isFlag(last) ? setsFlag(given.slice(0, at + 1), last) : at >= words.length - 1 && nameOf(word) === nameOf(last),
  )
  return given.slice(0, end + 1)
}

/** `git commit * --no-verify*`, for a banned flag that came after other arguments. */
const withFlagLater = (tool: ShellTool, words: ReadonlyArray<string>, cited: string): ReadonlyArray<string> => {
  const last = words.at(-1) ?? ""
  const flag = spellsOut(cited, last) ? last : cited
  return isFlag(last) && isPlainWord(flag) && setsFlag([flag], last)
    ? [`${tool}(${words.slice(0, -1).join(" ")} * ${flag}*)`]
    : []
}

/** `git -C * push`, with a wildcard for what differs from call to call or cannot stand in an entry. */
const withWildcards = (tool: ShellTool, cited: ReadonlyArray<string>): ReadonlyArray<string> => {
  const isKept = (word: string, at: number): boolean =>
    isPlainWord(word) && (word === "." || at === cited.length - 1 || cited[at - 1] !== "-C")
  const pattern = cited
    .map((word, at) => (isKept(word, at) ? word : isPlainWord(fileName(word)) && at === 0 ? `*${fileName(word)}` : "*"))
    .join(" ")
    .replace(/\*(?: \*)+/g, "*")
  if (!pattern.includes("*")) return [commandEntry(tool, cited)]
  // After another wildcard, a last one no longer stands for no arguments at all.
  return /^\* |\*$/.test(pattern) ? [] : [`${tool}(${pattern})`, `${tool}(${pattern} *)`]
}

/** `sh -c *git push*` */
const insideAScript = (tool: ShellTool, words: ReadonlyArray<string>, part: string): ReadonlyArray<string> => {
  const [program = "", ...rest] = part.split(" ")
  const options = rest.slice(
    0,
    Math.max(
      0,
      rest.findIndex((word) => !isFlag(word)),
    ),
  )
  const runner = [program, ...options]
  return runsItsArgument(program) && runner.every(isPlainWord)
    ? [`${tool}(${runner.join(" ")} *${words.join(" ")}*)`]
    : []
}

/** The narrowest entries that stop this part of a call, or none where no entry can. */
export const spellingsOf = (tool: ShellTool, words: ReadonlyArray<string>, part: string): ReadonlyArray<string> => {
  const cited = citedWords(tool, words, part)
  const asCited = cited.length > 0 ? withWildcards(tool, cited) : []
  const candidates = [
    withFlagLater(tool, words, cited.at(-1) ?? ""),
    cited.every(isPlainWord) ? asCited : [],
    insideAScript(tool, words, part),
    asCited,
  ]
  return candidates.find((entries) => entries.some((entry) => stopsCommand(entry, part, tool))) ?? []
}
