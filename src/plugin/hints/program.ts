// How the reader starts the command line in a shell, which depends on how it was installed.
import { delimiter, join, resolve } from "node:path"
import { fields, text } from "../../events/json.ts"
import { pathWithin } from "../../events/paths.ts"
import type { Environment } from "../../events/platform/environment.ts"
import { exists, jsonAt } from "../../events/platform/files.ts"
import { shellQuoted } from "../../projections/shell/words.ts"

type Machine = Pick<Environment, "variables" | "home" | "platform">

const NPX_FOLDER = /^.*[\\/]_npx[\\/][^\\/]+(?=[\\/]node_modules[\\/])/
/** npm puts these on PATH only for as long as its own command runs. */
const LENT_BY_NPM = /node_modules[\\/]\.bin[\\/]?$/
const HOLDS_LOGIN = /^[\w+]*https?:\/\/[^/]*@/

/** Double quotes and forward slashes are read alike by cmd, PowerShell and Git Bash. */
const quoted = (word: string, { platform }: Machine): string => {
  if (platform !== "win32") return shellQuoted(word)
  const portable = word.replaceAll("\\", "/")
  return /^[\w+:./-]+$/.test(portable) ? portable : `"${portable}"`
}

const inClone = ({ variables }: Machine): string | undefined =>
  variables.npm_package_name === "vibesenpai" && variables.npm_lifecycle_event === "start" ? "npm start --" : undefined

/** It names the source that the user gave: a bare `npx vibesenpai` would run whatever has that name in the registry. */
const throughNpx = (script: string, machine: Machine): string | undefined => {
  const folder = NPX_FOLDER.exec(script)?.[0]
  if (folder === undefined) return undefined
  const manifest = jsonAt(join(folder, "package.json"))
  const source = text(fields(manifest.dependencies).vibesenpai)
  if (!source?.includes(":") || HOLDS_LOGIN.test(source)) return undefined
  const fromAnywhere = source.startsWith("file:") ? `file:${resolve(folder, source.slice("file:".length))}` : source
  return `npx ${quoted(fromAnywhere, machine)}`
}

const onPath = ({ variables }: Machine): string | undefined =>
  (variables.PATH ?? "")
    .split(delimiter)
    .some((folder) => folder !== "" && !LENT_BY_NPM.test(folder) && exists(join(folder, "vibesenpai")))
    ? "vibesenpai"
    : undefined

const byPath = (script: string, machine: Machine): string => {
  // Only a POSIX shell expands `~` for a program.
  const belowHome = machine.platform === "win32" ? undefined : pathWithin(machine.home, script)
  return `node ${belowHome === undefined ? quoted(script, machine) : `~/${quoted(belowHome, machine)}`}`
}

/** What to type before a subcommand, to run the `cli.cjs` at `script`. */
export const programFor = (script: string, machine: Machine): string =>
  inClone(machine) ?? throughNpx(script, machine) ?? onPath(machine) ?? byPath(script, machine)
