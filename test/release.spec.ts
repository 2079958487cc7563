import { spawnSync } from "node:child_process"
import { existsSync, readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { scratchFolder, writeFile } from "./support/machine.ts"

const release = (folder) => spawnSync(process.execPath, ["scripts/release.mjs", folder], { encoding: "utf8" })

it("replaces an earlier release, keeps its repository, and says when the version is the same", () => {
  const folder = scratchFolder()
  const head = writeFile(join(folder, ".git", "HEAD"), "ref")
  expect(release(folder).stdout).not.toContain("replaces")
  const dropped = writeFile(join(folder, "scripts", "dropped.cjs"), "")
  expect(release(folder).stdout).toContain("only when its version changes")
  expect([existsSync(dropped), readFileSync(head, "utf8")]).toEqual([false, "ref"])
  // With a lockfile, Claude Code would fetch packages when it installs the plugin.
  expect(readdirSync(folder, { recursive: true }).filter((name) => /package|node_modules/.test(name))).toEqual([])
})

it("refuses a folder that holds something else", () => {
  const folder = scratchFolder()
  writeFile(join(folder, "notes.txt"), "mine")
  expect(release(folder)).toMatchObject({ status: 1, stderr: expect.stringContaining("Give an empty folder") })
  expect(readdirSync(folder)).toEqual(["notes.txt"])
})
