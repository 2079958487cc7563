import { spawnSync } from "node:child_process"
import { cpSync, readdirSync, readFileSync, symlinkSync } from "node:fs"
import { dirname, join } from "node:path"
import { describe, expect, it, onTestFinished, vi } from "vitest"
import { cli } from "../../../scripts/scratch.mjs"
import { commandAnywhere, hint } from "../../../src/plugin/hints/hint.ts"
import { programFor } from "../../../src/plugin/hints/program.ts"
import { wrap, wrapWords } from "../../../src/plugin/terminal/layout.ts"
import { VERSION } from "../../../src/plugin/version.ts"
import { machine, scratchFolder, writeFile } from "../../support/machine.ts"

const linux = (variables = {}) => ({ variables, home: "/home/ann", platform: "linux" })

describe("the program that a hint names", () => {
  it("is the command on PATH, unless npm only lent it for this run", () => {
    const folder = scratchFolder()
    const [lasting, lent] = ["bin", "node_modules/.bin"].map((bin) =>
      dirname(writeFile(join(folder, bin, "vibesenpai"), "")),
    )
    expect(programFor("/opt/cli.cjs", linux({ PATH: `/nowhere:${lasting}` }))).toBe("vibesenpai")
    expect(programFor("/opt/cli.cjs", linux({ PATH: lent }))).toBe("node /opt/cli.cjs")
  })

  it.each([
    [VERSION, "vibesenpai"],
    ["0.0.1", "node /opt/cli.cjs"],
  ])("is no command of another release, nor a folder: %s", (version, expected) => {
    const folder = scratchFolder()
    writeFile(join(folder, "lib/package.json"), JSON.stringify({ name: "vibesenpai", version }))
    symlinkSync(writeFile(join(folder, "lib/dist/cli.cjs"), ""), join(folder, "vibesenpai"))
    writeFile(join(folder, "code/vibesenpai/README.md"), "")
    expect(programFor("/opt/cli.cjs", linux({ PATH: `${join(folder, "code")}:${folder}` }))).toBe(expected)
  })

  it("is `npm start` in a clone, but not in a report or a script of another package", () => {
    onTestFinished(() => vi.unstubAllEnvs())
    vi.stubEnv("npm_lifecycle_event", "start")
    vi.stubEnv("npm_package_name", "vibesenpai")
    expect([hint("scan"), commandAnywhere("scan")]).toEqual(["`npm start -- scan`", "vibesenpai scan"])
    vi.stubEnv("npm_package_name", "shop")
    expect(hint("scan")).toBe("`vibesenpai scan`")
  })

  it.each([
    ["git+https://example.com/v.git", () => "npx --allow-git=root git+https://example.com/v.git"],
    ["https://example.com/v.tgz", () => "npx --allow-remote=root https://example.com/v.tgz"],
    ["git+ssh://git@example.com/v.git#main", () => "npx --allow-git=root 'git+ssh://git@example.com/v.git#main'"],
    ["file:../../v.tgz", (cache) => `npx file:${cache}/v.tgz`],
    ["git+https://ann:hunter2@example.com/v.git", (_, script) => `node ${script}`],
    ["^0.2.0", (_, script) => `node ${script}`],
  ])("repeats the source that npx was given, but no login or bare name: %s", (source, expected) => {
    const cache = scratchFolder()
    writeFile(join(cache, "_npx/1a/package.json"), JSON.stringify({ dependencies: { vibesenpai: source } }))
    const script = join(cache, "_npx/1a/node_modules/vibesenpai/dist/plugin/scripts/cli.cjs")
    expect(programFor(script, linux())).toBe(expected(cache, script))
  })

  it("is a path that cmd, PowerShell and Git Bash all read, on Windows", () => {
    const windows = { variables: {}, home: String.raw`C:\Users\Ann Lee`, platform: "win32" }
    expect(programFor(String.raw`C:\Users\Ann Lee\p\cli.cjs`, windows)).toBe('node "C:/Users/Ann Lee/p/cli.cjs"')
  })

  it("runs as printed, from a long path with shell characters in it", () => {
    const user = machine()
    const plugin = join(user.home, "Zoë's $HOME & co", "a-long-name-".repeat(8))
    cpSync(join(cli, "../plugin"), plugin, { recursive: true })
    const options = { env: { ...user.env, PATH: `${dirname(process.execPath)}:/usr/bin:/bin` }, encoding: "utf8" }
    const { stdout } = spawnSync(process.execPath, [join(plugin, "scripts/cli.cjs"), "insights"], options)
    const [, command] = /`(.* demo)`/.exec(stdout)
    expect(spawnSync("sh", ["-c", command], options).stdout).toContain("SAMPLE")
  })
})

it("a hint in a session is a slash command, where there is one", () => {
  vi.stubEnv("VIBESENPAI_IN_SESSION", "1")
  onTestFinished(() => vi.unstubAllEnvs())
  expect(["fix undo 1a", "judge on", "judge run", "verify"].map(hint)).toEqual([
    "`/vibesenpai:fix undo 1a`",
    "`/vibesenpai:judge on`",
    "`vibesenpai judge run` in a shell",
    "`vibesenpai verify` in a shell",
  ])
})

it("a hint is never broken across lines, though other code is", () => {
  const text = "Run `vibesenpai fix undo 1a2b3c4d`, not `git checkout -- one two three`."
  for (const lines of [wrap(text, 20), wrapWords(text, 20)])
    expect(lines).toEqual(["Run", "`vibesenpai fix undo 1a2b3c4d`,", "not `git checkout --", "one two three`."])
})

it("no message names the command by itself", () => {
  const source = join(import.meta.dirname, "../../../src")
  const naming = readdirSync(source, { recursive: true })
    // The library's errors are read by programs' authors, and the layout only recognises hints.
    .filter((path) => path.endsWith(".ts") && !/library|layout/.test(path))
    .filter((path) =>
      /^(?!\s*(?:\/\/|\/?\*)).*(?:`vibesenpai [a-z -]+\\?`|: "vibesenpai [a-z -]+")/m.test(
        readFileSync(join(source, path), "utf8"),
      ),
    )
  expect(naming).toEqual([])
})
