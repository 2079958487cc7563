import { rmSync } from "node:fs"
import { join } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"

export const title = "slash commands at ten times the corpus, with and without their snapshots"

/** Claude Code ends the hook after this. */
const LIMIT_S = 5
const TRIES = 10
const PAUSE_MS = 5000

export const run = async ({ corpus, product, interleaved, report }) => {
  product.coldScan(corpus.tenTimes().sources)
  for (const [name, args] of [
    ["insights", "all"],
    ["report", "all"],
    ["judge", "status"],
  ]) {
    const ask = () =>
      product.run(["slash"], {
        input: JSON.stringify({ command_name: `vibesenpai:${name}`, command_args: args }),
        usage: false,
      })
    rmSync(join(product.env.VIBESENPAI_HOME, "snapshots"), { recursive: true, force: true })
    const tries = [ask()]
    // The pause also lets the command's child save the views, which it does after it has answered.
    await sleep(PAUSE_MS)
    while (tries.at(-1).stdout.includes("rebuilding its views")) {
      if (tries.length === TRIES) throw new Error(`/vibesenpai:${name} was still rebuilding after ${TRIES} tries`)
      tries.push(ask())
      await sleep(PAUSE_MS)
    }
    report.row(`${name}, snapshots missing: slowest reply`, Math.max(...tries.map(({ wall }) => wall)), "s", LIMIT_S)
    report.row(`${name}, snapshots missing: tries until an answer`, tries.length, "", 2)
    report.row(`${name}, snapshots current`, interleaved(3, { ask }).ask.wall, "s", LIMIT_S)
  }
  await sleep(PAUSE_MS)
}
