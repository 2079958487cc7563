import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { build } from "esbuild"
import { hostileLines } from "../hostile-lines.mjs"

export const title = "time on long hostile lines"

const [SHORT, LONG] = [250_000, 2_000_000]
/** Linear work gives 1 and quadratic work 8. The room above 1 is for caches and garbage collection. */
const PER_CHARACTER_GROWTH = 2.5

const secondsFor = (work, line, repeats) => {
  const start = performance.now()
  for (let done = 0; done < repeats; done++) work(line)
  return { wall: (performance.now() - start) / 1000 }
}

export const run = async ({ folder, interleaved, report }) => {
  const outfile = join(folder, "redact.mjs")
  const entry = join(import.meta.dirname, "..", "..", "src", "pipeline", "redaction", "redact.ts")
  await build({ entryPoints: [entry], outfile, bundle: true, format: "esm", platform: "node" })
  const { redact, hideHomeNames } = await import(pathToFileURL(outfile))
  const work = (line) => hideHomeNames(redact(line))

  const results = Object.entries(hostileLines).map(([name, lineOf]) => {
    const [shortLine, longLine] = [lineOf(SHORT), lineOf(LONG)]
    const { short, long } = interleaved(3, {
      short: () => secondsFor(work, shortLine, LONG / SHORT),
      long: () => secondsFor(work, longLine, 1),
    })
    return { name, growth: long.wall / short.wall, seconds: long.wall }
  })
  const worstBy = (figure) => results.reduce((worst, result) => (result[figure] > worst[figure] ? result : worst))
  const [steepest, slowest] = [worstBy("growth"), worstBy("seconds")]
  report.note(`${results.length} kinds of line. Steepest: ${steepest.name}. Slowest: ${slowest.name}.`)
  report.row("time per character at 2 MB / at 250 kB, steepest", steepest.growth, "x", PER_CHARACTER_GROWTH)
  report.row("a 2 MB line, slowest", slowest.seconds * 1000, "ms")
}
