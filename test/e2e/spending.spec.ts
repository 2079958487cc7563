import { execFileSync } from "node:child_process"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { claudeModel } from "../../src/pipeline/claude-code/client/claude-model.ts"
import { describeRequest } from "../../src/pipeline/judge/describe/prompt.ts"
import { BANNED_PUSH, bannedPush, scriptedAnswer } from "../support/judge.ts"
import { CALL_TOKENS, judgeOn } from "../support/judge-api.ts"
import { withRounds } from "../support/judge-store.ts"
import { writeFile } from "../support/machine.ts"
import { transcript } from "../support/transcript.ts"
import { mockApi, textOf, toolCall } from "./support/mock-api.ts"
import { workstation } from "./support/workstation.ts"

const commandLines = () => execFileSync("ps", ["-eww", "-o", "args"], { encoding: "utf8" })

it("a route's settings reach the client, under the judge's own, and are on no command line", async () => {
  const user = await workstation({ plugin: false })
  const gateway = await mockApi()
  let running = ""
  judgeOn(gateway).intercept = () => {
    running = commandLines()
  }
  const clientSettings = {
    apiKeyHelper: "echo key-of-the-gateway",
    env: { ANTHROPIC_BASE_URL: gateway.url, CLAUDE_CODE_MAX_OUTPUT_TOKENS: "64000" },
  }
  const model = claudeModel({ name: "haiku", apiKey: undefined, timeoutMs: 30_000, env: user.env, clientSettings })
  await Effect.runPromise(model.ask({ ...describeRequest([]), prompt: "No sessions." }))

  expect(gateway.requests).toMatchObject([
    { headers: { "x-api-key": "key-of-the-gateway" }, body: { max_tokens: 8000 } },
  ])
  expect(user.api.requests).toEqual([])
  expect(running).toContain("--settings")
  expect(running).not.toContain("key-of-the-gateway")
})

/** The real client alone, for a user with these settings. `ask` gives the answer or the failure. */
const client = async (settings = {}, env = {}) => {
  const user = await workstation({ plugin: false })
  writeFile(join(user.env.CLAUDE_CONFIG_DIR, "settings.json"), JSON.stringify(settings))
  const ask = (name = "haiku", prompt = "No sessions.") => {
    const model = claudeModel({
      name,
      apiKey: user.env.ANTHROPIC_API_KEY,
      timeoutMs: 30_000,
      env: { ...user.env, ...env },
    })
    const request = { ...describeRequest([]), prompt }
    return Effect.runPromise(Effect.catch(model.ask(request), Effect.succeed)).then((outcome) => ({
      outcome,
      reserved: model.worstCase(request),
    }))
  }
  return { api: user.api, model: judgeOn(user.api), ask }
}

it("sends nothing if the client has an address that the route does not", async () => {
  const elsewhere = await mockApi()
  const { api, ask } = await client({ env: { ANTHROPIC_BASE_URL: elsewhere.url } })
  expect((await ask()).outcome).toMatchObject({
    why: "setup",
    tokens: 0,
    detail: expect.stringContaining("did not serve"),
  })
  expect([...api.requests, ...elsewhere.requests]).toEqual([])
})

const upTo =
  (count, ...more) =>
  (events) => [...events.slice(0, count), ...more]
const OVERLOADED = { type: "error", error: { type: "overloaded_error", message: "Overloaded" } }

it("one call makes one request, whatever comes back", async () => {
  const { api, model, ask } = await client({ fallbackModel: ["opus"], env: { CLAUDE_CODE_MAX_RETRIES: "5" } })
  for (const [fault, reply, why] of [
    ["cut off", { stop_reason: "max_tokens" }, "cut_off"],
    ["cut off with nothing", { content: [], stop_reason: "max_tokens" }, "cut_off"],
    ["out of context", { stop_reason: "model_context_window_exceeded" }, "cut_off"],
    ["paused", { stop_reason: "pause_turn" }, "cut_off"],
    ["refused", { stop_reason: "refusal", stop_details: { type: "refusal", category: "cyber" } }, "refusal"],
    ["unenforced", { stop_reason: "schema_enforcement_failed" }, "malformed"],
    ["text", {}, undefined],
    ["empty", { content: [] }, undefined],
    ["a missing tool call", { stop_reason: "tool_use" }, undefined],
    ["another schema", { content: toolCall("StructuredOutput", { other: 1 }) }, undefined],
    ["another tool", { content: toolCall("Bash", { command: "true" }) }, undefined],
    ["overloaded", { status: 529 }, "unavailable"],
    ...[1, 3, 4].flatMap((count) => [
      [`ended after ${count} events`, { editStream: upTo(count) }, "unavailable"],
      [`an error after ${count} events`, { editStream: upTo(count, OVERLOADED) }, "unavailable"],
    ]),
  ]) {
    model.intercept = () => ({ content: "{", ...reply })
    const { outcome } = await ask()
    expect([fault, api.requests.splice(0).length, outcome.why]).toEqual([fault, 1, why])
  }
}, 120_000)

it("a request that is turned down and sent again is still billed once", async () => {
  const { api, model, ask } = await client()
  model.intercept = () => (api.requests.length < 3 ? { status: 400 } : { content: "{", stop_reason: "max_tokens" })
  expect([(await ask()).outcome, api.requests.length]).toMatchObject([{ why: "cut_off", tokens: CALL_TOKENS }, 3])
})

it("an answer whose stream broke before its cost was given is kept, at an unknown cost", async () => {
  const { api, model, ask } = await client()
  const usage = { input_tokens: 120, output_tokens: 1 }
  model.intercept = () => ({ content: toolCall("StructuredOutput", {}), usage, editStream: upTo(4) })
  expect([(await ask()).outcome, api.requests.length]).toEqual([{ text: "{}", tokens: undefined }, 1])
})

it("reserves a token for each byte that the client sends, and the whole output cap", async () => {
  const { api, ask } = await client()
  for (const name of ["haiku", "sonnet"]) {
    const { reserved } = await ask(name)
    const { raw, body } = api.requests.at(-1)
    expect(reserved).toBeGreaterThan(Buffer.byteLength(raw) + body.max_tokens)
  }
})

it("the request is the same whatever the user chose for their own sessions", async () => {
  const variables = {
    ANTHROPIC_MODEL: "opus",
    ANTHROPIC_BETAS: "a-beta",
    CLAUDE_CODE_EFFORT_LEVEL: "max",
    CLAUDE_CODE_EXTRA_BODY: '{ "speed": "fast", "max_tokens": 64000 }',
    CLAUDE_CODE_MAX_OUTPUT_TOKENS: "64000",
    MAX_THINKING_TOKENS: "31999",
    ENABLE_PROMPT_CACHING_1H: "1",
    DISABLE_PROMPT_CACHING: "0",
  }
  const settings = {
    model: "opus",
    effortLevel: "xhigh",
    language: "Klingon",
    outputStyle: "Explanatory",
    fastMode: true,
    ultracode: true,
    alwaysThinkingEnabled: true,
    advisorModel: "opus",
    agent: "Plan",
    permissions: { defaultMode: "plan" },
  }
  const sent = async (...chosen) => {
    const { api, ask } = await client(...chosen)
    await ask("haiku", "They wrote: ultrathink")
    const [{ headers, body }] = api.requests
    return { ...body, metadata: undefined, betas: headers["anthropic-beta"] }
  }
  const plain = await sent()
  expect(plain).toMatchObject({ max_tokens: 8000, thinking: { type: "disabled" }, output_config: { effort: "low" } })
  expect(JSON.stringify(plain)).not.toMatch(/cache_control|deeper reasoning/)
  expect(await sent({ ...settings, env: variables })).toEqual(plain)
  expect(await sent({ permissions: { defaultMode: "auto" } }, variables)).toEqual(plain)
})

it.for([
  ["haiku[1m]", {}, "claude-haiku-5-5", "disabled", 8000],
  ["claude-haiku-4-5", {}, "claude-haiku-4-5", "disabled", 8000],
  ["claude-sonnet-5-5[1m]", {}, "claude-sonnet-5-5", "between_tools", 8000],
  ["sonnet", {}, "claude-sonnet-5-6", "adaptive", 16_000],
  [
    "sonnet",
    { env: { ANTHROPIC_DEFAULT_SONNET_MODEL: "claude-sonnet-4-6[1m]" } },
    "claude-sonnet-4-6",
    "disabled",
    16_000,
  ],
  ["haiku", { env: { ANTHROPIC_DEFAULT_HAIKU_MODEL: "team/small[1m]" } }, "team/small", "disabled", 8000],
  ["haiku", { modelOverrides: { "claude-haiku-5-5": "profile/1" } }, "profile/1", "disabled", 8000],
  ["haiku", { availableModels: ["haiku", "opus"] }, "claude-haiku-5-5", "disabled", 8000],
])("%s with %j asks %s, with thinking %s", async ([name, settings, model, type, max_tokens]) => {
  const { api, ask } = await client(settings)
  await ask(name)
  expect(api.requests).toMatchObject([{ body: { model, max_tokens, thinking: { type } } }])
  expect(api.requests[0].headers["anthropic-beta"]).not.toContain("context-1m")
})

it.for([
  { availableModels: ["opus"] },
  { availableModels: ["sonnet"], enforceAvailableModels: true },
  { env: { ANTHROPIC_DEFAULT_HAIKU_MODEL: "claude-opus-5-6" } },
  { modelOverrides: { "claude-haiku-5-5": "claude-opus-5-6" } },
])("%j would run a dearer model, so nothing is sent", async (settings) => {
  const { api, ask } = await client(settings)
  expect((await ask()).outcome).toMatchObject({
    why: "setup",
    tokens: 0,
    detail: expect.stringContaining("in place of haiku"),
  })
  expect(api.requests).toEqual([])
})

const throughClaude = async () => {
  const user = await workstation({ plugin: false, judge: true })
  user.ok("config", "set", "judge.transport", "claude")
  return { ...user, model: judgeOn(user.api, [BANNED_PUSH]), judge: () => user.vibesenpai(["judge", "run"]) }
}

it("an enum value in capitals, which the client's own check refuses, is an answer", async () => {
  const user = await throughClaude()
  user.save(bannedPush())
  user.model.intercept = (request) => {
    const answer = JSON.stringify(scriptedAnswer(request, [BANNED_PUSH]))
    return request.carrying(
      JSON.parse(answer.replace(/(?<="(?:role|verdict|kind)":")\w+/g, (word) => word.toUpperCase())),
    )
  }
  expect((await user.judge()).stdout).toContain("1 new finding")
})

describe("on a subscription", () => {
  const resetsAt = Math.floor(Date.now() / 1000) + 7200

  /** Signed in with a dummy token, with three sessions to read at once, and these limits in every response. */
  const subscriber = async (limits) => {
    const user = await throughClaude()
    delete user.env.ANTHROPIC_API_KEY
    const claudeAiOauth = {
      accessToken: "dummy-token",
      expiresAt: Date.now() + 86_400_000,
      scopes: ["user:inference", "user:profile"],
      subscriptionType: "max",
    }
    writeFile(join(user.env.CLAUDE_CONFIG_DIR, ".credentials.json"), JSON.stringify({ claudeAiOauth }))
    for (const name of ["a", "b", "c"]) user.save(withRounds(transcript(name), name, 4, 5500))
    const all = { reset: resetsAt, "5h-reset": resetsAt, "representative-claim": "five_hour", ...limits }
    const headers = Object.fromEntries(
      Object.entries(all).map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, value]),
    )
    user.api.when(({ system }) => textOf(system).includes("Reply OK."), { content: "OK.", headers })
    return user
  }

  it.for([
    { status: "rejected", "overage-status": "allowed" },
    { status: "allowed", "overage-status": "allowed", "overage-in-use": "true" },
    { status: "allowed", "overage-status": "allowed", "5h-utilization": 0.93 },
  ])("%j stops the judge after one probe, until the limit resets", async (limits) => {
    const user = await subscriber(limits)
    for (const _ of ["first", "again"]) expect((await user.judge()).stderr).toContain("paid overage")
    expect([user.api.requests.length, user.model.requests.length]).toEqual([1, 0])
    expect(user.api.requests[0].raw.length).toBeLessThan(1000)
    expect(user.json("judge", "status")).toMatchObject({
      tokensToday: CALL_TOKENS,
      troubled: [],
      failure: { paidFailures: 0, retryAt: new Date(resetsAt * 1000).toISOString() },
    })
  })

  it("a token from `claude setup-token` is probed for too", async () => {
    const user = await subscriber({ status: "rejected", "overage-status": "allowed" })
    user.env.CLAUDE_CODE_OAUTH_TOKEN = "another-dummy-token"
    expect((await user.judge()).stderr).toContain("paid overage")
    expect(user.model.requests).toEqual([])
  })

  it.for([
    { status: "allowed", "overage-status": "allowed", "5h-utilization": 0.5 },
    { status: "allowed", "overage-status": "rejected", "5h-utilization": 0.97 },
  ])("%j lets it go on, and the probes are counted", async (limits) => {
    const user = await subscriber(limits)
    await user.judge()
    expect(user.json("judge", "status")).toMatchObject({ sessions: { judged: 3 }, tokensToday: 6 * CALL_TOKENS })
  })
})
