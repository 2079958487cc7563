import { spawnSync } from "node:child_process"
import { readdirSync, rmSync, statSync } from "node:fs"
import { join } from "node:path"
import { cli, scratchEnvironment } from "../../scripts/scratch.mjs"

const PRELOAD = ["--require", join(import.meta.dirname, "usage.cjs")]

/**
 * Runs Node with `args`, and gives `wall` and `cpu` seconds, `peakMb` and `stdout`. With `usage: false` nothing is
 * preloaded and only `wall` is measured, which keeps the start-up time of a short run true.
 */
export const measure = (args, { env, input, usage = true }) => {
  const start = performance.now()
  const { status, signal, error, output } = spawnSync(process.execPath, [...(usage ? PRELOAD : []), ...args], {
    env,
    input,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
    encoding: "utf8",
    maxBuffer: 1 << 30,
  })
  const wall = (performance.now() - start) / 1000
  if (signal === "SIGINT") process.exit(130)
  if (status !== 0) throw new Error(`node ${args.join(" ")} ended with ${error ?? signal ?? status}: ${output?.[2]}`)
  return { wall, stdout: output[1], ...(usage ? JSON.parse(output[3]) : {}) }
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1]

/** Runs the named contenders in turn, `rounds` times over. Gives each one's median times and its highest memory. */
export const interleaved = (rounds, contenders) => {
  const runs = Object.entries(contenders).map(([name, run]) => ({ name, run, results: [] }))
  for (let round = 0; round < rounds; round++) for (const { run, results } of runs) results.push(run())
  return Object.fromEntries(
    runs.map(({ name, results }) => {
      const all = (figure) => results.map((result) => result[figure])
      const figures = { wall: median(all("wall")), cpu: median(all("cpu")), peakMb: Math.max(...all("peakMb")) }
      return [name, { ...results.at(-1), ...figures }]
    }),
  )
}

/** The built CLI and the yardsticks, with a home and a store of their own under `folder`. */
export const makeProduct = (folder) => {
  const env = scratchEnvironment(join(folder, "home"))
  const store = env.VIBESENPAI_HOME
  const run = (args, options) => measure([cli, ...args], { env, ...options })
  const scan = (sources, options) => {
    const result = run(["scan", "--json", ...sources.flatMap((source) => ["--source", source])], options)
    return { ...result, scanned: JSON.parse(result.stdout) }
  }
  return {
    env,
    run,
    scan,
    coldScan: (sources, options) => {
      rmSync(store, { recursive: true, force: true })
      const result = scan(sources, options)
      if (result.scanned.coverage.turns > 0) return result
      throw new Error(`the scan found no turns in ${sources.join(", ")}`)
    },
    idleScan: (sources, options) => {
      const result = scan(sources, options)
      if (result.scanned.filesRead === 0) return result
      throw new Error("the transcripts changed while they were being measured: give --corpus a copy")
    },
    logBytes: () =>
      readdirSync(store)
        .filter((name) => name.endsWith(".ndjson"))
        .reduce((sum, name) => sum + statSync(join(store, name)).size, 0),
    bareLoop: (sources, options) =>
      measure([join(import.meta.dirname, "bare-loop.cjs"), ...sources], { env, ...options }),
    emptyNode: () => measure(["-e", "0"], { env, usage: false }),
  }
}
