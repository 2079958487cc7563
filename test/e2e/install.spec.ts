import { execSync } from "node:child_process"
import { cpSync, existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { eventually } from "../support/eventually.ts"
import { writeFile } from "../support/machine.ts"
import { runProgram } from "../support/run-program.ts"
import { publishedRelease } from "./support/release.ts"
import { retryAnEdit } from "./support/retried-edit.ts"
import { builtPlugin, workstation } from "./support/workstation.ts"

const VERSION = JSON.parse(readFileSync("package.json", "utf8")).version

const fresh = async (options = {}) => {
  const user = await workstation({ plugin: false, ...options })
  const succeed = async (...args) => {
    const result = await user.vibesenpai(args)
    expect(result).toMatchObject({ status: 0, stderr: "" })
    return result.stdout.replace(/\s+/g, " ")
  }
  return {
    ...{ ...user, succeed },
    folder: join(user.env.CLAUDE_CONFIG_DIR, "vibesenpai-plugin"),
    settings: join(user.env.CLAUDE_CONFIG_DIR, "settings.json"),
    plugins: async () =>
      JSON.parse(await user.claudeOk("plugin", "list", "--json")).filter(({ id }) => id.startsWith("vibesenpai")),
    problems: async () =>
      JSON.parse((await user.vibesenpai(["doctor", "--json"])).stdout)
        .checks.filter(({ status, name }) => status !== "ok" && name !== "sources")
        .map(({ detail, advice }) => `${detail} ${advice}`)
        .join("\n"),
  }
}

/** A copy of the built plugin, with other fields in one of its manifests. */
const alteredPlugin = (user, manifest, fields) => {
  const copy = join(user.home, "download")
  cpSync(builtPlugin, copy, { recursive: true })
  const path = join(copy, ".claude-plugin", manifest)
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), ...fields }))
  return copy
}

it("passes Claude Code's validation, as a plugin and as a marketplace", async () => {
  const user = await fresh()
  for (const manifest of ["plugin.json", "marketplace.json"]) {
    const path = join(builtPlugin, ".claude-plugin", manifest)
    expect(await user.claudeOk("plugin", "validate", "--strict", path)).toContain("Validation passed")
  }
})

it("outlives the copy that it was installed from, is upgraded in place, and keeps the log when uninstalled", async () => {
  const user = await fresh()
  writeFile(user.settings, '{ "model": "sonnet" }')
  const old = alteredPlugin(user, "plugin.json", { version: "0.0.1" })
  writeFile(join(old, "scripts", "dropped.cjs"), "")
  await runProgram(process.execPath, [join(old, "scripts", "cli.cjs"), "install"], { env: user.env })
  rmSync(old, { recursive: true })
  await retryAnEdit(user)
  expect(await user.problems()).toMatch(
    new RegExp(`^The plugin is 0.0.1, and this command is ${VERSION}. Run \`node \\S+ install\`.$`),
  )

  expect(await user.succeed("install")).toContain(`Replaced vibesenpai 0.0.1 with ${VERSION}`)
  expect(await user.plugins()).toMatchObject([{ version: VERSION, enabled: true }])
  expect([existsSync(join(user.folder, "scripts", "dropped.cjs")), await user.problems()]).toEqual([false, ""])
  const fromItself = await runProgram(process.execPath, [join(user.folder, "scripts", "cli.cjs"), "install"], {
    env: user.env,
  })
  expect(fromItself.stdout).toContain("Reinstalled")

  expect(await user.succeed("uninstall")).toContain(user.store)
  expect([await user.plugins(), existsSync(user.folder)]).toEqual([[], false])
  expect(JSON.parse(readFileSync(user.settings, "utf8")).model).toBe("sonnet")
  expect(readFileSync(user.settings, "utf8")).not.toContain("vibesenpai")
  expect(user.json("insights", "--all").findings).toHaveLength(1)
  expect(await user.succeed("uninstall")).toContain("was not installed")
})

it("is installed from a clone by `npm run install-plugin`, and then finds a problem", async () => {
  const user = await fresh()
  const npm = execSync("command -v npm", { encoding: "utf8" }).trim()
  const env = { ...user.env, npm_config_update_notifier: "false" }
  expect(await runProgram(npm, ["run", "install-plugin"], { env })).toMatchObject({ status: 0 })
  expect(await user.plugins()).toMatchObject([{ version: VERSION, enabled: true }])
  await retryAnEdit(user)
  expect(user.json("insights", "--all").findings).toHaveLength(1)
})

it("shows the judge's notice in place of the first session, and uninstalling stops a judge that is running", async () => {
  const user = await fresh({ judge: true })
  expect(await user.succeed("install")).toMatch(
    /billed to your ANTHROPIC_API_KEY at 127\S+, at most 2,000,000 tokens a day/,
  )
  expect(await (await user.open()).waitFor("under way")).not.toContain("billed")
  await user.settled()

  user.ok("config", "set", "judge.transport", "sdk")
  const waiting = []
  const isJudge = ({ output_config }) => output_config?.format?.schema.properties.breakdowns
  user.api.when(isJudge, () => new Promise((answer) => waiting.push(answer)))
  const working = retryAnEdit(user)
  const answer = await eventually(() => waiting[0])
  await user.succeed("uninstall")
  answer('{ "breakdowns": [], "standing": [] }')
  await working
  expect(user.events().at(-1)).toMatchObject({ _tag: "PassInterrupted", job: "judge" })
})

it("mends a plugin that doctor finds disabled, broken or gone", async () => {
  const user = await fresh()
  expect(await user.problems()).toContain("not installed")
  await user.succeed("install")
  const faults = [
    ["is disabled", () => user.claudeOk("plugin", "disable", "vibesenpai@vibesenpai")],
    ["lacks worker.cjs", () => rmSync(join(user.folder, "scripts", "worker.cjs"))],
    ["cannot load it", () => rmSync(user.folder, { recursive: true })],
  ]
  for (const [named, cause] of faults) {
    await cause()
    expect(await user.problems()).toContain(named)
    await user.succeed("install")
    expect(await user.problems()).toBe("")
  }
})

it("has doctor notice that sessions run and hooks do not", async () => {
  const user = await fresh()
  writeFile(user.settings, '{ "disableAllHooks": true }')
  await user.succeed("install")
  await user.ask("Say hello.")
  expect(await user.problems()).toMatch(/no hook has ever run.*disableAllHooks/)
})

it("leaves settings that it cannot read as they are, and shows no notice", async () => {
  const user = await fresh({ judge: true })
  writeFile(user.settings, '{ "model": ')
  const { status, stdout, stderr } = await user.vibesenpai(["install"])
  expect([status, stdout, stderr]).toEqual([1, "", expect.stringMatching(/Invalid JSON.*settings\.json/)])
  expect([readFileSync(user.settings, "utf8"), user.events()]).toEqual(['{ "model": ', []])
})

it.each([
  ["a byte-order mark and CRLF", '\ufeff{\r\n  "model": "sonnet"\r\n}\r\n', "sonnet"],
  ["nothing in them", "", undefined],
])("installs into linked settings with %s", async (_, content, model) => {
  const user = await fresh()
  const dotfile = writeFile(join(user.home, "dotfiles", "settings.json"), content)
  symlinkSync(dotfile, user.settings)
  await user.succeed("install")
  const { enabledPlugins, model: kept } = JSON.parse(readFileSync(dotfile, "utf8").trim())
  expect([enabledPlugins, kept]).toEqual([{ "vibesenpai@vibesenpai": true }, model])
})

it("follows a git release to its next version, and hands over to a local install", async () => {
  const user = await fresh()
  const release = await publishedRelease(user)
  await user.claudeOk("plugin", "install", "vibesenpai", "--marketplace", release.url)
  release.raiseVersion("99.0.0")
  await user.claudeOk("plugin", "marketplace", "update", "vibesenpai")
  await user.claudeOk("plugin", "update", "vibesenpai@vibesenpai")
  expect(await user.problems()).toContain("The plugin is 99.0.0")

  expect(await user.succeed("install")).toContain(`Replaced vibesenpai 99.0.0 with ${VERSION}`)
  expect(await user.plugins()).toMatchObject([{ version: VERSION, readFromFolder: user.folder }])
})

it("does not install a second copy beside one from another marketplace", async () => {
  const user = await fresh()
  await user.claudeOk(
    "plugin",
    "install",
    "vibesenpai",
    "--marketplace",
    alteredPlugin(user, "marketplace.json", { name: "team" }),
  )
  expect((await user.vibesenpai(["install"])).stderr).toContain("already installed as vibesenpai@team")
  await user.succeed("uninstall")
  expect(await user.plugins()).toEqual([])
})
