import { spawnSync } from "node:child_process"
import { copyFileSync, readdirSync, readFileSync } from "node:fs"
import { join, posix } from "node:path"
import { describe, expect, it } from "vitest"
import { scratchFolder, writeFile } from "./support/machine.ts"

const root = join(import.meta.dirname, "..")
const LAYERS = ["events", "projections", "pipeline", "plugin"]

/** Each source file's text, by its path below `src`. */
const sources = Object.fromEntries(
  readdirSync(join(root, "src"), { recursive: true })
    .filter((path) => path.endsWith(".ts"))
    .map((path) => [path.replaceAll("\\", "/"), readFileSync(join(root, "src", path), "utf8")]),
)

/** Every import of our own, as one between the two folders or files, side by side, at which its paths part. */
const importsIn = (files) =>
  Object.entries(files).flatMap(([file, text]) =>
    Array.from(text.matchAll(/\b(?:from |import |import\(|require\()"(\.[^"]+)"/g), ([, written]) => {
      const target = posix.join(posix.dirname(file), written)
      const paths = [file.split("/"), target.split("/")]
      const depth = paths[0].findIndex((name, at) => name !== paths[1][at]) + 1
      const [from, to] = paths.map((names) => names.slice(0, depth).join("/"))
      return { from, to, said: `${file} imports ${target}` }
    }),
  )

const upwardImports = (files) =>
  importsIn(files)
    .filter(({ from, to }) => LAYERS.includes(from) && LAYERS.indexOf(to) > LAYERS.indexOf(from))
    .map(({ said }) => said)

const importsOnCycles = (files) => {
  const imports = importsIn(files)
  const reachedFrom = (start) => {
    const reached = new Set([start])
    for (const place of reached) for (const { from, to } of imports) if (from === place) reached.add(to)
    return reached
  }
  return imports.filter(({ from, to }) => reachedFrom(to).has(from)).map(({ said }) => said)
}

describe("the source", () => {
  it("has no import of a higher layer", () => {
    expect(new Set(importsIn(sources).map(({ from }) => from))).toContain("pipeline")
    expect(upwardImports(sources)).toEqual([])
  })

  it("has no cycle among its folders, at any depth", () => {
    expect(importsOnCycles(sources)).toEqual([])
  })
})

describe("a planted fault is found:", () => {
  it("an import of a higher layer, and not of a lower one", () => {
    const files = {
      "projections/a/up.ts": 'import type { A } from "../../pipeline/a.ts"',
      "projections/a/down.ts": 'import { a } from "../../events/a.ts"',
    }
    expect(upwardImports(files)).toEqual(["projections/a/up.ts imports pipeline/a.ts"])
  })

  it("a cycle through three deep folders, though no file is on a cycle", () => {
    const oneWay = {
      "plugin/x/a/one.ts": 'import type { B } from "../b/deep/one.ts"\nimport { d } from "../d/one.ts"',
      "plugin/x/b/two.ts": 'export { c } from "../c/one.ts"',
    }
    expect(importsOnCycles(oneWay)).toEqual([])
    expect(importsOnCycles({ ...oneWay, "plugin/x/c/two.ts": 'await import("../a/two.ts")' })).toEqual([
      "plugin/x/a/one.ts imports plugin/x/b/deep/one.ts",
      "plugin/x/b/two.ts imports plugin/x/c/one.ts",
      "plugin/x/c/two.ts imports plugin/x/a/two.ts",
    ])
  })

  it("a folder that imports a file beside it, which imports the folder", () => {
    const files = { "a/all.ts": 'import "./b/one.ts"', "a/b/two.ts": 'import "../all.ts"' }
    expect(importsOnCycles(files)).toHaveLength(2)
  })

  it("by the linter, any reach for files, programs or variables outside the platform and the entry points", () => {
    const reaches = {
      fs: 'export { rmSync } from "node:fs"',
      promises: 'export { rm } from "node:fs/promises"',
      unprefixed: 'export { rmSync } from "fs"',
      child: 'export { spawn } from "node:child_process"',
      home: 'import { homedir } from "node:os"\nexport const home = homedir()',
      variables: "export const home = process.env.HOME",
      barrel: 'export { Effect } from "effect"',
      harmless: 'import { availableParallelism } from "node:os"\nexport const cores = availableParallelism()',
    }
    const places = ["events/platform/NAME.ts", "plugin/hooks/NAME-main.ts", "events/NAME.ts", "plugin/a/NAME.ts"]
    const folder = scratchFolder()
    copyFileSync(join(root, "biome.json"), join(folder, "biome.json"))
    for (const place of places)
      for (const [name, text] of Object.entries(reaches))
        writeFile(join(folder, "src", place.replace("NAME", name)), text)

    const biome = join(root, "node_modules", "@biomejs", "biome", "bin", "biome")
    const args = [biome, "lint", "--vcs-enabled=false", "--reporter=github", "--max-diagnostics=none", "src"]
    const { stdout } = spawnSync(process.execPath, args, { cwd: folder, encoding: "utf8" })
    const errors = stdout.replaceAll("\\", "/").match(/^::error .*/gm)
    const rejectedIn = (place) =>
      Object.keys(reaches).filter((name) => errors.some((line) => line.includes(place.replace("NAME", name))))
    const allButHarmless = Object.keys(reaches).slice(0, -1)
    const nowhere = ["unprefixed", "barrel"]
    expect(places.map(rejectedIn)).toEqual([nowhere, nowhere, allButHarmless, allButHarmless])
  })
})
