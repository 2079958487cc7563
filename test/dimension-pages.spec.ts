import { readFileSync } from "node:fs"
import { expect, it } from "vitest"
import { DIMENSIONS } from "../src/projections/findings/presets.ts"
import { kindRule } from "../src/projections/fixes/kind-fixes.ts"

const read = (name) => readFileSync(new URL(`../docs/dimensions/${name}`, import.meta.url), "utf8")

it.for(Object.entries(DIMENSIONS))(
  "the page on %s gives the code's name, preset and rule",
  ([kind, { label, preset }]) => {
    const name = `${kind.replaceAll("_", "-")}.md`
    const page = read(name)
    expect(page.match(/(?<=^#+ ).*/gm)).toEqual([
      label,
      "Dimension",
      "Description",
      "Example conversation",
      "How it is detected",
      "Fixes",
    ])
    expect(page.replace(/ +/g, " ")).toMatch(new RegExp(`\\| \`${kind}\` \\| \\w+ \\| \`${preset}\` \\|`))
    expect(/^> (.*)/m.exec(page)?.[1]).toBe(kindRule({ kind }))
    expect(read("README.md")).toMatch(new RegExp(`\\[${label}\\]\\(${name}\\).*\`${preset}\``))
  },
)
