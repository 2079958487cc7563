// A remedy is a model's text. Nothing is built from a field that does not pass here.
import type { Remedy } from "../../events/finding-events.ts"
import { withForwardSlashes } from "../../events/paths.ts"
import { parseCommand } from "../shell/shell.ts"
import { isPlainWord } from "../shell/words.ts"
import { asRuleLine } from "./rule-line.ts"

const MAX_COMMAND_WORDS = 6
const MAX_RULE = 320

/** The words of a forbidden command, if it is one simple command and nothing else. */
export const commandWords = (remedy: Remedy | undefined): ReadonlyArray<string> | undefined => {
  const typed = withForwardSlashes((remedy?.forbiddenCommand ?? "").trim().replace(/^`(.*)`$/, "$1"))
  const words = typed.split(/[ \t]+/)
  if (words.length > MAX_COMMAND_WORDS || !words.every(isPlainWord) || typed.startsWith("-")) return undefined
  // Plain words can still be an assignment or a keyword.
  return parseCommand("bash", typed)[0]?.words.map(({ value }) => value)
}

/** A forbidden path as the run of names to look for in a call's target. */
export const pathNames = (remedy: Remedy | undefined): string | undefined => {
  const names = (remedy?.forbiddenPath ?? "")
    .trim()
    .replaceAll("\\", "/")
    .replace(/\/\*{1,2}$/, "")
    .replace(/^~(?=\/|$)/, "")
    .split("/")
    .filter((name) => name !== "" && name !== ".")
  return names.length === 0 || names.includes("..") || /\p{Cc}/u.test(names.join("")) ? undefined : names.join("/")
}

/** A rule with a hole in it is no rule. */
const HOLE = /\[(?:redacted|email|…)\]/

/** A rule as one line that reads in its file just as it was shown. */
export const ruleLine = (remedy: Remedy | undefined): string | undefined => {
  const line = asRuleLine(remedy?.rule ?? "") ?? ""
  return line.length <= MAX_RULE && /(?:\p{L}\P{L}*){4}/u.test(line) && !HOLE.test(line) ? line : undefined
}

const isScope = (glob: string): boolean =>
  /^[\p{L}\p{N}_@+$.*/{},()[\]-]+(?: [\p{L}\p{N}_.*/()[\]-]+)*$/u.test(glob) &&
  !/^\/|(?:^|\/)\.\.(?:\/|$)|\$[({]/.test(glob)

/** `[id]`, `[[...slug]]` and `[id].tsx` are names of routes. `*.[ch]` and `v[0-9]` are meant as patterns. */
const withLiteralBrackets = (name: string): string =>
  /\*.*\[|\[\w-\w\]|\[(?:\w-\w)+\]|^\[(\p{L})\1\]./iu.test(name) ? name : name.replace(/[[\]]/g, "\\$&")

/** Claude Code splits a glob at commas and expands its braces, escaped or not. In a name, any character stands in. */
const withLiteralPunctuation = (glob: string): string =>
  glob.replace(/\{+[^{}]*\}+|,/g, (found) => (/^\{.*,/.test(found) ? found : found.replace(/[{},]/g, "?")))

/** The globs that scope a rule, relative to the project. None, if one of them takes in every file. */
export const ruleGlobs = (remedy: Remedy | undefined): ReadonlyArray<string> => {
  const globs = (remedy?.rulePaths ?? [])
    .map((glob) => withForwardSlashes(glob.trim()).replace(/^\.\//, ""))
    .map((glob) => glob.replace(/\\(?=[[\]()])/g, ""))
    .filter(isScope)
    .map((glob) => withLiteralPunctuation(glob.split("/").map(withLiteralBrackets).join("/")))
    .map((glob) => (glob.endsWith("/") ? `${glob}**` : /^\*\.[^/]+$/.test(glob) ? `**/${glob}` : glob))
  return globs.some((glob) => /^[*/.]+$/.test(glob)) ? [] : [...new Set(globs)].sort()
}
