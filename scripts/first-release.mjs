// Builds release 0.1.0 from its commit and with its own lockfile, for the end-to-end test that upgrades from it.
import { execFileSync, spawnSync } from "node:child_process"
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"

const COMMIT = "fcd10a47e20e6ea3c449e00af2bd9b6adf389943"

import { root } from "./build/paths.mjs"

export const firstRelease = join(root, ".cache", "vibesenpai-0.1.0")
const built = join(firstRelease, "built")

const gitHere = (...args) => spawnSync("git", args, { cwd: root, encoding: "utf8" })
const run = (program, ...args) => execFileSync(program, args, { cwd: firstRelease, stdio: "inherit" })

export const requireFirstRelease = () => {
  if (!existsSync(built))
    throw new Error(`Release 0.1.0 is not built. That needs commit ${COMMIT}, in this clone or in its origin.`)
}

/** Without the commit it builds nothing: the upgrade test then fails, and the others still run. */
export const buildFirstRelease = () => {
  if (existsSync(built)) return
  rmSync(firstRelease, { recursive: true, force: true })
  mkdirSync(firstRelease, { recursive: true })
  // A shallow clone lacks the commit, and is left shallow.
  const source = gitHere("cat-file", "-e", COMMIT).status === 0 ? root : gitHere("remote", "get-url", "origin").stdout
  run("git", "init", "--quiet")
  const fetching = ["fetch", "--quiet", "--depth=1", source.trim(), COMMIT]
  if (spawnSync("git", fetching, { cwd: firstRelease, stdio: "inherit" }).status !== 0) return
  run("git", "checkout", "--quiet", "--detach", COMMIT)
  run("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")
  run(process.execPath, "scripts/build.mjs")
  // Its test support must import this checkout's vitest.
  rmSync(join(firstRelease, "node_modules"), { recursive: true })
  writeFileSync(built, "")
}
