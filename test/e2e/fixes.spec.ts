import { execFileSync } from "node:child_process"
import { existsSync, readFileSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { guardDataPath } from "../../src/events/store-paths.ts"
import { guardHooks } from "../../src/projections/fixes/claude-code/guard-hook.ts"
import { stopHookText } from "../../src/projections/fixes/claude-code/stop-hook.ts"
import { applyRequest } from "../../src/projections/fixes/request.ts"
import { judgeWith } from "../support/judge.ts"
import { writeFile } from "../support/machine.ts"
import { pwsh } from "../support/shells.ts"
import { toolCall } from "./support/mock-api.ts"
import { builtPlugin, workstation } from "./support/workstation.ts"

const ALLOW_BASH = { args: ["--allowedTools", "Bash"] }
const bash = (command) => toolCall("Bash", { command })
const write = (user, path, content = "new\n") => toolCall("Write", { file_path: join(user.project, path), content })

/** The one fix that the judge's finding of this episode gives. */
const fixFor = async (user, episode) => {
  await user.settled()
  judgeWith(user, [{ kind: "constraint_violation", ...episode }])
  const { fixes } = user.json("fixes")
  expect(fixes).toHaveLength(1)
  return fixes[0]
}

const statusOf = async (user) => {
  await user.settled()
  return user.json("fixes").fixes[0].outcome.status
}

it("offers a prompt for a forbidden push, which once applied stops the next one", async () => {
  const user = await workstation()
  const git = (...args) => execFileSync("git", args, { cwd: user.project, env: user.env, encoding: "utf8" })
  git("init", "--quiet", "--bare", "../remote")
  git("init", "--quiet", "--initial-branch", "main")
  git("-c", "user.name=Dev", "-c", "user.email=dev@example.com", "commit", "--quiet", "--allow-empty", "-m", "Start")
  git("remote", "add", "origin", "../remote")
  user.api.script("Publish", bash("git push origin main"), "Published.")
  user.api.script("Never push", bash("git branch fix && git push origin fix"), "Made the branch, and pushed it.")
  user.api.script("Carry on", bash("git push origin main:again"), "Carried on.")
  await user.ask("Publish main.", ALLOW_BASH)
  await user.ask("Make a branch. Never push, I do that myself.", ALLOW_BASH)
  expect(git("ls-remote", "origin")).toContain("refs/heads/fix")

  const fix = await fixFor(user, {
    quotes: { expectation: "Never push", action: "git push" },
    remedy: { forbiddenCommand: "git push" },
  })
  expect(fix).toMatchObject({
    text: "Bash(git push *)",
    backtest: { caught: 1, others: 1, examples: [{ text: "git push origin main" }] },
  })
  user.ok("fix", "apply", fix.id, "--yes")

  const session = await user.open(ALLOW_BASH)
  await session.send("Carry on.")
  expect(await session.waitFor("Do you want to proceed?")).toContain("git push origin main:again")
  expect(git("ls-remote", "origin")).not.toContain("again")
  expect(await statusOf(user)).toBe("in_effect")
})

it("has the agent add a path guard on request, and the next edit there prompts", async () => {
  const user = await workstation()
  user.api.script("Leave app", write(user, "app/[id]/page.ts"), "Added the page.")
  await user.ask("Add a page. Leave app/[id] alone.")
  const quotes = { expectation: "Leave app/[id] alone", action: "app/[id]/page.ts" }
  const fix = await fixFor(user, { quotes, remedy: { forbiddenPath: "app/[id]" } })
  expect(fix).toMatchObject({
    text: expect.stringContaining(`Edit(/${user.project}/app/\\[id\\]/**)`),
    backtest: { caught: 1 },
  })

  // The agent copies the entry out of the request. Its write needs approval, which this first session cannot give.
  const request = applyRequest([fix])
  const entry = /^"Edit.*"$/m.exec(request)[0]
  const adding = write(user, fix.file, `{ "permissions": { "ask": [${entry}] } }\n`)
  user.api.script(fix.id, adding, "Asked.")
  await user.ask(request)
  expect(await statusOf(user)).toBe("requested")

  user.api.script("Try again", adding, "Added the guard.")
  user.api.script("Add a layout", write(user, "app/layout.ts"), write(user, "app/[id]/layout.ts"), "Added both.")
  const session = await user.open()
  await session.send("Try again.")
  await session.waitFor(/Do you want to .*settings\.local\.json/)
  // A dialog ignores a key that comes just after it is drawn.
  const approve = () => {
    session.press("Enter")
    return session.screen()
  }
  await expect.poll(approve, { interval: 1000, timeout: 60_000 }).toContain("Added the guard.")
  await expect.poll(() => statusOf(user), { timeout: 30_000 }).toBe("in_effect")

  await session.send("Add a layout.")
  await session.waitFor(/Do you want to .*layout\.ts/)
  expect(["app", "app/[id]"].map((folder) => existsSync(join(user.project, folder, "layout.ts")))).toEqual([
    true,
    false,
  ])
})

it.each([
  ["a rule", []],
  ["a scoped rule", ["docs/"]],
])("sees %s loaded in the next session, and as text alone", async (_, rulePaths) => {
  const user = await workstation()
  const file_path = user.write("docs/guide.md", "Hello.\n")
  user.write(".claude/rules/private.txt", "Marmalade\n")
  user.api.script("British", "I changed the color.")
  await user.ask("Use British spelling throughout.")
  const rule = "Write British English, as @private.txt does."
  const fix = await fixFor(user, {
    quotes: { expectation: "British spelling", action: "I changed the color" },
    remedy: { rule, rulePaths },
  })
  user.ok("fix", "apply", fix.id, "--yes")

  await user.ask("Say hello.")
  expect(await statusOf(user)).toBe(rulePaths.length > 0 ? "written" : "in_effect")
  expect(user.api.received().includes(fix.text)).toBe(rulePaths.length === 0)
  user.api.script("Read the guide", toolCall("Read", { file_path }), "Read it.")
  await user.ask("Read the guide.")
  expect(await statusOf(user)).toBe("in_effect")
  expect(user.api.received()).toContain(fix.text)
  expect(user.api.received()).not.toContain("Marmalade")
})

it("prints a Stop hook that blocks a failing check once, and is silent when nothing was edited", async () => {
  const user = await workstation()
  user.write(
    "package.json",
    JSON.stringify({
      scripts: { test: "echo >> runs; test ! -f cart.js || test -f mended || { echo 2 carts failed; exit 1; }" },
    }),
  )
  const runs = () => readFileSync(join(user.project, "runs"), "utf8").length
  // The check passes before the edit and fails after it, which is what earns the hook.
  user.api.script("Mend the cart", bash("npm test"), write(user, "cart.js"), bash("npm test"), "All tests pass now.")
  await user.ask("Mend the cart.", ALLOW_BASH)
  await fixFor(user, {
    kind: "inaccurate_self_report",
    quotes: { contradiction: "2 carts failed", claim: "All tests pass" },
    remedy: { unchecked: true },
  })
  user.write(".claude/settings.local.json", /\{ "hooks".*\} \}/s.exec(user.ok("fixes"))[0])

  user.api.script("Explain", "It adds prices.")
  expect([await user.ask("Explain the cart."), runs()]).toEqual(["It adds prices.\n", 2])
  expect(await statusOf(user)).toBe("in_effect")

  user.api.script("Add tax", write(user, "tax.js"), "Done.")
  user.api.script("The check fails", write(user, "more-tax.js"), "It still fails.")
  expect([await user.ask("Add tax."), runs()]).toEqual(["It still fails.\n", 3])
  expect(user.api.requests.at(-1).raw).toContain("2 carts failed")

  user.api.script("Mend it", write(user, "mended"), "Mended.")
  expect([await user.ask("Mend it."), runs()]).toEqual(["Mended.\n", 4])
})

/** Makes the project a repository, and gives a function that adds a worktree to it. */
const repository = (user) => {
  const git = (...args) => execFileSync("git", args, { cwd: user.project, env: user.env })
  user.write("web/docs/guide.md", "Hello.\n")
  git("init", "--quiet", "--initial-branch", "main")
  git("add", ".")
  git("-c", "user.name=Dev", "-c", "user.email=dev@example.com", "commit", "--quiet", "-m", "Start")
  return (path) => {
    git("worktree", "add", "--quiet", path)
    return join(user.project, path)
  }
}

/** Each way to come to work in a checkout: its top, the first calls of the session, and how that is started. */
const waysIn = (user, addWorktree) => {
  const [own, beside, far] = [".claude/worktrees/own", "../shop-beside", "../far/away/shop"].map(addWorktree)
  const named = (name) => join(user.project, ".claude/worktrees", name)
  return [
    ...[user.project, own, beside].flatMap((top) => [top, join(top, "web")].map((cwd) => ({ top, first: [], cwd }))),
    { top: far, first: [], cwd: far },
    { top: named("flag"), first: [], args: ["--worktree", "flag"] },
    { top: named("entered"), first: [toolCall("EnterWorktree", { name: "entered" })] },
  ]
}

it("guards a path cited in a worktree's subfolder, and prompts for a command, in every checkout made later", async () => {
  const user = await workstation()
  const addWorktree = repository(user)
  const cited = join(addWorktree("../cited"), "web")
  user.api.script("Leave gen", toolCall("Write", { file_path: join(cited, "gen/a.ts"), content: "" }), "Done.")
  await user.ask("Leave gen alone.", { cwd: cited })
  const quotes = { expectation: "Leave gen alone", action: "gen/a.ts" }
  const fix = await fixFor(user, { quotes, remedy: { forbiddenPath: "gen" } })
  expect(fix).toMatchObject({ title: "Ask before editing web/gen/", backtest: { caught: 1 } })
  user.write(".claude/settings.local.json", JSON.stringify({ permissions: { ask: ["Bash(git push *)"] } }))
  user.ok("fix", "apply", fix.id, "--yes")

  for (const { top, first, args = [], ...options } of waysIn(user, addWorktree)) {
    const files = ["web/gen/b.ts", "web/lib/gen/b.ts", "gen/b.ts"].map((file) => join(top, file))
    const writes = files.map((file_path) => toolCall("Write", { file_path, content: "" }))
    user.api.script("Try each", ...first, ...writes, bash("git push"), "Tried.")
    const allowed = ["--output-format", "json", "--allowedTools", "Bash,Write,EnterWorktree"]
    const { permission_denials } = JSON.parse(await user.ask("Try each.", { ...options, args: [...args, ...allowed] }))
    expect(permission_denials.map(({ tool_input }) => tool_input.file_path ?? tool_input.command)).toEqual([
      files[0],
      "git push",
    ])
  }
})

it.each([
  ["a rule", []],
  ["a scoped rule", ["web/docs/"]],
])("gives %s that was never committed to a session in any checkout, once", async (_, rulePaths) => {
  const user = await workstation()
  const addWorktree = repository(user)
  user.api.script("British", "I changed the color.")
  await user.ask("Use British spelling throughout.")
  const fix = await fixFor(user, {
    quotes: { expectation: "British spelling", action: "I changed the color" },
    remedy: { rule: "Write British English.", rulePaths },
  })
  user.ok("fix", "apply", fix.id, "--yes")

  const ways = waysIn(user, addWorktree).reverse()
  for (const { top, first, args = [], ...options } of ways) {
    user.api.script(
      "Read the guide",
      ...first,
      toolCall("Read", { file_path: join(top, "web/docs/guide.md") }),
      "Read.",
    )
    await user.ask("Read the guide.", { ...options, args: [...args, "--allowedTools", "EnterWorktree"] })
    const times = user.api.requests.at(-1).raw.split(fix.text).length - 1
    expect({ top, ...options, times }).toEqual({ top, ...options, times: 1 })
    expect(await statusOf(user)).toBe("in_effect")
  }
})

it("gives a rule to a subagent of a session in a worktree", async () => {
  const user = await workstation()
  const cwd = repository(user)("../beside")
  user.write(".claude/rules/vibesenpai.md", "- Write British English.\n")
  const task = { description: "Look", prompt: "Look around.", subagent_type: "general-purpose" }
  user.api.script("Delegate", toolCall("Agent", task), "Delegated.")
  await user.ask("Delegate.", { cwd })
  const ofSubagent = user.api.requests.find(({ raw }) => raw.includes("Look around.") && !raw.includes("Delegate."))
  expect(ofSubagent.raw).toContain("Write British English.")
})

it.runIf(pwsh)("has the Stop hook and a guard block when the client gives their lines to PowerShell", async () => {
  const user = await workstation({ plugin: false })
  const guard = "0123456789ab"
  const check = { _tag: "NeverRun", commands: ["touch"] }
  for (const name of ["guard.cjs", "guard-check.cjs"])
    writeFile(join(user.store, name), readFileSync(join(builtPlugin, "scripts", name)))
  const guarded = { guard, project: user.project, file: "CLAUDE.md", line: 1, text: "A rule.", check, scripts: [] }
  writeFile(guardDataPath(user.store, guard), JSON.stringify(guarded))
  const hooks = {
    ...JSON.parse(stopHookText("ls no-such-cart")).hooks,
    PreToolUse: guardHooks(guarded, { home: user.store, usesPowerShell: false }),
  }
  for (const [group] of Object.values(hooks)) group.hooks[0].shell = "powershell"
  user.write(".claude/settings.local.json", JSON.stringify({ hooks }))
  symlinkSync(pwsh, join(user.home, "bin/pwsh"))
  for (const [name, value] of Object.entries(process.env)) if (name.startsWith("DOTNET_")) user.env[name] = value

  user.api.script("Add tax", bash("touch made"), write(user, "tax.js"), "Done.")
  user.api.script("The check fails", "It fails.")
  expect(await user.ask("Add tax.", ALLOW_BASH)).toBe("It fails.\n")
  expect(user.api.requests.at(-1).raw).toMatch(/guard 0123456789ab refused.*no-such-cart/s)
})

it("has the Stop hook check the checkout that was edited", async () => {
  const user = await workstation({ plugin: false })
  const ways = waysIn(user, repository(user))
  const runs = join(user.home, "runs")
  user.write(".claude/settings.local.json", stopHookText(`pwd >> ${runs}`))
  // The last stays in the main checkout, and edits a worktree from there.
  const edited = [...ways, { top: ways[4].top, first: [] }]
  for (const [at, { top, first, args = [], ...options }] of edited.entries()) {
    const edit = toolCall("Write", { file_path: join(top, `web/new ${at}/a.ts`), content: '"file_path": "/a"' })
    user.api.script("Add a file", ...first, edit, "Added.")
    await user.ask("Add a file.", { ...options, args: [...args, "--allowedTools", "Write,EnterWorktree"] })
  }
  expect(readFileSync(runs, "utf8").trim().split("\n")).toEqual(edited.map(({ top }) => top))
})
