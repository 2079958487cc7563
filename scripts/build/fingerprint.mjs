// Tells whether dist/ was built from the files as they are now.
import { createHash } from "node:crypto"
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { dist, root } from "./paths.mjs"

const FOLDERS = ["src", "scripts/build"]
const FILES = ["package.json", "package-lock.json", "tsconfig.json", "tsconfig.types.json", "LICENSE"]
const saved = join(dist, ".fingerprint")

export const sourcesFingerprint = () => {
  const inFolders = FOLDERS.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((path) => join(folder, path)),
  )
  const hash = createHash("sha256")
  for (const path of [...FILES, ...inFolders].sort()) {
    const file = join(root, path)
    // An editor's lock may be a link to nothing.
    if (statSync(file, { throwIfNoEntry: false })?.isFile()) hash.update(`\0${path}\0`).update(readFileSync(file))
  }
  return hash.digest("hex")
}

export const isBuiltFrom = (fingerprint) => existsSync(saved) && readFileSync(saved, "utf8") === fingerprint

export const markBuiltFrom = (fingerprint) => writeFileSync(saved, fingerprint)
