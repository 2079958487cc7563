import { execFileSync } from "node:child_process"
import { mkdirSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it, onTestFinished, vi } from "vitest"
import { projectFileChanges, userFileChanges } from "../../../src/pipeline/claude-code/instructions/agent-files.ts"
import { setupProjection } from "../../../src/projections/fixes/setup.ts"
import { LAYOUTS, layOut } from "../../support/instruction-layouts.ts"
import { machine, writeFile } from "../../support/machine.ts"

const onDisk = () => {
  const { home, env } = machine()
  for (const name of ["HOME", "USERPROFILE", "CLAUDE_CONFIG_DIR", "VIBESENPAI_MANAGED_FOLDER"])
    vi.stubEnv(name, env[name])
  onTestFinished(() => void vi.unstubAllEnvs())
  const project = join(home, "work", "shop")
  const rules = join(project, ".claude", "rules")
  mkdirSync(rules, { recursive: true })
  const setup = setupProjection.empty()
  const read = () => [...userFileChanges(setup, env.CLAUDE_CONFIG_DIR), ...projectFileChanges(setup, project)]
  return {
    home,
    project,
    rules,
    setup,
    read,
    said: () => read().flatMap((file) => file.rules),
    write: (path, content) => writeFile(join(project, path), content),
  }
}

it.each(Object.entries(LAYOUTS))("reads what Claude Code loads: %s", (_, layout) => {
  const { home, said } = onDisk()
  expect(layOut(home, layout).foundIn(said().join("\n"))).toEqual(layout.loads)
})

it("reads an organization's instructions and entries for every project", () => {
  const { home, read } = onDisk()
  const managed = (path, content) => writeFile(join(home, "managed", path), content)
  managed("CLAUDE.md", "Use pnpm.")
  managed("managed-settings.json", JSON.stringify({ claudeMd: "- Be brief." }))
  managed("managed-settings.d/1.json", JSON.stringify({ permissions: { deny: ["PowerShell(git push *)", "Read"] } }))
  expect(read()).toMatchObject([
    { project: "", rules: ["Be brief."] },
    { project: "", guards: ["PowerShell(git push *)"], home },
    { project: "", rules: ["Use pnpm."] },
  ])
})

it("logs a file again if it was logged without the home folder, and then no more", () => {
  const { home, setup, read, write } = onDisk()
  write("CLAUDE.md", "Use pnpm.")
  const log = (events) => setupProjection.fold(setup, { at: 1, events: () => events })
  log(read().map(({ home: _, ...old }) => old))
  expect(read()).toMatchObject([{ home }])
  log(read())
  expect(read()).toEqual([])
})

it("logs nothing of an imported file that is not prose, under any name", () => {
  const { project, said, write } = onDisk()
  const files = {
    ".env": "STORE=marmalade",
    ".netrc": "machine db login me account marmalade",
    "package.json": '{ "private": "the word is marmalade" }',
    credentials: "the word is marmalade",
    "notes.txt": "Use pnpm, never npm.\n\nmarmalade\n\nset DB = marmalade\n\nlog in with marmalade42",
  }
  for (const [name, text] of Object.entries(files)) write(name, text)
  symlinkSync(".env", join(project, "setup.md"))
  write("CLAUDE.md", `@setup.md @${Object.keys(files).join(" @")}`)
  expect(said()).toContain("Use pnpm, never npm.")
  expect(said().join()).not.toContain("marmalade")
})

describe("gets through", () => {
  it("packages that all link to each other, reading each rule once", () => {
    const { project, rules, said, write } = onDisk()
    const packages = [..."abcdefgh"]
    for (const name of packages) {
      write(`packages/${name}/README.md`, `Package ${name}.`)
      for (const other of packages) symlinkSync(`../${other}`, join(project, "packages", name, other))
    }
    symlinkSync("../../packages/a", join(rules, "shared"))
    symlinkSync("itself", join(rules, "itself"))
    expect(said()).toEqual(packages.map((name) => `Package ${name}.`))
  })

  it.skipIf(process.platform === "win32")("pipes and devices", () => {
    const { home, project, rules, said, write } = onDisk()
    execFileSync("mkfifo", [join(rules, "pipe.md"), join(project, ".claude", "settings.json")])
    write("CLAUDE.md", "Use pnpm.")
    writeFile(join(home, ".claude", "CLAUDE.md"), "@/dev/zero")
    expect(said()).toEqual(["@/dev/zero", "Use pnpm."])
  })
})

describe("our own rules are found", () => {
  it("among more files than are read", () => {
    const { said, write } = onDisk()
    for (let index = 0; index < 5100; index++) write(`.claude/rules/${index}.md`, "Theirs.")
    for (let index = 0; index < 250; index++) write(`.claude/rules/vibesenpai-${index}.md`, `- Ours, ${index}.`)
    expect(said().filter((rule) => rule.startsWith("Ours"))).toHaveLength(250)
  })

  it("in a file with more lines than are kept, and before a user's own words", () => {
    const { setup, said, write } = onDisk()
    const filler = Array.from({ length: 30_000 }, (_, index) => `- Keep to rule number ${index}.\n`).join("")
    write(".claude/rules/vibesenpai.md", `- Use pnpm.\nand so on\n${filler}- Be brief.\n`)
    setup.applied.set("fix", { added: ["Use pnpm."] })
    expect(said()).toEqual(expect.arrayContaining(["Use pnpm.", "Be brief."]))
  })
})
