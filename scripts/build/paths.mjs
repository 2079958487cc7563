import { readFileSync } from "node:fs"
import { join } from "node:path"

export const root = join(import.meta.dirname, "..", "..")
export const dist = join(root, "dist")
export const plugin = join(dist, "plugin")

export const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"))
export const manifest = readJson(root, "package.json")
