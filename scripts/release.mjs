// Writes the built plugin to a folder that, committed to a repository of its own, is a marketplace for Claude Code.
// With --version, it first makes this checkout that release.
//   npm run release [-- [--version X.Y.Z] [FOLDER]]
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs"
import { join, resolve, sep } from "node:path"
import { parseArgs } from "node:util"
import { dist, plugin, root } from "./build/paths.mjs"
import { raiseVersion } from "./raise-version.mjs"

const manifestIn = (folder) => {
  const path = join(folder, ".claude-plugin", "plugin.json")
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {}
}

const replacedIn = (folder) => (existsSync(folder) ? readdirSync(folder).filter((name) => name !== ".git") : [])

const checkFolder = (folder) => {
  if (existsSync(folder) && !statSync(folder).isDirectory())
    throw new Error(`${folder} is a file. Give an empty folder.`)
  if (`${folder}${sep}`.startsWith(join(dist, sep)))
    throw new Error(`${folder} is removed by every build. Give an empty folder outside dist.`)
  // A checkout of the source may have the plugin's manifest too, and a release has no package.json.
  const isRelease = manifestIn(folder).name === "vibesenpai" && !existsSync(join(folder, "package.json"))
  if (replacedIn(folder).length > 0 && !isRelease)
    throw new Error(`${folder} holds files that are not an earlier release. Give an empty folder.`)
}

const writeMarketplace = (folder) => {
  const before = manifestIn(folder)
  mkdirSync(folder, { recursive: true })
  for (const name of replacedIn(folder)) rmSync(join(folder, name), { recursive: true })
  cpSync(plugin, folder, { recursive: true })
  // The bundles must reach Windows byte for byte.
  writeFileSync(join(folder, ".gitattributes"), "* -text\n")

  const { version } = manifestIn(folder)
  console.log(`Wrote vibesenpai ${version} to ${folder}. Commit it as the root of a repository.`)
  if (before.version === version)
    console.log(`It replaces another ${version}. Claude Code updates a plugin only when its version changes.`)
}

try {
  const { values, positionals } = parseArgs({ options: { version: { type: "string" } }, allowPositionals: true })
  if (positionals.length > 1) throw new Error("Give one folder: npm run release -- [--version X.Y.Z] [FOLDER]")
  const folder = positionals[0] ? resolve(process.env.INIT_CWD ?? "", positionals[0]) : join(root, "release")
  checkFolder(folder)
  if (values.version === undefined) writeMarketplace(folder)
  else raiseVersion(values.version, () => writeMarketplace(folder))
} catch (error) {
  console.error(error.message)
  process.exit(1)
}
