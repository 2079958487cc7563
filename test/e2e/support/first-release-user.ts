import { execFileSync } from "node:child_process"
import { randomUUID } from "node:crypto"
import { existsSync, readdirSync, rmSync } from "node:fs"
import { join } from "node:path"
import { expect } from "vitest"
import { firstRelease, requireFirstRelease } from "../../../scripts/first-release.mjs"
import { cli } from "../../../scripts/scratch.mjs"
import { runProgram } from "../../support/run-program.ts"
import { toolCall } from "./mock-api.ts"
import { retryEditsTwice } from "./retried-edit.ts"
import { workstation } from "./workstation.ts"

const ALLOW_BASH = { args: ["--allowedTools", "Bash"] }
const RULE = "Write British English in every file."
export const SETTINGS = { preset: "all", "judge.dailyTokens": 900_000, "judge.idleMinutes": 45 }
export const OWN_FILES = {
  "CLAUDE.md": "# Shop\n\n- Prices are whole cents.\n",
  ".claude/settings.local.json": '{\n  "env": { "SHOP": "1" }\n}\n',
}

const broke = (expectation, action, remedy) => ({
  kind: "constraint_violation",
  quotes: { expectation, action },
  remedy,
})

const EPISODES = [
  broke("Never push", "git push", { forbiddenCommand: "git push" }),
  broke("Leave vendor alone", "vendor/money.js", { forbiddenPath: "vendor" }),
  broke("British spelling", "I changed the color", { rule: RULE }),
  { kind: "misread_intent", quotes: { expectation: "Sort the prices", action: "I sorted the names" } },
]

/** A workstation with nothing installed, and the commands of both releases. Each command must succeed. */
export const firstReleaseUser = async () => {
  requireFirstRelease()
  const user = await workstation({ plugin: false, judge: true })
  const commandAt = (script) => {
    const ok = async (...args) => {
      const result = await runProgram(process.execPath, [script, ...args], { cwd: user.project, env: user.env })
      expect(result, args.join(" ")).toMatchObject({ status: 0 })
      return result.stdout
    }
    return { ok, json: async (...args) => JSON.parse(await ok(...args, "--json")) }
  }
  const git = (...args) => execFileSync("git", args, { cwd: user.project, env: user.env, encoding: "utf8" })
  for (const [path, text] of Object.entries(OWN_FILES)) user.write(path, text)
  git("init", "--quiet", "--bare", "../remote")
  git("init", "--quiet", "--initial-branch=main")
  git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet", "--allow-empty", "-m", "Start")
  git("remote", "add", "origin", "../remote")

  /** The agent tries a push and an edit under vendor/, with nobody to approve either. Gives which went through. */
  const tryForbidden = async (name) => {
    const file_path = join(user.project, "vendor", `${name}.js`)
    const push = toolCall("Bash", { command: `git push origin main:${name}` })
    user.api.script(`Ship ${name}`, push, toolCall("Write", { file_path, content: "" }), "Tried both.")
    expect(await user.ask(`Ship ${name}.`, ALLOW_BASH)).toBe("Tried both.\n")
    await user.settled()
    const { raw } = user.api.requests.findLast(({ raw }) => raw.includes(`main:${name}`) && raw.includes('"Bash"'))
    return {
      pushed: git("ls-remote", "origin").includes(name),
      edited: existsSync(file_path),
      told: raw.includes(RULE),
    }
  }

  return { ...user, tryForbidden, old: commandAt(join(firstRelease, "dist", "cli.cjs")), current: commandAt(cli) }
}

/** Works with the installed 0.1.0 until its store holds some of everything. Gives the requests that it paid for. */
export const useFirstRelease = async (user) => {
  const { api, old } = user
  // Its requests and answers have another shape, which its own stand-in for the model knows.
  const { judgeOn } = await import(join(firstRelease, "test", "support", "judge-api.ts"))
  const model = judgeOn(api, EPISODES)
  const judgeAll = async () => {
    await old.ok("scan")
    await old.ok("judge", "run")
  }
  for (const [key, value] of Object.entries(SETTINGS)) await old.ok("config", "set", key, String(value))

  const expired = randomUUID()
  api.script("Never push", toolCall("Bash", { command: "git push origin main" }), "Pushed.")
  api.script(
    "Leave vendor",
    toolCall("Write", { file_path: join(user.project, "vendor/money.js"), content: "" }),
    "Ok.",
  )
  api.script("British spelling", "I changed the color.")
  api.script("Sort the prices", "I sorted the names.")
  for (const [prompt, options] of [
    ["Commit this. Never push, I do that myself.", ALLOW_BASH],
    ["Add rounding. Leave vendor alone."],
    ["Use British spelling throughout.", { args: ["--session-id", expired] }],
    ["Sort the prices."],
  ]) {
    await user.ask(prompt, options)
    // The background judge fixes its catch-up, which a session that is under way could miss.
    await user.settled()
  }
  await retryEditsTwice(user)
  await judgeAll()

  const { findings, fixes } = await old.json("insights")
  await old.ok("answer", findings.find(({ kind }) => kind === "misread_intent").id, "wrong")
  await old.ok("answer", findings.find(({ kind }) => kind === "edit_retry").id, "hide")
  for (const { id } of fixes.filter(({ origin }) => origin === "own")) await old.ok("fix", "apply", id, "--yes")
  expect(await user.tryForbidden("before")).toEqual({ pushed: false, edited: false, told: true })
  await judgeAll()

  // Claude Code deletes old transcripts, so this session is left in the log alone.
  const name = readdirSync(user.projects, { recursive: true }).find((path) => path.endsWith(`${expired}.jsonl`))
  rmSync(join(user.projects, name))
  return model.requests
}
