import { defineConfig } from "vitest/config"
import { noClaudeFiles } from "./test/support/no-claude-files.ts"
import "./test/support/map-group-by.ts"

export default defineConfig({
  test: {
    env: noClaudeFiles,
    include: ["test/e2e/**/*.spec.ts"],
    globalSetup: ["test/e2e/support/isolation.ts", "test/support/build.ts"],
    fileParallelism: false,
    testTimeout: 300_000,
    hookTimeout: 120_000,
  },
})
