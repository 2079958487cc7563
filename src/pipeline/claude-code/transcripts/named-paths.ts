import { homedir } from "node:os"
import { posix, win32 } from "node:path"
import { type Fields, fields, list, text } from "../../../events/json.ts"

const MAX_PATH_LENGTH = 1024
const IS_ROOTED = /^(?:[\\/]|[A-Za-z]:[\\/])/
const NEEDS_NORMALISING = /\/\.|\/\/|\\/
const HOME = /^(?:~|\$HOME|\$\{HOME\}|\$env:USERPROFILE)(?=[\\/]|$)/
const HOME_IN_PATH = /^(?:\/home|\/Users|[A-Za-z]:[\\/]Users)[\\/][^\\/]+/
/** A word of a command that starts as a path does, quoted or not. */
const START = String.raw`(?:\/|[A-Za-z]:[\\/]|(?:~|\$HOME|\$\{HOME\}|\$env:USERPROFILE)[\\/]|\.\.)`
const PATH_IN_COMMAND = new RegExp(
  String.raw`["'](${START}[^"'\n]{0,${MAX_PATH_LENGTH}})["']|(?:^|[\s=<>("'])(${START}(?:\\ |[^\s"'\x60;|&<>()*])*)`,
  "g",
)
const WORD = /[^\s"'`;|&<>()*=]+/g

const pathsInCommand = (command: string, withRelative: boolean): ReadonlyArray<string> => [
  ...Array.from(command.matchAll(PATH_IN_COMMAND), ([, quoted, bare = ""]) =>
    quoted === undefined ? [bare.replaceAll("\\ ", " ")] : [quoted, quoted.replace(/\s.*/, "")],
  ).flat(),
  ...(withRelative ? (command.split("\n", 1)[0]?.match(WORD) ?? []) : []),
]

const pathsInCall = (input: Fields, withRelative: boolean): ReadonlyArray<unknown> => [
  input.file_path,
  input.notebook_path,
  input.path,
  input.cwd,
  ...pathsInCommand(text(input.command) ?? text(input.pattern) ?? "", withRelative && "command" in input),
]

/** The user's own instructions are loaded everywhere, and belong to no project wherever they are kept. */
const pathsInAttachment = ({ filename, path, files }: Fields): ReadonlyArray<unknown> => [
  filename,
  path,
  ...list(files).map((file) => (fields(file).type === "User" ? undefined : fields(file).path)),
]

/** A history may come from another machine, whose home folder only its own paths show. */
const absolute = (path: string, cwd: string): string => {
  const expanded = path.replace(HOME, () =>
    cwd.startsWith(homedir()) ? homedir() : (HOME_IN_PATH.exec(cwd)?.[0] ?? homedir()),
  )
  const whole = IS_ROOTED.test(expanded) ? expanded : `${cwd}/${expanded}`
  if (!NEEDS_NORMALISING.test(whole)) return whole
  return (/^(?:[A-Za-z]:|[\\/]{2})/.test(whole) ? win32 : posix).normalize(whole)
}

/**
 * The files and folders that a row's calls and attachments name, as absolute paths. `withRelative` takes any word of a
 * command for a path below `cwd`, as it can lead into a project only from a folder that holds projects.
 */
export const pathsNamedIn = (row: Fields, cwd: string, withRelative: boolean): ReadonlyArray<string> => {
  const named =
    row.type === "attachment"
      ? pathsInAttachment(fields(row.attachment))
      : list(fields(row.message).content).flatMap((block) =>
          fields(block).type === "tool_use" ? pathsInCall(fields(fields(block).input), withRelative) : [],
        )
  return named.flatMap((value) => {
    const path = text(value)
    return path ? absolute(path.slice(0, MAX_PATH_LENGTH), cwd) : []
  })
}
