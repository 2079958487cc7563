import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { packagesOf, withNotices } from "../../scripts/build/notices.mjs"

const read = (...path: string[]) => readFileSync(join(...path), "utf8")

it("finds the package of each bundled file, and none for our own", () => {
  const files = [
    "src/index.ts",
    "node_modules/effect/dist/Schema.js",
    "node_modules/effect/dist/Effect.js",
    "node_modules/@scope/outer/index.js",
    "node_modules/@scope/outer/node_modules/inner/lib/index.js",
  ]
  expect(packagesOf(files)).toEqual([
    "node_modules/@scope/outer",
    "node_modules/@scope/outer/node_modules/inner",
    "node_modules/effect",
  ])
})

it("adds notices as one ASCII comment, and none to a bundle of our own code alone", () => {
  const added = withNotices("run()\n", ["node_modules/marked"]).slice("run()\n".length)
  expect(added).toMatch(/^\/\*![\n\t -~]+John Gruber[\n\t -~]+$/)
  expect(added.indexOf("*/")).toBe(added.length - "*/\n".length)
  expect(withNotices("run()\n", [])).toBe("run()\n")
})

it("ends every bundle that holds Effect's code with Effect's licence", () => {
  const bundles = readdirSync("dist", { recursive: true, encoding: "utf8" }).filter((path) => /\.c?js$/.test(path))
  const withEffect = bundles.filter((path) => read("dist", path).includes('"~effect/'))
  expect(withEffect).toEqual(expect.arrayContaining(["index.js", join("plugin", "scripts", "hook.cjs")]))
  const licence = read("node_modules/effect/LICENSE").trim()
  expect(withEffect.filter((path) => !read("dist", path).includes(licence))).toEqual([])
})

it.each([
  ["sdk.cjs", "@anthropic-ai/sdk/LICENSE"],
  ["sdk.cjs", "@anthropic-ai/sdk/src/internal/qs/LICENSE.md"],
  ["sdk.cjs", "fast-sha256/LICENSE"],
  ["commands.cjs", "jsonc-parser/LICENSE.md"],
  ["guard-check.cjs", "unbash/LICENSE"],
])("%s and both files of notices hold %s", (script, licenceFile) => {
  const licence = read("node_modules", licenceFile).replaceAll("\r\n", "\n").trim()
  for (const path of [`plugin/scripts/${script}`, "plugin/THIRD-PARTY-NOTICES.txt", "THIRD-PARTY-NOTICES.txt"])
    expect(read("dist", path).includes(licence), path).toBe(true)
})
