// Makes this checkout a new release: its version, its entry in the changelog and its log fixture.
import { execFileSync, spawnSync } from "node:child_process"
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { root } from "./build/paths.mjs"

const read = (name) => readFileSync(join(root, name), "utf8")

const VERSION = /^(?:0|[1-9]\d*)\.(?:0|[1-9]\d*)\.(?:0|[1-9]\d*)$/
const UNRELEASED = /^## Unreleased$/m

const checkVersion = (version) => {
  const current = JSON.parse(read("package.json")).version
  if (!VERSION.test(version)) throw new Error(`"${version}" is not a version. Give three numbers, as in ${current}.`)
  if (version.localeCompare(current, "en", { numeric: true }) <= 0)
    throw new Error(`${version} is not greater than the current version, ${current}.`)
}

const checkTree = () => {
  const changes = execFileSync("git", ["status", "--porcelain", "--untracked-files=normal"], {
    cwd: root,
    stdio: "pipe",
  })
  if (changes.length > 0) throw new Error(`A release is made from a commit. Commit or remove these:\n${changes}`.trim())
}

const changelogOf = (version) => {
  const changelog = read("CHANGELOG.md")
  const [section = ""] = changelog.split(UNRELEASED)[1]?.split(/^## /m) ?? []
  if (section.replace(/^#+ .*$|<!--[\s\S]*?-->/gm, "").trim() === "")
    throw new Error('CHANGELOG.md lists no change under "## Unreleased". Write them there, and commit.')
  return changelog.replace(UNRELEASED, `## ${version}`)
}

/** The build copies the version from package.json into the plugin's manifest and the bundles. */
const manifestsOf = (version) => {
  const [manifest, lock] = ["package.json", "package-lock.json"].map((name) => JSON.parse(read(name)))
  for (const holder of [manifest, lock, lock.packages[""]]) holder.version = version
  const textOf = (json) => `${JSON.stringify(json, null, 2)}\n`
  return { "package.json": textOf(manifest), "package-lock.json": textOf(lock) }
}

const writeAll = (files) => {
  for (const [name, text] of Object.entries(files)) writeFileSync(join(root, name), text)
}

const npmRun = (script) => {
  if (spawnSync(`npm run --silent ${script}`, { cwd: root, shell: true, stdio: "inherit" }).status !== 0)
    throw new Error(`\`npm run ${script}\` failed.`)
}

/** `publish` runs once the new version is built. If anything fails, the checkout is left as it was. */
export const raiseVersion = (version, publish) => {
  checkVersion(version)
  checkTree()
  const fixture = join(root, "test", "fixtures", "logs", version)
  if (existsSync(fixture)) throw new Error(`${fixture} exists. Remove it only if ${version} was never released.`)
  const files = { ...manifestsOf(version), "CHANGELOG.md": changelogOf(version) }
  const before = Object.fromEntries(Object.keys(files).map((name) => [name, read(name)]))

  // Ctrl-C ends the running step, and this process stays to undo the rest.
  process.on("SIGINT", () => undefined)
  try {
    writeAll(files)
    npmRun("log-fixture")
    publish()
  } catch (error) {
    writeAll(before)
    rmSync(fixture, { recursive: true, force: true })
    npmRun("build")
    throw new Error(`${error.message} No release was made, and the checkout is as it was.`)
  }
  console.log(`Set ${version} in ${Object.keys(files).join(", ")}. Commit them here, with the log fixture.`)
}
