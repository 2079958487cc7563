import { spawn } from "node:child_process"
import { once } from "node:events"
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { text } from "node:stream/consumers"
import { describe, expect, it, onTestFinished } from "vitest"
import { cli } from "../../../scripts/scratch.mjs"
import { eventually } from "../../support/eventually.ts"
import { ran, slipped, workshop } from "../../support/fixes.ts"
import { machine, writeFile } from "../../support/machine.ts"

const HALT_FIX = join(import.meta.dirname, "..", "..", "support", "halt-fix.cjs")
const [PUSH, FIRST_LINE] = ["Bash(git push *)", "- Leave pushing to me.\n"]
const BEFORE_RENAME = ["logging the intent", "making the draft", "filling the draft", "the rename"]
const STEPS = [...BEFORE_RENAME, "removing the draft", "logging the end", "logging the file"]
const RULES = ["Leave pushing to me.", "Prices are whole cents.", "Write commit subjects in French."]

/** A project with one fix for each of these sessions. */
const shopWith = async (...sessions) => {
  const user = machine()
  const made = workshop()
  const shop = made.project()
  const findings = sessions.map((session) => made.session(...session))
  const listed = (await made.view()).fixes
  const fixes = findings.map((id) => listed.find((fix) => fix.findings.includes(id)))
  renameSync(join(made.root, "store"), user.store)
  const path = join(shop, fixes[0].file)
  const start = (args, halt = undefined) => {
    const haltedFile = join(user.home, "halted")
    rmSync(haltedFile, { force: true })
    const child = spawn(process.execPath, [...(halt ? ["--require", HALT_FIX] : []), cli, "fix", ...args], {
      cwd: shop,
      env: { ...user.env, HALT: JSON.stringify({ ...halt, haltedFile }) },
    })
    onTestFinished(() => void child.kill("SIGKILL"))
    const said = Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")])
    return {
      child,
      halted: () => eventually(() => existsSync(haltedFile)),
      done: said.then(([stdout, stderr]) => (stdout + stderr).replace(/\s+/g, " ")),
    }
  }
  return {
    user,
    shop,
    fixes,
    path,
    start,
    apply: (index, halt = undefined) => start(["apply", fixes[index].id, "--yes"], halt),
    undo: (index, halt = undefined) => start(["undo", fixes[index].id, "--yes"], halt),
    held: () => (existsSync(path) ? readFileSync(path, "utf8") : ""),
    drafts: () => readdirSync(shop, { recursive: true }).filter((name) => name.includes(".tmp")),
    logged: (tag) => user.events("--type", tag).length,
  }
}

const withRules = (count) => shopWith(...RULES.slice(0, count).map((rule) => slipped({ rule })))

describe("racing processes", () => {
  it("all write their own fixes to one file, and all take them out again", async () => {
    const { apply, undo, held, path, drafts, user } = await withRules(3)
    for (let round = 0; round < 4; round++) {
      for (const said of await Promise.all([0, 1, 2].map((fix) => apply(fix).done))) expect(said).toContain("Written.")
      expect(held().trim().split("\n").sort()).toEqual(RULES.map((rule) => `- ${rule}`).sort())
      expect(user.json("fixes", "--all").fixes.map(({ outcome }) => outcome.status)).toEqual(RULES.map(() => "written"))
      for (const said of await Promise.all([0, 1, 2].map((fix) => undo(fix).done))) expect(said).toContain("Undone.")
      expect([existsSync(path), drafts()]).toEqual([false, []])
    }
  })

  it("write the same fix once, and undo it once", async () => {
    const { apply, undo, held, logged } = await withRules(1)
    for (const [act, said, tag, holds] of [
      [apply, "already in place", "FixApplied", FIRST_LINE],
      [undo, "just been undone", "FixUndone", ""],
    ]) {
      const slow = act(0, { step: "logging the intent", signal: "SIGSTOP" })
      await slow.halted()
      await act(0).done
      slow.child.kill("SIGCONT")
      expect(await slow.done).toContain(said)
      expect([held(), logged(tag)]).toEqual([holds, 1])
    }
  })
})

describe.each(STEPS)("a process that stops before %s", (step) => {
  const isMade = !BEFORE_RENAME.includes(step)

  it("and is killed leaves what the next command tidies, reports and can undo", async () => {
    const { user, apply, undo, held, path, drafts, logged } = await shopWith(ran("git push"))
    writeFile(path, "{}\n")
    expect(await apply(0, { step, signal: "SIGKILL" }).done).not.toContain("Written.")
    expect(held().includes(PUSH)).toBe(isMade)
    user.ok("scan")
    expect([drafts(), logged("FixApplied")]).toEqual([[], isMade ? 1 : 0])
    expect(user.json("fixes", "--all").fixes[0].outcome.status).toBe(isMade ? "in_effect" : "waiting")
    expect(await apply(0).done).toContain(isMade ? "already in place" : "Written.")

    await undo(0, { step, signal: "SIGKILL" }).done
    expect(await undo(0).done).toContain(isMade ? "nothing to undo" : "Undone.")
    expect([held(), drafts(), logged("FixUndone")]).toEqual(["{}\n", [], 1])
  })

  it("and wakes later neither blocks nor clobbers another fix", async () => {
    const { apply, undo, held, drafts, logged } = await withRules(2)
    const slow = apply(0, { step, signal: "SIGSTOP" })
    await slow.halted()
    expect(await apply(1).done).toContain("Written.")
    slow.child.kill("SIGCONT")
    expect(await slow.done).toContain("Written.")
    expect([drafts(), logged("FixApplied")]).toEqual([[], 2])
    expect(await undo(1).done).toContain("Undone.")
    expect(held()).toBe(FIRST_LINE)
  })
})

it("an undo that was about to remove the file spares a rule added while it slept", async () => {
  const { apply, undo, held, drafts } = await withRules(2)
  await apply(1).done
  const slow = undo(1, { step: "the rename", signal: "SIGSTOP" })
  await slow.halted()
  await apply(0).done
  slow.child.kill("SIGCONT")
  expect(await slow.done).toContain("Undone.")
  expect([held(), drafts()]).toEqual([FIRST_LINE, []])
})

it("a store that takes no writes leaves the file alone, and one that fails later leaves the fix ours", async () => {
  const { apply, undo, held, path, drafts } = await withRules(1)
  expect(await apply(0, { step: "logging the intent", signal: "EROFS" }).done).not.toContain("Written.")
  expect([existsSync(path), drafts()]).toEqual([false, []])
  await apply(0, { step: "logging the end", signal: "EROFS" }).done
  writeFile(path, `${held()}- Mine.\n`)
  expect(await undo(0).done).toContain("Undone.")
  expect(held()).toBe("- Mine.\n")
})

it("a killed write is found by the file's real place", async () => {
  const { shop, apply, undo, held, drafts } = await withRules(1)
  mkdirSync(join(shop, "config"))
  symlinkSync("config", join(shop, ".claude"))
  await apply(0, { step: "removing the draft", signal: "SIGKILL" }).done
  expect(await undo(0).done).toContain("Undone.")
  expect([held(), drafts()]).toEqual(["", []])
})

it("two projects that reach one file by different paths both get their fixes", async () => {
  const { shop, apply, start, fixes, held } = await shopWith(slipped({ rule: RULES[0] }), [
    ...slipped({ rule: RULES[1] }),
    { name: "shop/app" },
  ])
  mkdirSync(join(shop, "app", ".claude"))
  symlinkSync(join("app", ".claude"), join(shop, ".claude"))
  const slow = apply(0, { step: "the rename", signal: "SIGSTOP" })
  await slow.halted()
  expect(await start(["apply", fixes[1].id, "--yes", "--project", join(shop, "app")]).done).toContain("Written.")
  slow.child.kill("SIGCONT")
  expect(await slow.done).toContain("Written.")
  expect(held()).toBe(`- ${RULES[1]}\n${FIRST_LINE}`)
})

describe("forget", () => {
  it.each(["logging the intent", "making the draft", "the rename", "logging the end"])(
    "of something else, before %s, loses nothing",
    async (step) => {
      const { user, apply, undo, held, drafts } = await withRules(1)
      const slow = apply(0, { step, signal: "SIGSTOP" })
      await slow.halted()
      user.ok("forget", "--before", "2001-01-01", "--yes")
      slow.child.kill("SIGCONT")
      expect(await slow.done).toContain("Written.")
      expect([held(), drafts()]).toEqual([FIRST_LINE, []])
      expect(await undo(0).done).toContain("Undone.")
    },
  )

  it("of the project leaves nothing of a killed write, on disk or in the store", async () => {
    const { user, shop, apply, drafts } = await withRules(1)
    await apply(0, { step: "the rename", signal: "SIGKILL" }).done
    user.ok("forget", "--project", shop, "--yes")
    expect(drafts()).toEqual([])
    expect(user.stored()).not.toMatch(/Leave pushing|\/shop/)
  })

  it("of the project does not let a sleeping write clobber the next", async () => {
    const { user, shop, apply, start, fixes, held } = await withRules(2)
    const asking = start(["apply", fixes[1].id])
    await once(asking.child.stderr, "readable")
    const slow = apply(0, { step: "the rename", signal: "SIGSTOP" })
    await slow.halted()
    user.ok("forget", "--project", shop, "--yes")
    asking.child.stdin.end("y\n")
    expect(await asking.done).toContain("Written.")
    slow.child.kill("SIGCONT")
    await slow.done
    expect(held()).toBe(`- ${RULES[1]}\n${FIRST_LINE}`)
  })
})
