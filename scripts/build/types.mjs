// The library's type declarations, with those of other packages that they import, since the package depends on none.
import { execFileSync } from "node:child_process"
import { cpSync, rmSync, writeFileSync } from "node:fs"
import { join, relative, sep } from "node:path"
import { packagesOf } from "./notices.mjs"
import { dist, readJson, root } from "./paths.mjs"

const types = join(dist, "types")
const emitted = join(dist, "emitted")

const tsc = (args, options) =>
  execFileSync(process.execPath, [join(root, "node_modules/typescript/bin/tsc"), ...args], { cwd: root, ...options })

// The user's compiler and `@types/node` supply these.
const AMBIENT = /node_modules\/(?:typescript|@typescript|@types|undici-types)\//

const filesReachedFrom = (entry) =>
  tsc(["--ignoreConfig", "--listFilesOnly", "--module", "nodenext", "--types", "node", entry], { encoding: "utf8" })
    .trim()
    .split(/\r?\n/)
    .map((path) => relative(root, path).replaceAll(sep, "/"))
    .filter((path) => !AMBIENT.test(path))

/**
 * Other packages' declarations go in a `node_modules` beside ours, under their own names and versions. No import needs
 * rewriting, and TypeScript takes them for the same types as those of a user's own copy of that version.
 */
export const writeTypes = () => {
  tsc(["-p", "tsconfig.types.json", "--outDir", emitted], { stdio: "inherit" })
  const reached = filesReachedFrom(join(emitted, "index.d.ts"))
  for (const file of reached) {
    const from = join(root, file)
    cpSync(from, join(types, from.startsWith(emitted + sep) ? relative(emitted, from) : file))
  }
  rmSync(emitted, { recursive: true })

  const packages = packagesOf(reached)
  for (const folder of packages) {
    const { name, version, license, type, types: entry, exports } = readJson(root, folder, "package.json")
    const resolvable = { name, version, license, type, types: entry, exports }
    writeFileSync(join(types, folder, "package.json"), `${JSON.stringify(resolvable, null, 2)}\n`)
  }
  return { path: types, packages }
}
