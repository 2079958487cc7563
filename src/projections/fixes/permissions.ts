// Matches permission entries as Claude Code does. test/e2e/matcher.spec.ts holds it against the real client.
import * as Glob from "effect/Glob"
import { pathWithin } from "../../events/paths.ts"
import type { ShellTool } from "../../events/tools.ts"
import { memo } from "../memo.ts"
import { canonicalName } from "../shell/powershell.ts"

/** Programs that Claude Code looks through, with the arguments of their own that come first. */
const WRAPPER = new RegExp(
  String.raw`^(?:(?:timeout|flock)(?: -[ksw] \w\S*| -\S+)* [^-\s]\S*|(?:sudo|doas)(?: -[ug] \w\S*| -\S+)*|env(?: -u \w+| -\S*| \w+=\S*)*` +
    String.raw`|(?:nice|xargs)(?: -[nIP] [^-\s]\S*| -\S+)*|(?:time|nohup|stdbuf|setsid)(?: -\S+)*|command|builtin|exec|noglob) (?=[^-])`,
)
const PROGRAM_FOLDER = /^\S*\/(?=\S)/

export const commandEntry = (tool: ShellTool, words: ReadonlyArray<string>): string => `${tool}(${words.join(" ")} *)`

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

const matchesCommand = (pattern: string, command: string): boolean =>
  // A lone wildcard at the end also stands for no arguments at all.
  (pattern.indexOf("*") === pattern.length - 1 && command === pattern.replace(/ \*$/, "")) ||
  matchesWildcards(pattern, command)

const matchesInBash = (pattern: string, command: string): boolean => {
  if (matchesCommand(pattern, command)) return true
  const inner = command.replace(PROGRAM_FOLDER.test(command) ? PROGRAM_FOLDER : WRAPPER, "")
  return inner !== command && matchesInBash(pattern, inner)
}

/** Case and aliases do not count in PowerShell, and Claude Code looks through no wrapper or folder there. */
const matchesInPowerShell = (pattern: string, command: string): boolean => {
  const canonical = (text: string): string => text.toLowerCase().replace(/^\S+/, canonicalName)
  return [command.toLowerCase(), canonical(command)].some(
    (each) => matchesCommand(pattern.toLowerCase(), each) || matchesCommand(canonical(pattern), each),
  )
}

/** Whether an entry stops one simple command of a tool's, given as its words joined by spaces. */
export const stopsCommand = (entry: string, command: string, tool: ShellTool): boolean => {
  if (entry === tool) return true
  if (!entry.startsWith(`${tool}(`) || !entry.endsWith(")")) return false
  const pattern = entry.slice(tool.length + 1, -1).replace(/:\*$/, " *")
  return tool === "Bash" ? matchesInBash(pattern, command) : matchesInPowerShell(pattern, command)
}

/** `C:\code` is `/c/code` in an entry. */
export const entryPath = (path: string): string =>
  /^[A-Za-z]:[\\/]/.test(path) ? `/${path[0]?.toLowerCase()}${path.slice(2).replaceAll("\\", "/")}` : path

/** Even escaped, a last `*` is a wildcard. */
const isNameable = (absolute: string): boolean =>
  absolute.startsWith("/") && !/[\p{C}\\*?]|\s$|\/\.\.?(?:\/|$)|\[(?:redacted|email|…)\]/u.test(absolute)

const patternOf = (path: string, isFolder = false): string => path.replace(/[[\]()]/g, "\\$&") + (isFolder ? "/**" : "")

/** `undefined` for a path that an entry cannot name and nothing more. */
export const editEntry = (path: string, isFolder: boolean): string | undefined =>
  isNameable(entryPath(path)) ? `Edit(/${patternOf(entryPath(path), isFolder)})` : undefined

/** For a path below the folder that the session started in, or the worktree that it entered. */
export const startAnchoredEntry = (relative: string, isFolder: boolean): string =>
  `Edit(/${patternOf(relative, isFolder)})`

/** For a path in each worktree that a folder holds, now or later. */
export const worktreesEntry = (folder: string, relative: string, isFolder: boolean): string | undefined =>
  isNameable(`${entryPath(folder)}/${relative}`)
    ? `Edit(/${patternOf(entryPath(folder))}/*/${patternOf(relative, isFolder)})`
    : undefined

/** The folders that the patterns of one settings file start from. */
export interface Anchors {
  /** For `./path` and a bare one: where the session started. */
  readonly cwd: string
  /** For `/path`: the folder of the user's own settings file. In a project's, it is `cwd`. */
  readonly source?: string | undefined
  /** For `~/path`. */
  readonly home?: string | undefined
}

const globOf = memo((pattern: string) => Glob.make(pattern, { dot: true }))

/** Whether an entry stops an edit of this file. Case never counts. */
export const stopsEdit = (entry: string, path: string, { cwd, source = cwd, home = "" }: Anchors): boolean => {
  if (entry === "Edit") return true
  const pattern = /^Edit\((.*)\)$/s.exec(entry)?.[1]?.toLowerCase().replace(/[{}]/g, "\\$&")
  if (pattern === undefined) return false
  const [, anchor = "", rest = ""] = /^(\/\/|\/|~\/|\.\/)?(.*?)\/?$/s.exec(pattern) ?? []
  const folder = anchor === "/" ? source : anchor === "~/" ? home : cwd
  const target = anchor === "//" ? entryPath(path).slice(1) : pathWithin(entryPath(folder), entryPath(path))
  // One name, as in `vendor` or `./vendor/**`, is found at any depth.
  const isFloating = (anchor === "" || anchor === "./") && !rest.replace(/\/\*\*$/, "").includes("/")
  const glob = isFloating ? `**/${rest}` : rest
  return target !== undefined && [glob, `${glob}/**`].some((each) => Glob.match(globOf(each), target.toLowerCase()))
}
