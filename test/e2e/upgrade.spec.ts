import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { firstRelease } from "../../scripts/first-release.mjs"
import { sessionsIn } from "../support/judge.ts"
import { CALL_TOKENS, judgeOn } from "../support/judge-api.ts"
import { firstReleaseUser, OWN_FILES, SETTINGS, useFirstRelease } from "./support/first-release-user.ts"
import { publishedRelease } from "./support/release.ts"

/** Words that only today's notice has. */
const NEW_NOTICE = /its\s+subagents/

const KEPT_EVENTS = [
  "ModelAnswered",
  "TokensReserved",
  "TokensSettled",
  "FindingAnswered",
  "SettingChanged",
  "FixApplied",
]

const byId = (list) => list.toSorted((a, b) => a.id.localeCompare(b.id))

/** What a user has in the store, as a release's own command shows it. */
const holdings = async ({ ok, json }) => {
  const { findings } = await json("insights")
  const { fixes } = await json("fixes")
  const events = (await ok("log")).trim().split("\n").map(JSON.parse)
  return {
    findings: byId(findings).map(({ id, kind, method, sessionId, headline, turns }) => {
      return { id, kind, method, sessionId, headline, turns }
    }),
    fixes: byId(fixes)
      .filter(({ outcome }) => outcome.status !== "waiting")
      // Today's path guard goes on to entries for worktrees, which it offers to add.
      .map(({ id, type, file, text, entries: [entry = text], outcome: { status } }) => ({
        id,
        type,
        file,
        entry,
        status,
      })),
    settings: await json("config", "get"),
    spent: (await json("judge", "status")).tokensToday,
    events: events.filter(({ _tag }) => KEPT_EVENTS.includes(_tag)).map(({ log, ...event }) => event),
  }
}

/** Events that 0.1.0 does not have: today's hook logs the first, and today's worker the second. */
const NEW_EVENTS = ["RouteSeen", "InstructionFileRead"]
const newEventsOf = (user) => NEW_EVENTS.filter((type) => user.events("--type", type).length > 0)

/** What a session opens with. The hook may say nothing, and has ended by the time of the first reply. */
const opening = async (user) => {
  user.api.script("Good morning", "Ready to work.")
  const session = await user.open()
  await session.send("Good morning.")
  const screen = await session.waitFor("Ready to work.")
  await session.exit()
  await user.settled()
  return screen
}

/** Each route installs 0.1.0, and gives the step that upgrades it, as the manual of 0.1.0 has them. */
const ROUTES = {
  "`install` again": async (user) => {
    expect(await user.old.ok("install")).toContain("billed")
    return () => user.current.ok("install")
  },
  "a release repository's update": async (user) => {
    const release = await publishedRelease(user, firstRelease)
    await user.claudeOk("plugin", "install", "vibesenpai", "--marketplace", release.url)
    const session = await user.open()
    await session.waitFor("billed")
    await session.exit()
    await user.settled()
    return async () => {
      release.replaceWithThisBuild()
      await user.claudeOk("plugin", "marketplace", "update", "vibesenpai")
      return user.claudeOk("plugin", "update", "vibesenpai@vibesenpai")
    }
  },
}

it.for(Object.keys(ROUTES))("keeps all that a user of 0.1.0 has, through %s", { timeout: 600_000 }, async (route) => {
  const user = await firstReleaseUser()
  const upgrade = await ROUTES[route](user)
  const paidFor = await useFirstRelease(user)
  const before = await holdings(user.old)
  expect(before.findings.map(({ method }) => method).sort()).toEqual(["free", "model", "model", "model"])
  expect(before.fixes.map(({ type, status }) => `${type} ${status}`).sort()).toEqual([
    "path_guard in_effect",
    "permission_prompt in_effect",
    "rule in_effect",
  ])
  expect(new Set(before.events.map(({ _tag }) => _tag))).toEqual(new Set(KEPT_EVENTS))
  expect(before).toMatchObject({ settings: SETTINGS, spent: paidFor.length * CALL_TOKENS })

  const model = judgeOn(user.api)
  const said = await upgrade()
  expect(await holdings(user.current)).toMatchObject(before)

  expect(newEventsOf(user)).toEqual([])
  expect(await user.tryForbidden("after")).toEqual({ pushed: false, edited: false, told: true })
  expect(newEventsOf(user)).toEqual(NEW_EVENTS)

  // The instruction files are now due to be sent whole. That waits for the new notice, which comes once.
  await user.ask("Say hello.")
  await user.settled()
  const isByInstall = route === "`install` again"
  expect([NEW_NOTICE.test(said), model.requests.length > 0]).toEqual([isByInstall, isByInstall])
  expect(NEW_NOTICE.test(await opening(user))).toBe(!isByInstall)
  expect(await opening(user)).not.toMatch(NEW_NOTICE)

  await user.current.ok("scan")
  await user.current.ok("judge", "run")
  const stages = model.requests.map(({ stage }) => stage)
  // It pays for what is new alone: two instruction files, the sessions since, and grouping, which 0.1.0 lacked.
  expect(stages.filter((stage) => stage !== "describe").sort()).toEqual(["compile", "compile", "group"])
  const read = model.requests.filter(({ stage }) => stage === "describe").flatMap(sessionsIn)
  const prompts = read.flatMap(({ lines }) => lines.filter(({ isNew, label }) => isNew && label.startsWith("DEV")))
  expect(prompts.map(({ text }) => text).sort()).toEqual([
    "Good morning.",
    "Good morning.",
    "Say hello.",
    "Ship after.",
  ])

  const { events, ...after } = await holdings(user.current)
  const { events: eventsBefore, ...rest } = before
  expect(after).toMatchObject({ ...rest, spent: before.spent + stages.length * CALL_TOKENS })
  expect(events.slice(0, eventsBefore.length)).toEqual(eventsBefore)
  expect((await user.current.json("doctor")).checks.filter(({ status }) => status === "problem")).toEqual([])

  for (const { id } of before.events.filter(({ _tag }) => _tag === "FindingAnswered"))
    await user.current.ok("answer", id, "undo")
  expect((await user.current.json("insights")).findings).toHaveLength(before.findings.length + 2)

  // One route undoes the path guard as 0.1.0 left it, and the other once it has been completed.
  if (isByInstall) {
    await user.current.ok("fix", "apply", before.fixes.find(({ type }) => type === "path_guard").id, "--yes")
    expect(readFileSync(join(user.project, ".claude", "settings.local.json"), "utf8")).toContain("worktrees")
  }
  for (const { id } of before.fixes) await user.current.ok("fix", "undo", id, "--yes")
  for (const [path, text] of Object.entries(OWN_FILES))
    expect(readFileSync(join(user.project, path), "utf8")).toBe(text)
  expect(existsSync(join(user.project, ".claude", "rules", "vibesenpai.md"))).toBe(false)
  expect(await user.tryForbidden("undone")).toEqual({ pushed: true, edited: true, told: false })
})

it("goes on with a session that was opened under 0.1.0", async () => {
  const user = await firstReleaseUser()
  await user.old.ok("install")
  await user.old.ok("judge", "off")
  const session = await user.open()
  await session.waitFor("vibesenpai: ")
  await user.settled()
  await user.current.ok("install")

  // The session still runs the hooks' old command line, on the new files.
  user.api.script("Count the carts", "There are nine.")
  await session.send("Count the carts.")
  await session.waitFor("There are nine.")
  await expect.poll(() => newEventsOf(user), { timeout: 60_000 }).toEqual(NEW_EVENTS)
  expect(session.screen()).not.toMatch(/hook error/i)
})
