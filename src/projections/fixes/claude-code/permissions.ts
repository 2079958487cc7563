// Matches permission entries as Claude Code does. test/e2e/matcher.spec.ts holds it against the real client.
import * as Glob from "effect/Glob"
import { fileName, pathWithin } from "../../../events/paths.ts"
import { ShellLanguage } from "../../../events/transcript-events.ts"
import type { Action, Match, ShellAction } from "../../calls/calls.ts"
import { memo } from "../../memo.ts"
import { type Located, parentOf } from "../../sessions/checkouts.ts"
import { canonicalName } from "../../shell/powershell.ts"

/** Programs that Claude Code looks through, with the arguments of their own that come first. */
const WRAPPER = new RegExp(
  String.raw`^(?:(?:timeout|flock)(?: -[ksw] \w\S*| -\S+)* [^-\s]\S*|(?:sudo|doas)(?: -[ug] \w\S*| -\S+)*|env(?: -u \w+| -\S*| \w+=\S*)*` +
    String.raw`|(?:nice|xargs)(?: -[nIP] [^-\s]\S*| -\S+)*|(?:time|nohup|stdbuf|setsid)(?: -\S+)*|command|builtin|exec|noglob) (?=[^-])`,
)
const PROGRAM_FOLDER = /^\S*\/(?=\S)/

const SHELL_TOOLS = { bash: "Bash", powershell: "PowerShell" }

/** The entry for the commands that match a pattern, in which `*` stands for any text. */
export const shellEntry = (language: ShellLanguage, pattern: string): string => `${SHELL_TOOLS[language]}(${pattern})`

export const commandEntry = (language: ShellLanguage, words: ReadonlyArray<string>): string =>
  shellEntry(language, `${words.join(" ")} *`)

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

/** Whether an entry stops one simple command, given as its words joined by spaces. */
export const stopsCommand = (entry: string, command: string, language: ShellLanguage): boolean => {
  const tool = SHELL_TOOLS[language]
  if (entry === tool) return true
  if (!entry.startsWith(`${tool}(`) || !entry.endsWith(")")) return false
  const pattern = entry.slice(tool.length + 1, -1).replace(/:\*$/, " *")
  return language === "bash" ? matchesInBash(pattern, command) : matchesInPowerShell(pattern, command)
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

/** How Claude Code matches a network share's own path is not known, so only an entry from the session's start is used there. */
export const isOnShare = (path: string): boolean => path.startsWith("\\\\")

export const isNameableBelow = (relative: string): boolean => isNameable(`/${relative}`)

/** For a path below the folder that the session started in, or the worktree that it entered. */
export const startAnchoredEntry = (relative: string, isFolder: boolean): string =>
  `Edit(/${patternOf(relative, isFolder)})`

/** For a path in each worktree that a folder holds, now or later. */
export const worktreesEntry = (folder: string, relative: string, isFolder: boolean): string | undefined =>
  isNameable(`${entryPath(folder)}/${relative}`)
    ? `Edit(/${patternOf(entryPath(folder))}/*/${patternOf(relative, isFolder)})`
    : undefined

/** The folders that the patterns of one settings file start from. */
interface Anchors {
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
  const target = anchor === "//" ? entryPath(path).slice(1) : pathWithin(folder, path)
  // One name, as in `vendor` or `./vendor/**`, is found at any depth.
  const isFloating = (anchor === "" || anchor === "./") && !rest.replace(/\/\*\*$/, "").includes("/")
  const glob = isFloating ? `**/${rest}` : rest
  return target !== undefined && [glob, `${glob}/**`].some((each) => Glob.match(globOf(each), target.toLowerCase()))
}

/** A call, with the folder that its session started in. */
export interface PlacedCall extends Pick<Match, "key" | "turn" | "at" | "parts"> {
  readonly action: Pick<ShellAction, "role" | "language"> | Exclude<Action, ShellAction>
  readonly cwd: string
}

/** A call as a read model saves it. Entries are matched against its parts, and a whole command may be long. */
export const withoutCommand = <Call extends PlacedCall>(call: Call): Call =>
  call.action.role === "shell" ? { ...call, action: { role: "shell", language: call.action.language } } : call

/** Gives the part of a call that these entries stop, if any. Most commands and files come up many times. */
export const stopperOf = (entries: ReadonlyArray<string>): ((call: PlacedCall) => string | undefined) => {
  const isGuarded = memo((cwd: string) =>
    memo((path: string) => entries.some((entry) => stopsEdit(entry, path, { cwd }))),
  )
  const isPrompted = memo((language: ShellLanguage) =>
    memo((command: string) => entries.some((entry) => stopsCommand(entry, command, language))),
  )
  return ({ action, parts, cwd }) => parts.find(action.role === "shell" ? isPrompted(action.language) : isGuarded(cwd))
}

/** Stands for any name or argument. */
const ANY = "\0"

/** An entry that one of the user's settings files holds. */
interface HeldEntry {
  readonly text: string
  /** `project` is empty for the file that holds in all projects. */
  readonly file: { readonly path: string; readonly project: string; readonly home?: string | undefined }
}

/** Whether an entry in place stops everything that one of ours is there for, in a session that starts here. */
export const subsumes = ({ file, text }: HeldEntry, entry: string, { top, below }: Located): boolean => {
  // Claude Code finds a project's local settings from any folder, but its shared ones only from the top.
  if (below !== "" && file.project !== "" && fileName(file.path) === "settings.json") return false
  const [, tool, pattern = ""] = /^(\w+)\((.*)\)$/s.exec(entry) ?? []
  const isAnchored = tool === "Edit" && !pattern.startsWith("//")
  if (tool === undefined || (text === entry && !(isAnchored && file.project === ""))) return text === entry
  const language = ShellLanguage.literals.find((each) => SHELL_TOOLS[each] === tool)
  if (language !== undefined)
    return [pattern.replace(/ ?\*$/, ""), pattern].every((each) =>
      stopsCommand(text, each.replaceAll("*", ANY), language),
    )

  const path = pattern.replace(/\*\*$/, `${ANY}/${ANY}`).replace(/\\(.)/g, "$1")
  // Our other entries are for worktrees: any in one folder, or any at all.
  const worktree = isAnchored ? `/${ANY}` : /^\/(.*\/\*)\//.exec(path)?.[1]?.replace("*", ANY)
  const cwd = [worktree ?? top, isAnchored ? "" : below].filter(Boolean).join("/")
  const source = file.project === "" ? parentOf(file.path) : cwd
  const edited = isAnchored ? `/${ANY}${path}` : path.slice(1).replace("*", ANY)
  return stopsEdit(text, edited, { cwd, source, home: file.home })
}
