// Matches permission entries as Claude Code does. test/e2e/matcher.spec.ts holds it against the real client.
import * as Glob from "effect/Glob"
import { pathWithin } from "../paths.ts"
import { memo } from "./memo.ts"

/** Programs that Claude Code looks through, with the arguments of their own that come first. */
const WRAPPER = new RegExp(
  String.raw`^(?:(?:timeout|flock)(?: -[ksw] \w\S*| -\S+)* [^-\s]\S*|(?:sudo|doas)(?: -[ug] \w\S*| -\S+)*|env(?: -u \w+| -\S*| \w+=\S*)*` +
    String.raw`|(?:nice|xargs)(?: -[nIP] [^-\s]\S*| -\S+)*|(?:time|nohup|stdbuf|setsid)(?: -\S+)*|command|builtin|exec|noglob) (?=[^-])`,
)
const PROGRAM_FOLDER = /^\S*\/(?=\S)/

export const bashEntry = (words: ReadonlyArray<string>): string => `Bash(${words.join(" ")} *)`

const matchesWildcards = (pattern: string, text: string): boolean => {
  const [first = "", ...rest] = pattern.split("*")
  const last = rest.pop()
  if (last === undefined) return text === first
  let at = text.startsWith(first) ? first.length : -1
  for (const piece of rest) {
    const found = at < 0 ? -1 : text.indexOf(piece, at)
    at = found < 0 ? -1 : found + piece.length
  }
  return at >= 0 && text.length - last.length >= at && text.endsWith(last)
}

/** Whether an entry stops one simple command, given as its words joined by spaces. */
export const stopsCommand = (entry: string, command: string): boolean => {
  if (entry === "Bash") return true
  const pattern = /^Bash\((.*)\)$/s.exec(entry)?.[1]?.replace(/:\*$/, " *")
  if (pattern === undefined) return false
  // A lone wildcard at the end also stands for no arguments at all.
  const bare = pattern.indexOf("*") === pattern.length - 1 ? pattern.replace(/ \*$/, "") : undefined
  if (command === bare || matchesWildcards(pattern, command)) return true
  const inner = command.replace(PROGRAM_FOLDER.test(command) ? PROGRAM_FOLDER : WRAPPER, "")
  return inner !== command && stopsCommand(entry, inner)
}

/** `C:\code` is `/c/code` in an entry. */
export const entryPath = (path: string): string =>
  /^[A-Za-z]:[\\/]/.test(path) ? `/${path[0]?.toLowerCase()}${path.slice(2).replaceAll("\\", "/")}` : path

/** `undefined` for a path that an entry cannot name and nothing more: even escaped, a last `*` is a wildcard. */
export const editEntry = (path: string, isFolder: boolean): string | undefined => {
  const absolute = entryPath(path)
  if (!absolute.startsWith("/") || /[\p{C}\\*?]|\s$|\/\.\.?(?:\/|$)|\[(?:redacted|email|…)\]/u.test(absolute))
    return undefined
  return `Edit(/${absolute.replace(/[[\]()]/g, "\\$&")}${isFolder ? "/**" : ""})`
}

const globOf = memo((pattern: string) => Glob.make(pattern, { dot: true }))

/** Whether an entry stops an edit of this file, in a session started at the top of the project. Case never counts. */
export const stopsEdit = (entry: string, path: string, project: string): boolean => {
  if (entry === "Edit") return true
  const pattern = /^Edit\((.*)\)$/s.exec(entry)?.[1]?.toLowerCase().replace(/[{}]/g, "\\$&")
  if (pattern === undefined) return false
  const isAbsolute = pattern.startsWith("//")
  const target = isAbsolute ? entryPath(path).slice(1) : pathWithin(project, path)
  const bare = pattern.replace(/^(?:\.?\/)+|\/$/g, "")
  const glob = pattern.replace(/\/$/, "").includes("/") ? bare : `**/${bare}`
  return target !== undefined && [glob, `${glob}/**`].some((each) => Glob.match(globOf(each), target.toLowerCase()))
}
