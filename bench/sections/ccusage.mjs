import { execSync } from "node:child_process"
import { existsSync, mkdirSync } from "node:fs"
import { dirname, join } from "node:path"

const VERSION = "20.0.24"

export const title = `beside ccusage ${VERSION}, a native program that only sums tokens`

const install = () => {
  const prefix = join(import.meta.dirname, "..", "..", ".cache", `ccusage-${VERSION}`)
  const launcher = join(prefix, "node_modules", "ccusage", "src", "cli.js")
  if (!existsSync(launcher)) {
    mkdirSync(prefix, { recursive: true })
    execSync(`npm install --prefix . --no-audit --no-fund --ignore-scripts ccusage@${VERSION}`, {
      cwd: prefix,
      stdio: "pipe",
    })
  }
  return launcher
}

export const run = ({ corpus, product, measure, interleaved, report }) => {
  const { sources } = corpus.history()
  const launcher = install()
  const wallOnly = { usage: false }
  const env = { ...product.env, CLAUDE_CONFIG_DIR: sources.map((source) => dirname(source)).join(",") }
  const ccusage = () => {
    const result = measure([launcher, "claude", "daily", "--offline", "--json"], { env, ...wallOnly })
    if (JSON.parse(result.stdout).totals?.totalTokens > 0) return result
    throw new Error("ccusage found no usage in the corpus")
  }
  product.bareLoop(sources)
  // ccusage saves nothing between runs, so each round's first run is a cold one.
  const runs = interleaved(5, {
    bare: () => product.bareLoop(sources, wallOnly),
    theirsCold: ccusage,
    oursCold: () => product.coldScan(sources, wallOnly),
    theirsAgain: ccusage,
    oursAgain: () => product.idleScan(sources, wallOnly),
  })
  const beside = (label, { wall }) =>
    report.row(`${label} (${wall.toFixed(2)} s) / bare loop`, wall / runs.bare.wall, "x")
  beside("ccusage, cold", runs.theirsCold)
  beside("vibesenpai, cold", runs.oursCold)
  beside("ccusage, nothing new", runs.theirsAgain)
  beside("vibesenpai, nothing new", runs.oursAgain)
  report.row("vibesenpai / ccusage, cold", runs.oursCold.wall / runs.theirsCold.wall, "x")
  report.row("vibesenpai / ccusage, nothing new", runs.oursAgain.wall / runs.theirsAgain.wall, "x")
}
