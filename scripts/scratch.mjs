import { mkdirSync } from "node:fs"
import { join } from "node:path"

export const cli = join(import.meta.dirname, "..", "dist", "cli.cjs")

const INHERITED = /^(?:CLAUDE|ANTHROPIC|VIBESENPAI|XDG_|NODE_EXTRA_CA_CERTS$|FORCE_COLOR$)/

/** An environment in which the product can reach nothing of the person running it: no history, store or key. */
export const scratchEnvironment = (home) => {
  mkdirSync(home, { recursive: true })
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name))),
    HOME: home,
    USERPROFILE: home,
    CLAUDE_CONFIG_DIR: join(home, ".claude"),
    VIBESENPAI_MANAGED_FOLDER: join(home, "managed"),
    VIBESENPAI_HOME: join(home, "store"),
  }
}
