// Measures the built product. Speeds are ratios of runs that take turns, so they compare across machines.
//   npm run bench -- [--corpus DIR] [section…]
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs"
import { availableParallelism, cpus, tmpdir } from "node:os"
import { basename, join, resolve } from "node:path"
import { setImmediate } from "node:timers/promises"
import { parseArgs } from "node:util"
import { cli } from "../scripts/scratch.mjs"
import { makeCorpus } from "./support/corpus.mjs"
import { interleaved, makeProduct, measure } from "./support/measure.mjs"
import { makeReport } from "./support/report.mjs"

const sectionsFolder = join(import.meta.dirname, "sections")
const DEFAULT_CORPUS = join(import.meta.dirname, "..", "..", "shared", "corpus")

/** Each file in sections/ exports `title` and `run(bench)`. Gives whether every section ran and met its targets. */
const runSections = async (names, corpusFolder, scratch) => {
  const report = makeReport()
  const corpus = makeCorpus(corpusFolder, join(scratch, "corpus"))
  console.log(`Node ${process.version}, ${process.platform}, ${availableParallelism()} cores (${cpus()[0]?.model})`)
  let failed = 0
  for (const name of names) {
    const section = await import(`./sections/${name}.mjs`)
    const folder = mkdtempSync(join(scratch, `${name}-`))
    console.log(`\n${name}: ${section.title}`)
    try {
      await section.run({ folder, corpus, report, measure, interleaved, product: makeProduct(folder) })
    } catch (error) {
      failed += 1
      console.log(`  Not measured: ${error.message}`)
    }
    rmSync(folder, { recursive: true, force: true })
    // Lets a pending Ctrl-C be handled.
    await setImmediate()
  }
  const { met, missed } = report.tally
  console.log(
    `\nTargets: ${met} met, ${missed} missed.${failed > 0 ? ` Sections that did not finish: ${failed}.` : ""}`,
  )
  return missed + failed === 0
}

const main = async () => {
  const { values, positionals } = parseArgs({ options: { corpus: { type: "string" } }, allowPositionals: true })
  const all = readdirSync(sectionsFolder).map((file) => basename(file, ".mjs"))
  const unknown = positionals.find((name) => !all.includes(name))
  if (unknown) throw new Error(`There is no section "${unknown}". Choose from: ${all.join(", ")}.`)
  if (!existsSync(cli)) throw new Error("Run `npm run build` first.")
  // The slowest comes last.
  const names = positionals.length > 0 ? positionals : [...all.filter((name) => name !== "scale"), "scale"]
  const corpusFolder = values.corpus ? resolve(process.env.INIT_CWD ?? "", values.corpus) : DEFAULT_CORPUS
  const scratch = mkdtempSync(join(tmpdir(), "vibesenpai-bench-"))
  process.on("exit", () => rmSync(scratch, { recursive: true, force: true }))
  process.on("SIGINT", () => process.exit(130))
  return runSections(names, corpusFolder, scratch)
}

try {
  process.exitCode = (await main()) ? 0 : 1
} catch (error) {
  console.error(error.message)
  process.exitCode = 2
}
