import { spawnSync } from "node:child_process"
import { copyFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { scratchFolder, writeFile } from "./support/machine.ts"

const root = join(import.meta.dirname, "..")
const LAYERS = ["events", "projections", "pipeline", "plugin"]

it("the linter rejects every import of a higher layer, and no other", () => {
  const folder = scratchFolder()
  copyFileSync(join(root, "biome.json"), join(folder, "biome.json"))
  const imports = LAYERS.flatMap((from, level) =>
    LAYERS.map((to, target) => ({ from, to, isUpward: target > level, name: `${from}-to-${to}.ts` })),
  )
  for (const { from, to, name } of imports) {
    writeFile(
      join(folder, "src", from, "feature", name),
      `import { a } from "../../${to}/a.ts"\n\nexport const b = a\n`,
    )
  }
  const biome = join(root, "node_modules", "@biomejs", "biome", "bin", "biome")
  const args = [biome, "lint", "--vcs-enabled=false", "--colors=off", "src"]
  const { status, stderr } = spawnSync(process.execPath, args, { cwd: folder, encoding: "utf8" })
  const rejected = stderr.match(/\w+-to-\w+\.ts(?=:\d+:\d+ lint\/style\/noRestrictedImports)/g)
  expect(status).toBe(1)
  expect(new Set(rejected)).toEqual(new Set(imports.filter(({ isUpward }) => isUpward).map(({ name }) => name)))
})
