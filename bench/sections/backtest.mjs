import { readdirSync, rmSync, statSync } from "node:fs"
import { join } from "node:path"
import { buildSync } from "esbuild"

export const title = "a new backtest in one project of ten times the corpus"

const MEMORY_MB = 400
const ROUNDS = 5
const FIFTY_COMMANDS = Object.entries({
  git: "push commit rebase reset checkout stash merge clean tag cherry-pick",
  npm: "install publish test ci update audit link version exec uninstall",
  go: "build test vet get install generate run mod fmt clean",
  docker: "build push run rm rmi exec pull stop kill login",
  gh: "pr issue release repo api run workflow secret auth gist",
}).flatMap(([program, subcommands]) => subcommands.split(" ").map((subcommand) => `${program} ${subcommand}`))

export const run = ({ folder, corpus, product, measure, interleaved, report }) => {
  const script = join(folder, "backtest.cjs")
  const entryPoints = [join(import.meta.dirname, "..", "support", "backtest.ts")]
  buildSync({ entryPoints, outfile: script, bundle: true, minify: true, platform: "node", logLevel: "error" })
  const backtest = (commands, usage = false) => measure([script, ...commands], { env: product.env, usage })

  product.coldScan(corpus.tenTimes().sources)
  const snapshots = join(product.env.VIBESENPAI_HOME, "snapshots")
  const indexes = () =>
    readdirSync(snapshots)
      .filter((name) => name.startsWith("calls-"))
      .map((name) => join(snapshots, name))
  report.row("indexes built by a scan that finds no fix to test", indexes().length, "files", 0)

  const { empty, first, none, one, fifty } = interleaved(ROUNDS, {
    empty: product.emptyNode,
    first: () => {
      for (const index of indexes()) rmSync(index)
      return backtest(["git commit"], true)
    },
    none: () => backtest([]),
    one: () => backtest(["git push"]),
    fifty: () => backtest(FIFTY_COMMANDS),
  })
  const { sessions, calls, stopped } = JSON.parse(fifty.stdout)
  report.note(`${sessions} sessions, ${calls} shell calls and edits; the fifty commands stop ${stopped}`)
  report.row("the index", statSync(indexes()[0]).size >> 10, "KiB")
  report.row("the first backtest, which builds it / node -e 0", first.wall / empty.wall, "x")
  report.row("  peak memory", first.peakMb, "MB", MEMORY_MB)
  report.row("loading the sessions and the index / node -e 0", none.wall / empty.wall, "x")
  report.row("a new command / node -e 0", one.wall / empty.wall, "x")
  report.row("fifty new commands / node -e 0", fifty.wall / empty.wall, "x")
}
