import { join } from "node:path"

const nowhere = join(import.meta.dirname, "no-such-folder")

/** Keeps code that runs in a test's own process away from the Claude Code settings of whoever runs the tests. */
export const noClaudeFiles = { CLAUDE_CONFIG_DIR: nowhere, VIBESENPAI_MANAGED_FOLDER: nowhere }
