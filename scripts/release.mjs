// Writes the built plugin to a folder that, committed to a repository of its own, is a marketplace for Claude Code.
//   npm run release [-- FOLDER]
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { join, resolve } from "node:path"

const root = join(import.meta.dirname, "..")
const [given] = process.argv.slice(2)
const folder = given ? resolve(process.env.INIT_CWD ?? "", given) : join(root, "release")

const manifestIn = (plugin) => {
  const path = join(plugin, ".claude-plugin", "plugin.json")
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {}
}

mkdirSync(folder, { recursive: true })
const replaced = readdirSync(folder).filter((name) => name !== ".git")
const before = manifestIn(folder)
if (replaced.length > 0 && before.name !== "vibesenpai") {
  console.error(`${folder} holds files that are not an earlier release. Give an empty folder.`)
  process.exit(1)
}

for (const name of replaced) rmSync(join(folder, name), { recursive: true })
cpSync(join(root, "dist", "plugin"), folder, { recursive: true })
// The bundles must reach Windows byte for byte.
writeFileSync(join(folder, ".gitattributes"), "* -text\n")

const { version } = manifestIn(folder)
console.log(`Wrote vibesenpai ${version} to ${folder}. Commit it as the root of a repository.`)
if (before.version === version)
  console.log(`It replaces another ${version}. Claude Code updates a plugin only when its version changes.`)
