import { execFileSync, spawnSync } from "node:child_process"
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs"
import { join, resolve } from "node:path"
import { describe, expect, it } from "vitest"
import { scratchEnvironment } from "../scripts/scratch.mjs"
import { EVENT_TYPES } from "../src/events/event.ts"
import { VERSION } from "../src/plugin/version.ts"
import { scratchFolder, writeFile } from "./support/machine.ts"
import { expectSameViews } from "./support/released-log.ts"
import { runProgram } from "./support/run-program.ts"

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

// The fixture is written under /tmp, so a release is not made on Windows.
describe.skipIf(process.platform === "win32")("with --version", () => {
  const NEXT = `${Number.parseInt(VERSION, 10) + 1}.0.0`
  const changelog = (heading, entry) => `# Changelog\n\n## ${heading}\n\n${entry}\n\n## ${VERSION}\n\nEarlier.\n`
  const ENTRY = "### Problems\n\n- They are ranked."

  /** A repository of this checkout's source as it stands, with `files` in place of its own. */
  const checkout = (files = {}) => {
    const [root, env] = [scratchFolder(), scratchEnvironment(scratchFolder())]
    const git = (...args) => execFileSync("git", args, { cwd: root, env, encoding: "utf8" })
    const listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for (const name of execFileSync("git", listing, { encoding: "utf8" }).split("\0").filter(existsSync))
      cpSync(name, join(root, name))
    symlinkSync(resolve("node_modules"), join(root, "node_modules"))
    for (const [name, text] of Object.entries({ "CHANGELOG.md": changelog("Unreleased", ENTRY), ...files }))
      writeFile(join(root, name), text)
    git("init", "--quiet")
    git("add", "--all")
    git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message=Start")
    return {
      root,
      read: (name) => readFileSync(join(root, name), "utf8"),
      changes: (...flags) => git("status", "--porcelain", ...flags),
      release: (...args) =>
        runProgram(process.execPath, ["scripts/release.mjs", ...args], { cwd: root, env, timeout: 0 }),
    }
  }

  it("sets the version, and writes the changelog's entry, a log and the marketplace", {
    timeout: 600_000,
  }, async () => {
    const { root, read, changes, release } = checkout()
    const { status, stderr } = await release("--version", NEXT)
    expect(status, stderr).toBe(0)
    const fixture = `test/fixtures/logs/${NEXT}/`
    expect(changes()).toBe(` M CHANGELOG.md\n M package-lock.json\n M package.json\n?? ${fixture}\n`)
    expect(read("CHANGELOG.md")).toBe(changelog(NEXT, ENTRY))
    const manifests = ["package.json", "package-lock.json", "release/.claude-plugin/plugin.json"]
    const [manifest, lock, plugin] = manifests.map((name) => JSON.parse(read(name)))
    expect([manifest, lock, lock.packages[""], plugin].map(({ version }) => version)).toEqual(Array(4).fill(NEXT))
    expect(String(execFileSync(process.execPath, [join(root, "release/scripts/cli.cjs"), "--version"]))).toContain(NEXT)

    const log = read(`${fixture}events.ndjson`) + read(`${fixture}seal.ndjson`)
    expect(EVENT_TYPES.filter((tag) => !log.includes(`"_tag":"${tag}"`))).toEqual([])
    expect(log + read(`${fixture}views.json`)).not.toContain(root)
    await expectSameViews(join(root, fixture))
  })

  it("refuses bad input, and changes nothing", async () => {
    const { root, changes, release } = checkout()
    const taken = writeFile(join(scratchFolder(), "notes.txt"), "mine")
    const before = changes("--ignored")
    for (const [args, why] of [
      [[VERSION], "not greater"],
      [["0.0.10"], "not greater"],
      [[`v${NEXT}`], "not a version"],
      [[""], "not a version"],
      [[], "argument missing"],
      [[NEXT, "one", "two"], "Give one folder"],
      [[NEXT, "--force"], "Unknown option"],
      [[NEXT, taken], "is a file"],
      [[NEXT, join(taken, "..")], "not an earlier release"],
      [[NEXT, root], "not an earlier release"],
      [[NEXT, join(root, "dist", "out")], "outside dist"],
    ]) {
      expect(await release("--version", ...args)).toEqual({
        status: 1,
        stdout: "",
        stderr: expect.stringContaining(why),
      })
      expect(changes("--ignored")).toBe(before)
    }
  })

  it.for(["README.md", "notes.txt"])("refuses while %s is not committed", async (name) => {
    const { root, changes, release } = checkout()
    writeFile(join(root, name), "Draft")
    const before = changes("--ignored")
    expect(await release("--version", NEXT)).toMatchObject({ status: 1, stderr: expect.stringContaining(name) })
    expect(changes("--ignored")).toBe(before)
  })

  it.for([
    [
      "an unreleased section of headings alone",
      { "CHANGELOG.md": changelog("Unreleased", "### Problems") },
      /no change/,
    ],
    ["no unreleased section", { "CHANGELOG.md": changelog("Notes", ENTRY) }, /no change/],
    ["a log of that version", { [`test/fixtures/logs/${NEXT}/events.ndjson`]: "" }, /never released/],
    ["a step that fails", { "scripts/log-fixture.ts": 'throw new Error("No log.")' }, /No log\..*as it was/s],
  ])("leaves a checkout with %s as it was", async ([, files, why]) => {
    const { root, changes, release } = checkout(files)
    expect(await release("--version", NEXT)).toMatchObject({ status: 1, stderr: expect.stringMatching(why) })
    expect([changes(), existsSync(join(root, "release"))]).toEqual(["", false])
  })
})
