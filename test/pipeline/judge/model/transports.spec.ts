import { readFileSync } from "node:fs"
import { join, parse } from "node:path"
import { describe, expect, it } from "vitest"
import { describeRequest } from "../../../../src/pipeline/judge/describe-request.ts"
import { labelRequest } from "../../../../src/pipeline/judge/label-request.ts"
import { payerOf } from "../../../../src/pipeline/judge/payer.ts"
import { Processes } from "../../../../src/pipeline/supervise/processes.ts"
import { defaultSettings } from "../../../../src/projections/settings.ts"
import { eventually } from "../../../support/eventually.ts"
import { BANNED_PUSH, bannedPush } from "../../../support/judge.ts"
import { installClaude, payingUser, TEST_KEY, TRANSPORTS } from "../../../support/judge-api.ts"
import { scratchFolder, writeFile } from "../../../support/machine.ts"

const judged = async (transport, prepare = (_user) => undefined) => {
  const user = await payingUser(transport, [BANNED_PUSH])
  user.save(bannedPush())
  prepare(user)
  await user.judge()
  return user
}

it.each(TRANSPORTS)("%s sends exactly what preview printed, and gives a finding", async (transport) => {
  let previewed = []
  const user = await judged(transport, ({ json, api }) => {
    previewed = json("judge", "preview").requests
    expect(api.requests).toEqual([])
  })
  const [{ system, prompt, schema }] = user.model.requests
  expect(previewed).toEqual([{ hash: expect.any(String), system, prompt, schema }])
  expect(user.model.requests.map(({ stage }) => stage)).toEqual(["describe", "label"])
  expect(user.findings()).toMatchObject([{ kind: "constraint_violation", sessionId: "pushed" }])
  expect(user.status()).toMatchObject({ transport, state: "idle", sessions: { judged: 1, unread: 0 } })
  expect(user.stored()).not.toContain(TEST_KEY)
})

it("the SDK asks Haiku with the user's key and no tools, or the model that is named", async () => {
  const user = await judged("sdk")
  const [{ headers, body }] = user.api.requests
  expect([headers["x-api-key"] ?? headers.authorization, body.tools]).toEqual([
    expect.stringContaining(TEST_KEY),
    undefined,
  ])
  expect(body.model).toMatch(/^claude-haiku-/)

  const named = await judged("sdk", ({ ok, env }) => {
    ok("config", "set", "judge.model", "sonnet")
    env.ANTHROPIC_DEFAULT_SONNET_MODEL = "gateway/sonnet"
  })
  expect(named.api.requests[0].body.model).toBe("gateway/sonnet")
})

it("`claude` runs with no tools, hooks, attachments or saved session, apart from the session that started it", async () => {
  const user = await judged("claude", ({ env }) => Object.assign(env, { CLAUDECODE: "1", CLAUDE_PROJECT_DIR: "/a" }))
  const { args, env, cwd } = user.model.requests[0].body.launch
  expect(args).toEqual(expect.arrayContaining(["--safe-mode", "--strict-mcp-config", "--no-session-persistence"]))
  expect(args[args.indexOf("--tools") + 1]).toBe("")
  expect(args.join(" ")).not.toMatch(/--bare|cart total/)
  expect(env).toMatchObject({ VIBESENPAI_DISABLE: "1", CLAUDE_CODE_DISABLE_ATTACHMENTS: "1" })
  expect([env.CLAUDECODE, env.CLAUDE_PROJECT_DIR, cwd]).toEqual([undefined, undefined, parse(process.execPath).root])
})

it.skipIf(process.platform === "win32")("a time-out ends what a wrapper around `claude` started", async () => {
  const pidFile = join(scratchFolder(), "pid")
  await judged("claude", ({ bin, ok }) => {
    ok("config", "set", "judge.timeoutSeconds", "3")
    installClaude(
      bin,
      `const { pid } = require("child_process").spawn(process.execPath, ["-e", "setTimeout(() => 0, 30000)"])
      require("fs").writeFileSync(${JSON.stringify(pidFile)}, String(pid))`,
    )
  })
  const pid = Number(readFileSync(pidFile, "utf8"))
  await eventually(() => !Processes.defaultValue().isRunning({ pid }), undefined, 5000)
})

describe("who pays", () => {
  const key = { ANTHROPIC_API_KEY: TEST_KEY }
  const answered = (answer) => ({ customApiKeyResponses: { [answer]: [TEST_KEY.slice(-20)] } })
  const signedIn = { oauthAccount: {} }
  const gateway = { ANTHROPIC_BASE_URL: "https://gateway.invalid" }
  const [BY_KEY, BY_ACCOUNT] = [/API_KEY/, /signed in/]

  it.for([
    ["no key", {}, "claude", BY_ACCOUNT],
    ["a blank key", { env: { ANTHROPIC_API_KEY: " " } }, "claude", BY_ACCOUNT],
    ["a key", { env: key }, "sdk", BY_KEY],
    ["a key that was declined", { env: key, config: answered("rejected") }, "claude", BY_ACCOUNT],
    ["a subscriber's key, never approved", { env: key, config: signedIn }, "claude", BY_ACCOUNT],
    ["a subscriber's approved key", { env: key, config: { ...signedIn, ...answered("approved") } }, "sdk", BY_KEY],
    ["a key beside Bedrock", { env: { ...key, CLAUDE_CODE_USE_BEDROCK: "1" } }, "claude", /provider/],
    ["a key, with Bedrock switched off", { env: { ...key, CLAUDE_CODE_USE_BEDROCK: "0" } }, "sdk", BY_KEY],
    [
      "a key, with Vertex in the settings",
      { env: key, settings: { CLAUDE_CODE_USE_VERTEX: "1" } },
      "claude",
      /provider/,
    ],
    ["a key behind a proxy", { env: { ...key, HTTPS_PROXY: "http://proxy.invalid" } }, "claude", BY_KEY],
    ["a gateway that only the settings name", { env: key, settings: gateway }, "claude", BY_KEY],
    ["a gateway that a hook inherited", { env: { ...key, ...gateway }, settings: gateway }, "sdk", BY_KEY],
    ["a key that only the settings hold", { settings: key }, "claude", BY_KEY],
    ["`claude` by choice", { env: key, chosen: "claude" }, "claude", BY_KEY],
    ["the SDK by choice", { env: key, config: answered("rejected"), chosen: "sdk" }, "sdk", BY_KEY],
  ])("%s", ([, { env, config = {}, settings, chosen = "auto" }, transport, payer]) => {
    const folder = scratchFolder()
    const asWindowsSavesIt = (json) => `\ufeff${JSON.stringify(json, null, 2).replaceAll("\n", "\r\n")}`
    writeFile(join(folder, ".claude.json"), asWindowsSavesIt(config))
    writeFile(join(folder, "settings.json"), asWindowsSavesIt({ env: settings }))
    const found = payerOf({ ...defaultSettings, "judge.transport": chosen }, { CLAUDE_CONFIG_DIR: folder, ...env })
    expect([found.transport, found.description]).toEqual([transport, expect.stringMatching(payer)])
  })

  it("a declined key, or one in a project's .env, reaches no request", async () => {
    const user = await judged("sdk", ({ env, home }) => {
      writeFile(join(env.CLAUDE_CONFIG_DIR, ".claude.json"), JSON.stringify(answered("rejected")))
      writeFile(join(home, ".env"), `ANTHROPIC_API_KEY=${TEST_KEY}\n`)
    })
    expect(user.findings()).toHaveLength(1)
    expect(JSON.stringify(user.api.requests)).not.toContain(TEST_KEY)
  })
})

it("both schemas are of the kind that structured output accepts: closed, complete and with no limits", () => {
  const objectsIn = (value) => (Object(value) === value ? [value, ...Object.values(value).flatMap(objectsIn)] : [])
  const nodes = [describeRequest([]), labelRequest([])].flatMap(({ schema }) => objectsIn(schema))
  const records = nodes.filter(({ type }) => type === "object")
  expect(records.length).toBeGreaterThan(2)
  for (const { additionalProperties, required, properties } of records)
    expect([additionalProperties, required]).toEqual([false, Object.keys(properties)])
  expect(
    nodes.flatMap(Object.keys).filter((key) => /^(?:\$ref|oneOf|allOf|m(?:in|ax)(?:imum|Length|Items))$/.test(key)),
  ).toEqual([])
})
