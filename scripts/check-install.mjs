// Installs the package outside the checkout, from `npm pack` and from git, and expects the same finding from each.
// The git install takes the last commit, not the working tree.
import { deepStrictEqual } from "node:assert"
import { execFileSync } from "node:child_process"
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { cli, scratchEnvironment } from "./scratch.mjs"

const root = join(import.meta.dirname, "..")
const session = join(root, "test", "fixtures", "recorded", "00000000-0000-4000-8000-000000000002.jsonl")
const scratch = mkdtempSync(join(tmpdir(), "vibesenpai-install-"))

const run = (command, args, options) => execFileSync(command, args, { encoding: "utf8", stdio: "pipe", ...options })

const findingsFrom = (name, bin) => {
  const home = join(scratch, `${name}-home`)
  const options = { cwd: home, env: scratchEnvironment(home) }
  run(bin, ["scan", "--source", session], options)
  return JSON.parse(run(bin, ["insights", "--all", "--json"], options)).findings
}

const install = (name, from) => {
  const folder = join(scratch, name)
  mkdirSync(folder)
  writeFileSync(join(folder, "package.json"), '{ "private": true }\n')
  run("npm", ["install", "--no-audit", "--no-fund", "--prefer-offline", from], { cwd: folder })
  run(process.execPath, ["--input-type=module", "--eval", 'import "vibesenpai"'], { cwd: folder })
  return join(folder, "node_modules", ".bin", "vibesenpai")
}

// CI may check out a shallow or detached commit, which npm cannot clone by its path.
const committedCopy = () => {
  const copy = join(scratch, "repository")
  run("git", ["init", "--quiet", "--initial-branch=main", "--bare", copy])
  run("git", ["fetch", "--quiet", "--update-shallow", root, "HEAD:refs/heads/main"], { cwd: copy })
  return `git+${pathToFileURL(copy)}`
}

try {
  run("npm", ["pack", "--pack-destination", scratch], { cwd: root })
  const tarball = join(scratch, readdirSync(scratch)[0])
  const expected = findingsFrom("checkout", cli)
  deepStrictEqual(
    expected.map(({ kind }) => kind),
    ["edit_retry"],
  )
  for (const [name, from] of Object.entries({ tarball, git: committedCopy() })) {
    deepStrictEqual(findingsFrom(name, install(name, from)), expected)
    console.log(`Installed from ${name}: the same finding.`)
  }
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
