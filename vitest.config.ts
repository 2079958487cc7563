import { defineConfig } from "vitest/config"
import { withCommand } from "./test/support/command-on-path.ts"
import { noClaudeFiles } from "./test/support/no-claude-files.ts"
import "./test/support/map-group-by.ts"

export default defineConfig({
  test: {
    env: { ...noClaudeFiles, PATH: withCommand(process.env.PATH) },
    include: ["test/**/*.spec.ts"],
    exclude: ["test/e2e/**", "test/browser/**"],
    globalSetup: "test/support/build.ts",
    // The default leaves a core free, which on a machine with two runs the files one by one.
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
})
