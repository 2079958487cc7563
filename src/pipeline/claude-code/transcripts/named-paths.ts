import { posix, win32 } from "node:path"
import { type Fields, fields, list, text } from "../../../events/json.ts"
import { pathWithin } from "../../../events/paths.ts"
import { nodeEnvironment } from "../../../events/platform/environment.ts"
import { matchesOf } from "../../redaction/spans.ts"

const MAX_PATH_LENGTH = 1024
const IS_ROOTED = /^(?:[\\/]|[A-Za-z]:[\\/])/
const NEEDS_NORMALISING = /\/\.|\/\/|\\/
const HOME = /^(?:~|\$HOME|\$\{HOME\}|\$env:USERPROFILE)(?=[\\/]|$)/
const HOME_IN_PATH = /^(?:\/home|\/Users|[A-Za-z]:[\\/]Users)[\\/][^\\/]+/
/** A word of a command that starts as a path does, quoted or not. */
const START = String.raw`(?:\/|\\\\[\w?]|[A-Za-z]:[\\/]|(?:~|\$HOME|\$\{HOME\}|\$env:USERPROFILE)[\\/]|\.\.)`
const PATH_IN_COMMAND = new RegExp(
  String.raw`["'](${START}[^"'\n]{0,${MAX_PATH_LENGTH}})["']|(?:^|[\s=<>("'])(${START}(?:\\ |[^\s"'\x60;|&<>()*])*)`,
  "g",
)
const WORD = /[^\s"'`;|&<>()*=]+/g

const pathsInCall = (input: Fields, withRelative: boolean): ReadonlyArray<unknown> => {
  const paths = [input.file_path, input.notebook_path, input.path, input.cwd]
  const command = text(input.command) ?? text(input.pattern)
  if (command === undefined) return paths
  for (const { 1: quoted, 2: bare = "" } of matchesOf(PATH_IN_COMMAND, command)) {
    if (quoted === undefined) paths.push(bare.replaceAll("\\ ", " "))
    else paths.push(quoted, quoted.replace(/\s.*/, ""))
  }
  return withRelative && "command" in input ? paths.concat(command.split("\n", 1)[0]?.match(WORD) ?? []) : paths
}

/** The user's own instructions are loaded everywhere, and belong to no project wherever they are kept. */
const pathsInAttachment = ({ filename, path, files }: Fields): ReadonlyArray<unknown> => [
  filename,
  path,
  ...list(files).map((file) => (fields(file).type === "User" ? undefined : fields(file).path)),
]

/** A history may come from another machine, whose home folder only its own paths show. */
const homeAbove = (cwd: string): string => {
  const { home } = nodeEnvironment
  return pathWithin(home, cwd) !== undefined ? home : (HOME_IN_PATH.exec(cwd)?.[0] ?? home)
}

const absolute = (path: string, cwd: string): string => {
  const expanded = HOME.test(path) ? path.replace(HOME, () => homeAbove(cwd)) : path
  const whole = IS_ROOTED.test(expanded) ? expanded : `${cwd}/${expanded}`
  if (!NEEDS_NORMALISING.test(whole)) return whole
  return (/^(?:[A-Za-z]:|[\\/]{2})/.test(whole) ? win32 : posix).normalize(whole)
}

/**
 * The files and folders that a row's calls and attachments name, as absolute paths. `withRelative` takes any word of a
 * command for a path below `cwd`, as it can lead into a project only from a folder that holds projects.
 */
export const pathsNamedIn = (row: Fields, cwd: string, withRelative: boolean): ReadonlyArray<string> => {
  const paths: Array<string> = []
  const add = (named: ReadonlyArray<unknown>): void => {
    for (const path of named)
      if (typeof path === "string" && path) paths.push(absolute(path.slice(0, MAX_PATH_LENGTH), cwd))
  }
  if (row.type === "attachment") add(pathsInAttachment(fields(row.attachment)))
  else
    for (const block of list(fields(row.message).content)) {
      const { type, input } = fields(block)
      if (type === "tool_use") add(pathsInCall(fields(input), withRelative))
    }
  return paths
}
