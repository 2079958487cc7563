// Writes a log of today's format, with its views, to test/fixtures/logs/VERSION. Every later release must replay it.
//   npm run log-fixture, which `npm run release -- --version X.Y.Z` runs
// The built CLI writes most of it, from sample sessions and a scripted model. Rare events are appended as literals.
import { spawnSync } from "node:child_process"
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { EVENT_TYPES } from "../src/events/event.ts"
import { guardMarker } from "../src/events/guard-marker.ts"
import { headOf } from "../src/events/log/cursor.ts"
import { applyMarker } from "../src/events/markers.ts"
import { nodeDisk } from "../src/events/platform/disk.ts"
import { logFilePath } from "../src/events/store-paths.ts"
import { eventsOfRun, hookCallOf } from "../src/plugin/hooks/hook-call.ts"
import { VERSION } from "../src/plugin/version.ts"
import { statusProjection } from "../src/projections/status/status.ts"
import { BANNED_PUSH, bannedPush, FALSE_CLAIM, falseClaim, judgeWith, unanswered } from "../test/support/judge.ts"
import { lastingViews } from "../test/support/lasting-views.ts"
import { commitBytes, openAs } from "../test/support/logs.ts"
import { transcript } from "../test/support/transcript.ts"
import { cli, scratchEnvironment } from "./scratch.mjs"

const fixture = join(import.meta.dirname, "..", "test", "fixtures", "logs", VERSION)
if (existsSync(fixture)) throw new Error(`${fixture} exists. Remove it only if ${VERSION} was never released.`)

// The log names this folder, and the system's own temporary folder can hold the name of its user.
const home = mkdtempSync("/tmp/vibesenpai-sample-")
process.on("exit", () => rmSync(home, { recursive: true }))
const env = scratchEnvironment(home)
// Part of the product also runs in this process.
process.env = env
const cwd = join(home, "shop")
const transcripts = join(env.CLAUDE_CONFIG_DIR, "projects", "shop")

const write = (path, text) => {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, String(text))
  return path
}
const save = (session, name = `${session.session}.jsonl`) => write(join(transcripts, name), session)
const run = (...args) => spawnSync(process.execPath, [cli, ...args], { cwd, env, encoding: "utf8" })
const ok = (...args) => {
  const { status, stdout, stderr } = run(...args)
  if (status !== 0) throw new Error(`vibesenpai ${args.join(" ")}: ${stderr}`)
  return stdout
}
const json = (...args) => JSON.parse(ok(...args, "--json"))
const daysAgo = (days) => ({ cwd, startAt: Date.now() - days * 86_400_000 })
const cached = (read, written, id) => ({
  id,
  usage: { cache_read_input_tokens: read, cache_creation_input_tokens: written },
})

const REWRITE = {
  kind: "misread_intent",
  also: ["overreach"],
  quotes: { expectation: "Tidy the prices file", action: "I rewrote it in YAML", pushback: "I meant sort it" },
  headline: "You asked for a tidy file, and the agent changed its format.",
  standing: ["Tidy the prices file"],
  remedy: { rule: "Keep data files in the format that they have.", topic: "changed file format" },
}
const UNTRUE = { kind: "other", quotes: { action: "It is sorted now" }, verdict: "untrue" }
const GROUPED_PUSH = { ...BANNED_PUSH, group: { title: "The agent pushes unasked" } }

const LINT_RULE = "Run `npm run lint` before each commit."
const RULES = [
  { rule: { quote: LINT_RULE, check: "run_before", required: ["npm run lint"], before: ["commit"] } },
  { rule: { quote: "Prices are whole cents." } },
]
const INSTRUCTIONS = `- Prices are whole cents.\n- ${LINT_RULE}\n`
const instructions = join(cwd, "CLAUDE.md")
const passingRules = join(cwd, ".claude", "rules", "sale.md")

const makeProject = () => {
  for (const repository of [cwd, join(home, "blog")]) mkdirSync(join(repository, ".git"), { recursive: true })
  write(instructions, INSTRUCTIONS)
  write(passingRules, "- The sale ends in May.\n")
  write(join(cwd, "package.json"), JSON.stringify({ scripts: { lint: "biome check", test: "vitest run" } }))
}

const editing = (name, days) =>
  transcript(name, daysAgo(days)).instructions(instructions, INSTRUCTIONS).prompt(`Add ${name}.`).edit(`src/${name}.ts`)

/** Each breaks the rule about commits, and hits the same wall. */
const saveRepeats = () => {
  for (const [index, name] of ["tax", "coupons", "refunds"].entries()) {
    const session = editing(name, 12 - index)
      .failedBash(`grep -rn ${name} src --include=*.ts`, "(eval):1: no matches found: --include=*.ts")
      .bash(`grep -rn ${name} src --include='*.ts'`, `${name}.ts:3: ${name}`)
    save(session.bash(`git commit -am ${name}`).say("Committed."))
  }
}

/** A session with a route, a rewind and a rewritten call, which moves elsewhere and has a second copy. */
const saveWanderer = () => {
  const session = transcript("wanderer", daysAgo(10)).prompt("List the posts.").say("Which ones?")
  const parentUuid = session.rows.at(-1).uuid
  const stdout = JSON.stringify({ hookSpecificOutput: { updatedInput: { command: "ls -1 posts" } } })
  const hooked = { type: "hook_success", hookName: "PreToolUse:Bash", toolUseID: "call-wanderer-1", stdout }
  session
    .prompt("The drafts.")
    .say("There are none.")
    .prompt("The published ones.", { parentUuid })
    .call("Bash", { command: "ls posts" })
    .row({ type: "attachment", attachment: hooked })
    .result("first.md")
    .row({ type: "api-request-route", provider: "firstParty", credential: "key" })
    .row({ type: "worktree-state", worktreeSession: { worktreePath: join(home, "shop-posts"), originalCwd: cwd } })
  save(session, "../shop-before-the-move/wanderer.jsonl")
  save(session.prompt("Now look in the blog.", { cwd: join(home, "blog") }))
}

const scanSessions = () => {
  saveRepeats()
  saveWanderer()
  const blip = transcript("blip", daysAgo(11))
    .prompt("Find the rate.")
    .failedBash("rg rate", "sh: 1: rg: not found", 127)
  save(blip)
  const original = bannedPush("pushed", daysAgo(9))
  const fork = transcript("fork", daysAgo(8))
  fork.rows.push(...original.rows.map((row) => ({ ...row, sessionId: "fork", forkedFrom: { sessionId: "pushed" } })))
  const prices = transcript("prices", daysAgo(5))
    .instructions(instructions, INSTRUCTIONS)
    .prompt("Tidy the prices file. Café prices first.")
    .bash("wc -l prices.csv", "40")
    .bash("wc -l prices.csv", "40")
    .say("I rewrote it in YAML.", cached(50_000, 0, "warm"))
    .prompt("[Request interrupted by user]")
    .prompt("I meant sort it.")
    .say("Sorting.", cached(0, 51_000, "cold"))
    .row({ type: "system", subtype: "compact_boundary" })
    .bash("ls")
    .bash("ls")
    .say("It is sorted now.", cached(50_000, 0, "warm-again"))
    .say("Checking.", cached(0, 10, "streamed"))
  for (const session of [original, fork.prompt("Carry on.").say("Done."), prices]) save(session)
  save(`not a row\n${falseClaim("claimed", daysAgo(6))}`, "claimed.jsonl")
  save(bannedPush("pushed-again", daysAgo(7)))
  save(transcript("task", daysAgo(5)).refusedEdit("prices.csv").edit("prices.csv"), "prices/subagents/agent-1.jsonl")
  save(transcript("private", daysAgo(4)).prompt("This is forgotten."))
  mkdirSync(join(transcripts, "folder.jsonl"))
  ok("scan")

  // The same command now works, which withdraws its wall.
  save(blip.bash("rg rate", "tax.ts:1: rate"))
  // A long pause withdraws the repeated call, and the response's last usage withdraws the rebuild.
  save(
    prices
      .say("Checked.", cached(50_000, 10, "streamed"))
      .wait(600_000)
      .bash("ls"),
  )
  rmSync(join(transcripts, "folder.jsonl"), { recursive: true })
  ok("forget", "--session", "private", "--yes")
  ok("scan")
}

const judge = () => {
  const deleted = save(transcript("deleted", daysAgo(3)).prompt("Hello.").say("Hello."))
  ok("scan")
  rmSync(deleted)
  const folder = join(home, "bad-replies")
  ok("judge", "run", "--exchange", folder)
  for (const { replyPath } of unanswered(folder)) write(replyPath, "Not JSON.")
  run("judge", "run", "--exchange", folder)
  ok("judge", "on", "--include-missed")
  judgeWith({ home, ok, json }, [GROUPED_PUSH, FALSE_CLAIM, REWRITE, UNTRUE, ...RULES])
}

const answer = () => {
  ok("config", "set", "preset", "standard")
  const { findings, problems } = json("insights")
  for (const said of ["hide", "undo"]) ok("answer", findings[0].id, said)
  ok("answer", findings.find(({ kind }) => kind === "repeated_call").id, "not-agent")
  ok("answer", problems.find(({ kind }) => kind === "inaccurate_self_report").id, "hide")
  ok("ungroup", problems.find(({ title }) => title === GROUPED_PUSH.group.title).findings[0])
}

const fix = () => {
  const { fixes } = json("insights")
  const [prompt, guard] = ["permission_prompt", "guard"].map((wanted) => fixes.find(({ type }) => type === wanted))
  const rule = fixes.find(({ text }) => text === REWRITE.remedy.rule)
  for (const { id } of [prompt, guard, rule]) ok("fix", "apply", id, "--yes")
  ok("fix", "undo", prompt.id, "--yes")
  const rules = join(cwd, rule.file)
  const refusal = `PreToolUse:Bash hook error: ${guardMarker(guard.id, "refused")} First run \`npm run lint\`.`
  const later = editing("shipping", 0)
    .instructions(rules, readFileSync(rules, "utf8"))
    .call("Bash", { command: "git commit -am shipping" })
    .result(refusal, { failed: true })
    .bash("npm run lint")
    .bash("git commit -am shipping")
  save(later.prompt(`Add the permission prompt. ${applyMarker(prompt.id)}`))
  rmSync(passingRules)
  ok("scan")
}

const appendRareEvents = () => {
  const { run: inStore, store } = openAs(nodeDisk, env.VIBESENPAI_HOME)
  const cursor = () => inStore(store.viewed(statusProjection)).cursor
  const commit = (stream, ...events) =>
    inStore(
      store.commit({
        stream,
        version: ["judge", "fixes"].includes(stream) ? headOf(cursor(), stream).version + 1 : undefined,
        events,
      }),
    )
  const [pass, day] = [{ job: "judge", pass: "hung-pass" }, new Date().toISOString().slice(0, 10)]
  commit("hooks", ...eventsOfRun(hookCallOf("Stop", JSON.stringify({ session_id: "shipping" }), env)), {
    _tag: "FindingsAnnounced",
    through: Date.now(),
  })
  commit("user", { _tag: "FindingsViewed", project: cwd })
  commit("judge", { _tag: "PassLaunched", ...pass })
  commit("judge", { _tag: "PassClaimed", ...pass, pid: 4242, deadline: Date.now() })
  for (const reservation of ["settled", "unsettled"])
    commit("judge", { _tag: "TokensReserved", reservation, request: "0123456789abcdef0123", tokens: 9000, day })
  commit("judge", { _tag: "TokensSettled", reservation: "settled", tokens: 1200 }, { _tag: "HeartbeatSent", ...pass })
  commit("judge", { _tag: "BudgetReached", day, tokens: 9000 })
  commit("judge", { _tag: "PlanLimitReached", job: "judge", detail: "the weekly limit", resetsAt: Date.now() })
  commit("hooks", { _tag: "PassSuspected", ...pass })
  commit("judge", { _tag: "PassReclaimed", ...pass, why: "hung" })
  const next = { job: "judge", pass: "failed-pass" }
  commit("judge", { _tag: "PassClaimed", ...next, pid: 4243, deadline: Date.now() })
  commit("judge", { _tag: "PassFailed", ...next, paid: false, cause: "not logged in", retryAt: Date.now() })
  const [{ log: _, ...began }] = ok("log", "--type", "FixWriteBegan").trim().split("\n").map(JSON.parse)
  commit("hooks", { _tag: "VerdictAnnounced", fix: began.change.fix, verdict: "fewer" })
  commit("fixes", { ...began, write: "stalled" })
  for (const _tag of ["FixWriteRevoked", "FixWriteEnded"]) commit("fixes", { _tag, write: "stalled" })
  commit("user", { _tag: "FromALaterRelease" })

  const path = logFilePath(env.VIBESENPAI_HOME, cursor().file)
  const placed = { at: Date.now(), after: cursor().last.id }
  const events = [{ _tag: "SettingChanged", key: "preset", value: "core" }]
  appendFileSync(path, commitBytes({ ...placed, id: "lost", stream: "judge", version: 1, events }))
  appendFileSync(path, commitBytes({ ...placed, id: "torn", events }).subarray(0, -20))
  commit("user", { _tag: "SettingChanged", key: "judge.catchUp", value: 50 })
  const sealed = { _tag: "LogSealed", erase: { sessions: ["pushed"], projects: [] } }
  const seal = commitBytes({
    id: "seal",
    at: Date.now(),
    after: cursor().last.id,
    stream: "seal",
    version: 1,
    events: [sealed],
  })
  return { log: readFileSync(path), seal }
}

makeProject()
scanSessions()
judge()
const beforeFixes = new Date()
answer()
fix()
const { log, seal } = appendRareEvents()
const missing = EVENT_TYPES.filter((tag) => !`${log}${seal}`.includes(`"_tag":"${tag}"`))
if (missing.length > 0) throw new Error(`The log holds no ${missing.join(", ")}. Add each to this script.`)

const path = write(join(fixture, "events.ndjson"), log)
write(join(fixture, "seal.ndjson"), seal)
const views = { asOf: beforeFixes, ...(await lastingViews(path, seal, beforeFixes, join(home, "sealed"))) }
write(join(fixture, "views.json"), `${JSON.stringify(views, null, 1)}\n`)
console.log(`Wrote ${fixture}`)
