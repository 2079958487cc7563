// How the reader starts the command line in a shell, which depends on how it was installed.
import { delimiter, join, resolve } from "node:path"
import { fields, text } from "../../events/json.ts"
import { pathWithin } from "../../events/paths.ts"
import type { Environment } from "../../events/platform/environment.ts"
import { attempt, jsonAt, realPathAt, stat } from "../../events/platform/files.ts"
import { shellQuoted } from "../../projections/shell/words.ts"
import { VERSION } from "../version.ts"

type Machine = Pick<Environment, "variables" | "home" | "platform">

const NPX_FOLDER = /^.*[\\/]_npx[\\/][^\\/]+(?=[\\/]node_modules[\\/])/
/** npm puts these on PATH only for as long as its own command runs. */
const LENT_BY_NPM = /node_modules[\\/]\.bin[\\/]?$/
// npm 12 fetches from neither kind of address unless it is told to.
const ALLOW_GIT = "--allow-git=root"
const ALLOW_REMOTE = "--allow-remote=root"
const HOLDS_LOGIN = /^[\w+]*https?:\/\/[^/]*@/

/** Double quotes and forward slashes are read alike by cmd, PowerShell and Git Bash. */
const quoted = (word: string, { platform }: Machine): string => {
  if (platform !== "win32") return shellQuoted(word)
  const portable = word.replaceAll("\\", "/")
  return /^[\w+:./-]+$/.test(portable) ? portable : `"${portable}"`
}

/** It works only in the clone. Anywhere else it would run another package's script. */
export const inClone = ({ variables }: Machine): string | undefined =>
  variables.npm_package_name === "vibesenpai" && variables.npm_lifecycle_event === "start" ? "npm start --" : undefined

/** It names the source that the user gave: a bare `npx vibesenpai` would run whatever has that name in the registry. */
const throughNpx = (script: string, machine: Machine): string | undefined => {
  const folder = NPX_FOLDER.exec(script)?.[0]
  if (folder === undefined) return undefined
  const manifest = jsonAt(join(folder, "package.json"))
  const source = text(fields(manifest.dependencies).vibesenpai)
  if (!source?.includes(":") || HOLDS_LOGIN.test(source)) return undefined
  return source.startsWith("file:")
    ? `npx ${quoted(`file:${resolve(folder, source.slice("file:".length))}`, machine)}`
    : `npx ${/^https?:/.test(source) ? ALLOW_REMOTE : ALLOW_GIT} ${quoted(source, machine)}`
}

/** npm makes the command a link to `dist/cli.cjs`, or on Windows a script beside `node_modules`. */
const isOtherRelease = (command: string): boolean =>
  [join(realPathAt(command) ?? command, "../.."), join(command, "../node_modules/vibesenpai")]
    .map((folder) => jsonAt(join(folder, "package.json")))
    .some(({ name, version }) => name === "vibesenpai" && version !== VERSION)

const onPath = ({ variables }: Machine): string | undefined => {
  const command = (variables.PATH ?? "")
    .split(delimiter)
    .filter((folder) => folder !== "" && !LENT_BY_NPM.test(folder))
    .map((folder) => join(folder, "vibesenpai"))
    .find((path) => attempt(() => stat(path))?.isFile())
  return command === undefined || isOtherRelease(command) ? undefined : "vibesenpai"
}

const byPath = (script: string, machine: Machine): string => {
  // Only a POSIX shell expands `~` for a program.
  const belowHome = machine.platform === "win32" ? undefined : pathWithin(machine.home, script)
  return `node ${belowHome === undefined ? quoted(script, machine) : `~/${quoted(belowHome, machine)}`}`
}

/** What to type before a subcommand, to run the `cli.cjs` at `script` from any folder. */
export const programFor = (script: string, machine: Machine): string =>
  throughNpx(script, machine) ?? onPath(machine) ?? byPath(script, machine)
