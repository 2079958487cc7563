import { readFileSync } from "node:fs"
import { join } from "node:path"

// Every build starts here, and an older Node has no `import.meta.dirname`.
if (import.meta.dirname === undefined) {
  console.error(`vibesenpai needs Node.js 20.20.0 or later, and this is ${process.versions.node}.`)
  process.exit(1)
}

export const root = join(import.meta.dirname, "..", "..")
export const dist = join(root, "dist")
export const plugin = join(dist, "plugin")

export const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"))
export const manifest = readJson(root, "package.json")
