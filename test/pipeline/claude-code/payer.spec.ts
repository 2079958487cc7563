import { mkdirSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { payerOf } from "../../../src/pipeline/claude-code/settings/payer.ts"
import { defaultSettings } from "../../../src/projections/status/settings.ts"
import { BANNED_PUSH, bannedPush } from "../../support/judge.ts"
import { payingUser, TEST_KEY } from "../../support/judge-api.ts"
import { scratchFolder, writeFile } from "../../support/machine.ts"

const key = { ANTHROPIC_API_KEY: TEST_KEY }
const gateway = { ANTHROPIC_BASE_URL: "https://gateway.invalid" }
const signedIn = { oauthAccount: {} }
const answered = (answer) => ({ customApiKeyResponses: { [answer]: [TEST_KEY.slice(-20)] } })
const asWindowsSavesIt = (json) => `\ufeff${JSON.stringify(json, null, 2).replaceAll("\n", "\r\n")}`

/** The payer in a repository. `user`, `project`, `local` and `managed` are settings files, and `config` the sign-in. */
const payerWith = ({ env = {}, chosen = "auto", startedBy = "shell", from = "", home = scratchFolder(), ...files }) => {
  const paths = {
    config: "claude/.claude.json",
    user: "claude/settings.json",
    project: "shop/.claude/settings.json",
    local: "shop/.claude/settings.local.json",
    managed: "managed/managed-settings.json",
  }
  for (const folder of [".git", "web"]) mkdirSync(join(home, "shop", folder), { recursive: true })
  for (const [name, path] of Object.entries(paths)) writeFile(join(home, path), asWindowsSavesIt(files[name] ?? {}))
  const places = { CLAUDE_CONFIG_DIR: join(home, "claude"), VIBESENPAI_MANAGED_FOLDER: join(home, "managed") }
  return payerOf(
    { ...defaultSettings, "judge.transport": chosen },
    { env: { ...places, ...env }, folder: join(home, "shop", from), startedBy },
  )
}

const summaryOf = ({ transport, passRoute: { route } }) =>
  [transport, route.provider, route.account, route.address].filter(Boolean).join(" ")

it.for([
  ["no key", {}, "claude anthropic login"],
  ["a blank key", { env: { ANTHROPIC_API_KEY: " " } }, "claude anthropic login"],
  ["a key", { env: key }, "sdk anthropic key"],
  [
    "a key at Anthropic's address, spelled out",
    { env: { ...key, ANTHROPIC_BASE_URL: "https://api.anthropic.com/" } },
    "sdk anthropic key",
  ],
  ["a key that was declined", { env: key, config: answered("rejected") }, "claude anthropic login"],
  ["a subscriber's key, never approved", { env: key, config: signedIn }, "claude anthropic login"],
  [
    "that key in `claude -p`, which does not ask",
    { env: key, config: signedIn, startedBy: "headless_session" },
    "sdk anthropic key",
  ],
  ["a subscriber's approved key", { env: key, config: { ...signedIn, ...answered("approved") } }, "sdk anthropic key"],
  ["a key that only the settings hold", { user: { env: key } }, "sdk anthropic key"],
  ["a key behind a proxy", { env: { ...key, HTTPS_PROXY: "http://proxy.invalid" } }, "claude anthropic key"],
  ["a key at a gateway", { env: { ...key, ...gateway } }, "claude anthropic key gateway.invalid"],
  ["a gateway in the user's settings", { env: key, user: { env: gateway } }, "claude anthropic key gateway.invalid"],
  ["a gateway in managed settings", { env: key, managed: { env: gateway } }, "claude anthropic key gateway.invalid"],
  ["any other managed setting", { env: key, managed: { availableModels: ["opus"] } }, "claude anthropic key"],
  ["a key beside a helper", { env: key, user: { apiKeyHelper: "print-key" } }, "claude anthropic token"],
  [
    "a project's gateway and helper",
    { project: { env: gateway, apiKeyHelper: "print-key" } },
    "claude anthropic token gateway.invalid",
  ],
  [
    "the same in a session that did not load them",
    { project: { env: gateway, apiKeyHelper: "print-key" }, startedBy: "session" },
    "claude anthropic login",
  ],
  [
    "a subfolder, which takes the local settings alone",
    { project: { env: gateway }, local: { env: { ANTHROPIC_AUTH_TOKEN: "t" } }, from: "web" },
    "claude anthropic token",
  ],
  ["Bedrock switched off", { env: { ...key, CLAUDE_CODE_USE_BEDROCK: "0" } }, "sdk anthropic key"],
  ...Object.entries({
    BEDROCK: "bedrock",
    VERTEX: "vertex",
    FOUNDRY: "foundry",
    MANTLE: "mantle",
    ANTHROPIC_AWS: "anthropicAws",
    ANTHROPIC_GOOGLE_CLOUD: "anthropicGoogleCloud",
  }).map(([name, provider]) => [
    `a key beside ${name}`,
    { env: key, managed: { env: { [`CLAUDE_CODE_USE_${name}`]: 1 } } },
    `claude ${provider} cloud`,
  ]),
  ["`claude` by choice", { env: key, chosen: "claude" }, "claude anthropic key"],
  ["the SDK by choice", { env: key, config: answered("rejected"), chosen: "sdk" }, "sdk anthropic login"],
  [
    "the SDK by choice, on Bedrock",
    { env: { ...key, CLAUDE_CODE_USE_BEDROCK: "1" }, chosen: "sdk" },
    "claude bedrock cloud",
  ],
])("%s", ([, setUp, expected]) => {
  expect(summaryOf(payerWith(setUp))).toBe(expected)
})

describe("a route", () => {
  const routeWith = (setUp) => payerWith(setUp).passRoute.route

  it("is the same in a session and in a shell", () => {
    const [home, project] = [scratchFolder(), { env: gateway, apiKeyHelper: "print-key" }]
    expect(routeWith({ home, project, env: gateway, startedBy: "session" })).toEqual(routeWith({ home, project }))
  })

  it.for([
    ["a proxy", {}, { HTTPS_PROXY: "http://proxy.invalid" }, true],
    [
      "a proxy, with the user's key",
      { ANTHROPIC_API_KEY: "sk-ant-one" },
      { https_proxy: "http://proxy.invalid" },
      true,
    ],
    ["cloud credentials, on that cloud", { CLAUDE_CODE_USE_BEDROCK: "1" }, { AWS_ACCESS_KEY_ID: "theirs" }, true],
    ["cloud credentials that Claude Code does not use", {}, { AWS_ACCESS_KEY_ID: "theirs" }, false],
  ])("of a project that sets %s", ([, usersOwn, env, isItsOwn]) => {
    const [home, other] = [scratchFolder(), scratchFolder()]
    const usual = routeWith({ home, user: { env: usersOwn } })
    const { route, coversSession } = payerWith({ home, user: { env: usersOwn }, project: { env } }).passRoute
    expect(route.id !== usual.id).toBe(isItsOwn)
    expect(coversSession({ cwd: other, project: other }, "")).toBe(!isItsOwn)
  })

  it("is not taken from a policy folder that the client may ignore", () => {
    const folder = scratchFolder()
    writeFile(join(folder, "managed-settings.json"), JSON.stringify({ env: gateway }))
    const env = { ...key, CLAUDE_CODE_MANAGED_SETTINGS_PATH: folder }
    expect(summaryOf(payerWith({ env }))).toBe("claude anthropic key")
  })

  it("tells two keys, sign-ins, gateways and cloud accounts apart", () => {
    const home = scratchFolder()
    const ids = [
      { ANTHROPIC_API_KEY: "sk-ant-dummy-one" },
      { ANTHROPIC_API_KEY: "sk-ant-dummy-two" },
      {},
      { CLAUDE_CONFIG_DIR: join(home, "work") },
      { ANTHROPIC_BASE_URL: "https://gateway.invalid/one" },
      { ANTHROPIC_BASE_URL: "https://gateway.invalid/two" },
      { CLAUDE_CODE_USE_BEDROCK: "1", AWS_PROFILE: "one" },
      { CLAUDE_CODE_USE_BEDROCK: "1", AWS_PROFILE: "two" },
    ].map((env) => routeWith({ home, env }).id)
    expect(new Set(ids).size).toBe(ids.length)
  })

  it("holds no secret", () => {
    const env = {
      ANTHROPIC_BASE_URL: "https://me:hunter2@gateway.invalid/k/hunter2?key=hunter2",
      ANTHROPIC_AUTH_TOKEN: "hunter2",
    }
    expect(JSON.stringify(routeWith({ env }))).not.toContain("hunter2")
  })
})

it("a declined key, or one in a project's .env, reaches no request", async () => {
  const user = await payingUser("claude", [BANNED_PUSH])
  user.env.ANTHROPIC_API_KEY = TEST_KEY
  writeFile(join(user.env.CLAUDE_CONFIG_DIR, ".claude.json"), JSON.stringify(answered("rejected")))
  writeFile(join(user.home, ".env"), `ANTHROPIC_API_KEY=${TEST_KEY}\n`)
  user.save(bannedPush())
  await user.judge()
  expect(user.findings()).toHaveLength(1)
  expect(JSON.stringify(user.api.requests)).not.toContain(TEST_KEY)
})
