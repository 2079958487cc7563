import { defineConfig } from "vitest/config"
import { commandOnPath } from "./test/support/command-on-path.ts"
import { noClaudeFiles } from "./test/support/no-claude-files.ts"
import "./test/support/map-group-by.ts"

export default defineConfig({
  test: {
    env: { ...noClaudeFiles, ...commandOnPath },
    include: ["test/**/*.spec.ts"],
    exclude: ["test/e2e/**", "test/browser/**"],
    globalSetup: "test/support/build.ts",
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
})
