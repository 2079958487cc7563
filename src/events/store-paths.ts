import { homedir } from "node:os"
import { join, resolve } from "node:path"

export type Environment = Readonly<Record<string, string | undefined>>

const dataDirectory = (env: Environment, platform: NodeJS.Platform): string => {
  if (env.XDG_DATA_HOME) return env.XDG_DATA_HOME
  if (platform === "win32") return env.LOCALAPPDATA || join(homedir(), "AppData", "Local")
  return platform === "darwin" ? join(homedir(), "Library", "Application Support") : join(homedir(), ".local", "share")
}

/** No shell expands a `~` that was typed in a settings file or in quotes. */
export const absolutePath = (typed: string): string => resolve(typed.replace(/^~(?=$|[\\/])/, () => homedir()))

/** The store is outside the plugin's data folder, which Claude Code deletes on uninstall. */
export const storeHome = (env: Environment = process.env, platform: NodeJS.Platform = process.platform): string =>
  absolutePath(env.VIBESENPAI_HOME || join(dataDirectory(env, platform), "vibesenpai"))

export const logFilePath = (home: string, file: number): string =>
  join(home, `events-${String(file).padStart(6, "0")}.ndjson`)

/** The number in the name of a log file, or of a successor still being written. */
export const parseLogName = (name: string): { readonly file: number; readonly draft: boolean } | undefined => {
  const match = /^events-(\d{6,})\.ndjson(\.\w+\.tmp)?$/.exec(name)
  return match ? { file: Number(match[1]), draft: match[2] !== undefined } : undefined
}

export const snapshotsPath = (home: string): string => join(home, "snapshots")
