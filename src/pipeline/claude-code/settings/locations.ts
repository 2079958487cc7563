// Where Claude Code keeps its state, and where an organization puts the settings and instructions that outrank a user's.

import { join } from "node:path"
import { nodeEnvironment, type Variables } from "../../../events/platform/environment.ts"
import { entriesAt } from "../../../events/platform/files.ts"

const FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
}

/** The variable keeps tests away from the policy of the machine that runs them. */
export const managedFolder = (
  env: Variables = nodeEnvironment.variables,
  platform: NodeJS.Platform = nodeEnvironment.platform,
): string => env.VIBESENPAI_MANAGED_FOLDER || (FOLDERS[platform] ?? "/etc/claude-code")

/** Lowest precedence first: the main file, which need not exist, then the drop-ins by name. */
export const managedSettingsFiles = (env: Variables = nodeEnvironment.variables): ReadonlyArray<string> => {
  const folder = managedFolder(env)
  const dropIns = join(folder, "managed-settings.d")
  return [
    join(folder, "managed-settings.json"),
    ...entriesAt(dropIns)
      .filter(({ name }) => name.endsWith(".json") && !name.startsWith("."))
      .map(({ name }) => join(dropIns, name)),
  ]
}

/** Holds the user's sign-in, and their answers to Claude Code's questions. */
export const stateFile = (env: Variables = nodeEnvironment.variables): string =>
  join(env.CLAUDE_CONFIG_DIR || nodeEnvironment.home, ".claude.json")
