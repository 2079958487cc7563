// Where an organization puts the settings and instructions that Claude Code ranks above a user's own.

import { readdirSync } from "node:fs"
import { join } from "node:path"
import * as Result from "effect/Result"

const FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
}

/** The variable keeps tests away from the policy of the machine that runs them. */
export const managedFolder = (env: NodeJS.ProcessEnv, platform: NodeJS.Platform): string =>
  env.VIBESENPAI_MANAGED_FOLDER || (FOLDERS[platform] ?? "/etc/claude-code")

/** Lowest precedence first: the main file, which need not exist, then the drop-ins by name. */
export const managedSettingsFiles = (env: NodeJS.ProcessEnv, platform: NodeJS.Platform): ReadonlyArray<string> => {
  const folder = managedFolder(env, platform)
  const dropIns = join(folder, "managed-settings.d")
  const names = Result.getOrUndefined(Result.try(() => readdirSync(dropIns))) ?? []
  return [
    join(folder, "managed-settings.json"),
    ...names
      .filter((name) => name.endsWith(".json") && !name.startsWith("."))
      .sort()
      .map((name) => join(dropIns, name)),
  ]
}
