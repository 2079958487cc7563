import { join } from "node:path"

const nowhere = join(import.meta.dirname, "no-such-folder")

/** Keeps code that runs in a test's own process away from the Claude Code settings of whoever runs the tests. */
export const noClaudeFiles = { CLAUDE_CONFIG_DIR: nowhere, CLAUDE_CODE_MANAGED_SETTINGS_PATH: nowhere }
