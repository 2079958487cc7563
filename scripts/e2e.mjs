// Runs test/e2e against the real Claude Code, with no network but loopback. Arguments go to vitest.
import { execFileSync, spawnSync } from "node:child_process"
import { existsSync, mkdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { buildFirstRelease } from "./first-release.mjs"

const CLIENT_VERSION = "2.1.358"

const root = join(import.meta.dirname, "..")
const client = join(root, ".cache", `claude-code-${CLIENT_VERSION}`)
const installed = join(client, "installed")

const missing = ["unshare", "ip", "tmux", "git"].filter((program) => spawnSync(program, ["-V"]).error)
if (missing.length > 0) {
  console.error(
    `The end-to-end tests need Linux with util-linux, iproute2, tmux and git. Missing: ${missing.join(", ")}.`,
  )
  process.exit(1)
}

if (!existsSync(installed)) {
  mkdirSync(client, { recursive: true })
  writeFileSync(join(client, "package.json"), '{ "private": true }\n')
  const spec = `@anthropic-ai/claude-code@${CLIENT_VERSION}`
  const options = { cwd: client, stdio: "inherit" }
  execFileSync("npm", ["install", "--prefix", client, "--ignore-scripts", "--no-audit", "--no-fund", spec], options)
  // Run by name, since npm may be set to skip install scripts. It links this platform's binary into place.
  execFileSync(process.execPath, ["node_modules/@anthropic-ai/claude-code/install.cjs"], options)
  writeFileSync(installed, "")
}

buildFirstRelease()

// In a process namespace of its own, a run sees only what it started, and nothing outlives it.
const namespaces = ["--net", "--pid", "--fork", "--mount-proc", "--kill-child"]
const asRoot = process.getuid() === 0 ? [] : ["--map-root-user"]
// The shell stays as process 1, to reap detached workers.
const withLoopback = ["bash", "-c", 'ip link set lo up && "$@"; exit $?', "bash"]
const vitest = [process.execPath, "node_modules/vitest/vitest.mjs", "run", "--config", "vitest.e2e.config.ts"]

const { status } = spawnSync(
  "unshare",
  [...asRoot, ...namespaces, ...withLoopback, ...vitest, ...process.argv.slice(2)],
  {
    cwd: root,
    env: { ...process.env, E2E_CLAUDE: join(client, "node_modules", ".bin", "claude") },
    stdio: "inherit",
  },
)
process.exit(status ?? 1)
