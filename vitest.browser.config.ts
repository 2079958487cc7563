import { defineConfig } from "vitest/config"
import { commandOnPath } from "./test/support/command-on-path.ts"
import { noClaudeFiles } from "./test/support/no-claude-files.ts"
import "./test/support/map-group-by.ts"

export default defineConfig({
  test: {
    env: { ...noClaudeFiles, ...commandOnPath },
    include: ["test/browser/**/*.spec.ts"],
    globalSetup: "test/support/build.ts",
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
})
