import { mkdirSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { worktreeRules } from "../../../src/plugin/hooks/worktree-rules.ts"
import { entryPath, stopsEdit } from "../../../src/projections/fixes/claude-code/permissions.ts"
import { claimedDone, edited, ran, settings, slipped, workshop } from "../../support/fixes.ts"
import { writeFile } from "../../support/machine.ts"

const [RULES, LOCAL] = [".claude/rules/vibesenpai.md", ".claude/settings.local.json"]
const RULE = "Install packages with pnpm, never with npm."
const quiet = (steps) => steps.prompt("Tidy up.").say("Done.")

/** The files by which git ties a worktree to the project. Gives its top. */
const addWorktree = (shop, path) => {
  const top = join(shop.project(), path)
  const name = `.git/worktrees/${path.replace(/\W/g, "")}`
  shop.write(`${name}/commondir`, "../..\n")
  writeFile(join(top, ".git"), `gitdir: ${join(shop.project(), name)}\n`)
  return top
}

describe("a path guard", () => {
  it("names the path in the main checkout, at the top of any worktree, and in the usual places for one", async () => {
    const shop = workshop()
    shop.session(...edited("vendor/a.js", "vendor"))
    expect((await shop.fix()).entries).toEqual([
      `Edit(/${entryPath(shop.project())}/vendor/**)`,
      "Edit(/vendor/**)",
      `Edit(/${entryPath(shop.project())}/.claude/worktrees/*/vendor/**)`,
      `Edit(/${entryPath(shop.root)}/*/vendor/**)`,
    ])
  })

  it.each([".worktrees/try", ".worktrees/feat/cart", ".claude/worktrees/try", "../far/away"])(
    "names the right folder for a session that started in a subfolder of %s",
    async (path) => {
      const shop = workshop()
      shop.session(...edited("gen/a.js", "gen"), { cwd: join(addWorktree(shop, path), "web") })
      expect(await shop.fix()).toMatchObject({ title: "Ask before editing web/gen/", backtest: { caught: 1 } })
    },
  )

  it.each([
    [".claude/worktrees/try/web", ""],
    [".worktrees/feat/cart/web", "web"],
    [".worktrees/feat/cart/web", ".worktrees/feat/cart"],
  ])("names it for the deleted %s, where another session started in %j", async (gone, other) => {
    const shop = workshop()
    shop.write(".git/HEAD", "")
    shop.session(quiet, [], { cwd: join(shop.project(), other) })
    shop.session(...edited("gen/a.js", "gen"), { cwd: join(shop.project(), gone) })
    expect(await shop.fix()).toMatchObject({ title: "Ask before editing web/gen/", backtest: { caught: 1 } })
  })

  it("leaves alone a folder of the same name that sessions in a subfolder edit", async () => {
    const shop = workshop()
    const far = addWorktree(shop, "../far/away")
    shop.session(quiet, [], { cwd: far })
    shop.session((steps) => steps.prompt("Go.").edit("src/a.js"), [], { cwd: join(shop.project(), "web") })
    shop.session(...edited("src/a.js", "src"))
    const { entries, backtest } = await shop.fix()
    expect(backtest).toMatchObject({ caught: 1, others: 0 })
    expect(entries.some((entry) => stopsEdit(entry, join(far, "src/a.js"), { cwd: far }))).toBe(true)
  })

  it("that has only its absolute entry is in effect, and offers the rest", async () => {
    const shop = workshop()
    shop.session(...edited("vendor/a.js", "vendor"))
    const { id, entries } = await shop.fix()
    shop.write(LOCAL, settings({ ask: entries.slice(0, 1) }))
    const inEffect = { id, outcome: { status: "in_effect", file: LOCAL } }
    expect(await shop.fix()).toMatchObject({ ...inEffect, canApply: true, missing: entries.slice(1) })
    shop.write(LOCAL, settings({ ask: entries }))
    expect(await shop.fix()).toMatchObject({ ...inEffect, canApply: false, missing: [] })
  })
})

describe("an entry in place", () => {
  it.each([
    ["Edit(/db/**)", "/home/me/.claude/db/a.sql", "/home/me/shop/db/a.sql"],
    ["Edit(~/shop/db/**)", "/home/me/shop/db/a.sql", "/home/me/shop/~/shop/db/a.sql"],
    ["Edit(./db/**)", "/home/me/shop/web/db/a.sql", "/home/me/.claude/db/a.sql"],
    ["Edit(db/old)", "/home/me/shop/db/old/a.sql", "/home/me/shop/web/db/old/a.sql"],
  ])("as %s in the user's settings stops %s and not %s", (entry, ...files) => {
    const anchors = { cwd: "/home/me/shop", source: "/home/me/.claude", home: "/home/me" }
    expect(files.map((file) => stopsEdit(entry, file, anchors))).toEqual([true, false])
  })

  it.each([
    ["Edit(/db/**)", "waiting"],
    ["Edit(~/shop/db/**)", "in_effect"],
    ["Edit(~/db/**)", "waiting"],
    ["Edit(db/**)", "in_effect"],
  ])("as %s in the user's settings leaves a guard on db %s", async (entry, status) => {
    const shop = workshop()
    shop.session(...edited("db/a.sql", "db"))
    await shop.view()
    const file = { project: "", path: join(shop.root, ".claude/settings.json"), home: shop.root }
    const { fixes } = await shop.viewAfter({
      _tag: "AgentFileRead",
      ...file,
      guards: [entry],
      rules: [],
      hasStopHook: false,
    })
    expect(fixes[0].outcome.status).toBe(status)
  })

  it.each([
    [LOCAL, "Edit(/db/**)", edited("db/a.sql", "db")],
    [".claude/settings.json", "Bash(git push *)", ran("git push")],
  ])("in %s as %s is not enough once sessions start in a subfolder", async (file, entry, session) => {
    const shop = workshop()
    shop.write(".git/HEAD", "")
    shop.write(file, settings({ ask: [entry] }))
    shop.session(...session)
    expect((await shop.fix()).canApply).toBe(false)
    shop.session(quiet, [], { cwd: join(shop.project(), "web") })
    expect((await shop.fix()).canApply).toBe(true)
  })
})

it("gives the Stop hook its check as typed at the top of a checkout", async () => {
  const shop = workshop()
  const cwd = join(addWorktree(shop, "../far"), "web")
  shop.session(...claimedDone(), { cwd })
  expect((await shop.fix()).text).toContain("check = 'cd web && npm test';")
})

describe("a rule", () => {
  const handed = (cwd) =>
    worktreeRules(JSON.stringify({ cwd, hook_event_name: "SessionStart" }))?.hookSpecificOutput.additionalContext

  it("is handed to a worktree that lacks it, and nowhere else", () => {
    const shop = workshop()
    const top = addWorktree(shop, "../far")
    expect(handed(top)).toBeUndefined()
    shop.write(RULES, `- Keep prices in cents.\n- ${RULE}\n`)
    shop.write(".claude/rules/team.md", "- Not ours.\n")
    writeFile(join(top, RULES), "- Keep prices in cents.\r\n")
    expect(handed(top).split("\n").slice(1)).toEqual([`- ${RULE}`])
    expect(handed(shop.project())).toBeUndefined()
  })

  it("is never read through a link", () => {
    const shop = workshop()
    const top = addWorktree(shop, "../far")
    mkdirSync(join(shop.project(), ".claude/rules"), { recursive: true })
    symlinkSync(writeFile(join(shop.root, "private.md"), "- Marmalade\n"), join(shop.project(), RULES))
    expect(handed(top)).toBeUndefined()
  })

  it("in CLAUDE.local.md is not called ignored by a worktree that cannot load it", async () => {
    const shop = workshop()
    shop.write("CLAUDE.local.md", `${RULE}\n`)
    shop.session(quiet)
    await shop.view()
    shop.session(...slipped({ rule: RULE }), { cwd: addWorktree(shop, "../far"), days: 1 })
    expect((await shop.fix()).note).not.toContain("ignored")
    shop.session(...slipped({ rule: RULE }), { days: 2 })
    expect((await shop.fix()).note).toContain("ignored")
  })

  it("is judged only by the worktree sessions that had it", async () => {
    const shop = workshop()
    const cwd = addWorktree(shop, "../far")
    shop.session(...slipped({ rule: RULE }))
    shop.write(RULES, `- ${RULE}\n`)
    const attachment = { type: "hook_additional_context", content: [handed(cwd)] }
    shop.session((steps) => quiet(steps.row({ type: "attachment", attachment })), [], { cwd, days: 1 })
    shop.session(...slipped({ rule: RULE }), { cwd, days: 2 })
    expect((await shop.fix()).outcome).toMatchObject({
      before: { findings: 2, sessions: 2 },
      since: { findings: 0, sessions: 1 },
    })
  })
})
