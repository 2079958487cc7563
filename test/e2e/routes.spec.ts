import { execFileSync } from "node:child_process"
import { chmodSync, mkdirSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { judgeOn } from "../support/judge-api.ts"
import { writeFile } from "../support/machine.ts"
import { mockApi } from "./support/mock-api.ts"
import { workstation } from "./support/workstation.ts"

const LOGIN = "sk-ant-oat01-dummy-login"
const COMPANY_TOKEN = "dummy-token-of-the-company"

const signIn = ({ env }) => {
  const claudeAiOauth = { accessToken: LOGIN, expiresAt: Date.now() + 1e9, scopes: ["user:inference"] }
  writeFile(join(env.CLAUDE_CONFIG_DIR, ".credentials.json"), JSON.stringify({ claudeAiOauth }))
}

/** A user with no key, who has seen the notice, and whose every Stop makes the judge due. */
const subscriber = async () => {
  const user = await workstation({ judge: true })
  delete user.env.ANTHROPIC_API_KEY
  user.ok("judge", "on")
  user.ok("config", "set", "judge.dueTurns", "1")
  // Otherwise the first start begins a scan, and the Stop just after it leaves the judge to the next one.
  user.ok("scan")
  return { ...user, model: judgeOn(user.api) }
}

const everything = (api) => JSON.stringify(api.requests.map(({ headers, raw }) => [headers, raw]))
const judged = (model) => model.requests.map(({ prompt }) => prompt).join("\n")

it("each project's text, and each credential, reach only their own API", async () => {
  const user = await subscriber()
  signIn(user)
  const gateway = await mockApi()
  const atGateway = judgeOn(gateway)
  const client = join(user.home, "the client's")
  mkdirSync(client)
  execFileSync("git", ["init", "--quiet"], { cwd: client })
  chmodSync(writeFile(join(client, "token.sh"), `#!/bin/sh\necho ${COMPANY_TOKEN}\n`), 0o755)
  const settings = { apiKeyHelper: "./token.sh", env: { ANTHROPIC_BASE_URL: gateway.url } }
  writeFile(join(client, ".claude", "settings.json"), JSON.stringify(settings))

  // As from before the plugin was installed: no hook sees these two.
  const env = { VIBESENPAI_DISABLE: "1" }
  await user.ask("PERSONAL earlier", { env })
  await user.ask("COMPANY earlier", { env, cwd: client })

  await user.ask("COMPANY now", { cwd: client })
  await user.settled()
  expect(judged(atGateway)).toMatch(/COMPANY now.*COMPANY earlier/s)
  expect(user.model.requests).toEqual([])
  const status = await user.vibesenpai(["judge", "status"], { cwd: client })
  expect(status.stdout.replace(/\s+/g, " ")).toContain("1 session in shop waits for a pass started there")

  await user.ask("COMPANY unread", { env, cwd: client })
  await user.ask("PERSONAL now")
  await user.settled()
  expect(judged(user.model)).toMatch(/PERSONAL now.*PERSONAL earlier/s)

  // A shell has none of the project's variables, so the command reads them from its settings.
  expect((await user.vibesenpai(["judge", "run"], { cwd: client })).stdout).toContain("Read 1 answer")
  expect(judged(atGateway)).toContain("COMPANY unread")

  expect(everything(gateway)).not.toMatch(new RegExp(`PERSONAL|${LOGIN}`))
  expect(everything(user.api)).not.toMatch(new RegExp(`COMPANY|${COMPANY_TOKEN}`))
  const credentials = (api) => [...new Set(api.requests.map(({ headers }) => headers.authorization))]
  expect([credentials(gateway), credentials(user.api)]).toEqual([[`Bearer ${COMPANY_TOKEN}`], [`Bearer ${LOGIN}`]])
  expect(user.stored()).not.toMatch(new RegExp(`${LOGIN}|${COMPANY_TOKEN}`))
})

it("a helper that no hook can see does not give way to the login", async () => {
  const user = await subscriber()
  signIn(user)
  const gateway = await mockApi()
  const settings = { apiKeyHelper: `echo ${COMPANY_TOKEN}`, env: { ANTHROPIC_BASE_URL: gateway.url } }
  await user.ask("COMPANY now", { args: ["--settings", JSON.stringify(settings)] })
  await user.settled()
  await user.ask("PERSONAL now")
  await user.settled()
  expect(judged(user.model)).toContain("PERSONAL now")
  expect(everything(gateway)).not.toMatch(new RegExp(`PERSONAL|${LOGIN}`))
  expect(everything(user.api)).not.toContain("COMPANY")
})

it("a login token that hooks are not given is named, and works from a shell", async () => {
  const user = await subscriber()
  const env = { CLAUDE_CODE_OAUTH_TOKEN: LOGIN }
  await user.ask("PERSONAL now", { env })
  await user.settled()
  expect(user.json("judge", "status").failure.cause).toContain("hides CLAUDE_CODE_OAUTH_TOKEN from hooks")
  await user.vibesenpai(["judge", "run"], { env })
  expect(judged(user.model)).toContain("PERSONAL now")
})
