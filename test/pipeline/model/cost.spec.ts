import * as Effect from "effect/Effect"
import { afterEach, describe, expect, it, vi } from "vitest"
import { claudeModel } from "../../../src/pipeline/claude-code/client/claude-model.ts"
import { describeRequest } from "../../../src/pipeline/judge/describe/prompt.ts"
import { PACKET_BYTES } from "../../../src/pipeline/judge/packet/window.ts"
import { causeOfStatus } from "../../../src/pipeline/model/api-errors.ts"
import { CallWatch, ModelFailed } from "../../../src/pipeline/model/model.ts"
import { mayStandIn } from "../../../src/pipeline/model/model-names.ts"
import { sdkModel } from "../../../src/pipeline/model/sdk.ts"
import { mockApi } from "../../e2e/support/mock-api.ts"
import { BANNED_PUSH, bannedPush, scriptedAnswer } from "../../support/judge.ts"
import { payingUser, TEST_KEY } from "../../support/judge-api.ts"
import { judgedStore } from "../../support/judge-store.ts"

const MODELS = { sdk: sdkModel, claude: claudeModel }
const REQUEST = describeRequest([])

const connected = async (transport, name = "haiku", env = {}) => {
  const user = await payingUser(transport)
  const model = MODELS[transport]({ name, apiKey: TEST_KEY, timeoutMs: 30_000, env: { ...user.env, ...env } })
  const ask = (watch = {}) =>
    Effect.runPromise(
      model
        .ask(REQUEST)
        .pipe(
          Effect.provideService(CallWatch, { ...CallWatch.defaultValue(), ...watch }),
          Effect.catch(Effect.succeed),
        ),
    )
  return { api: user.api, judge: user.model, model, ask }
}

afterEach(() => vi.unstubAllEnvs())

describe.each(Object.keys(MODELS))("through %s", (transport) => {
  it("a full packet reserves at most a tenth more than the 52,000 tokens that a pass needs to start", async () => {
    const { model } = await connected(transport)
    const reserved = model.worstCase({ ...REQUEST, prompt: "x".repeat(PACKET_BYTES) })
    expect(reserved).toBeLessThan(52_000 * 1.1)
  })

  it("nothing is sent once the last check fails", async () => {
    const { api, ask } = await connected(transport)
    const lastCheck = Effect.fail(new ModelFailed({ why: "setup", detail: "withdrawn", tokens: 0 }))
    expect([await ask({ lastCheck }), api.requests]).toMatchObject([{ detail: "withdrawn", tokens: 0 }, []])
  })

  it("an answer from a dearer model ends the pass", async () => {
    const { judge, ask } = await connected(transport)
    judge.intercept = () => ({ content: "{}", model: "claude-opus-5-6" })
    expect(await ask()).toMatchObject({ why: "setup", detail: expect.stringContaining("claude-opus-5-6") })
  })
})

describe("the SDK", () => {
  it.for([
    ["haiku", {}, "claude-haiku-5-5", "disabled", "low", 8000],
    ["claude-haiku-4-5-20251001", {}, "claude-haiku-4-5-20251001", "disabled", undefined, 8000],
    ["claude-sonnet-5-5[1m]", {}, "claude-sonnet-5-5", "between_tools", "low", 8000],
    ["claude-opus-5", {}, "claude-opus-5", "disabled", "low", 8000],
    ["sonnet[1m]", {}, "claude-sonnet-5-6", undefined, "low", 16_000],
    ["opus", { ANTHROPIC_DEFAULT_OPUS_MODEL: "claude-opus-5-5[1M]" }, "claude-opus-5-5", undefined, "low", 16_000],
    ["team/large", {}, "team/large", undefined, undefined, 16_000],
  ])("for %s with %j asks %s, with thinking %s", async ([name, env, ...expected]) => {
    const { api, ask } = await connected("sdk", name, env)
    await ask()
    const [{ body, raw }] = api.requests
    expect([body.model, body.thinking?.type, body.output_config.effort, body.max_tokens]).toEqual(expected)
    expect(raw).not.toContain("cache_control")
  })

  it("does not follow an alias to a dearer model", async () => {
    const { api, ask } = await connected("sdk", "haiku", { ANTHROPIC_DEFAULT_HAIKU_MODEL: "claude-sonnet-5-6" })
    expect([await ask(), api.requests]).toMatchObject([{ why: "setup", tokens: 0 }, []])
  })

  it("sends its key as `x-api-key` to its connection's address, and takes nothing from the process", async () => {
    const elsewhere = await mockApi()
    vi.stubEnv("ANTHROPIC_BASE_URL", elsewhere.url)
    vi.stubEnv("ANTHROPIC_AUTH_TOKEN", "foreign-token")
    vi.stubEnv("ANTHROPIC_CUSTOM_HEADERS", "X-Other: foreign-header\nUser-Agent: foreign-agent")
    const { api, judge, ask } = await connected("sdk", "haiku", { ANTHROPIC_CUSTOM_HEADERS: "X-Team: ours" })
    judge.intercept = () => ({ status: 307, headers: { location: `${elsewhere.url}/v1/messages` } })
    expect(await ask()).toMatchObject({ why: "setup", tokens: 0 })
    const [{ headers }] = api.requests
    expect([headers["x-api-key"], headers.authorization, headers["x-team"]]).toEqual([TEST_KEY, undefined, "ours"])
    expect(JSON.stringify(headers)).not.toContain("foreign")
    expect(elsewhere.requests).toEqual([])
  })
})

describe("a subscription's limits, as the client looks them up", () => {
  const resetsAt = Date.now() + 3_600_000
  const used = (utilization, at = resetsAt) => ({ utilization, resets_at: new Date(at).toISOString() })
  const overage = (is_enabled) => ({ extra_usage: { is_enabled } })

  it.for([
    ["used up", { five_hour: used(100), ...overage(true) }, 0],
    ["nearly used up", { five_hour: used(5), seven_day: used(92), ...overage(true) }, 0],
    ["used up for this model", { model_scoped: [{ display_name: "Haiku", ...used(100) }], ...overage(true) }, 0],
    ["used up for another model", { seven_day_opus: used(100), ...overage(true) }, 2],
    ["reset since", { five_hour: used(100, resetsAt - 7_200_000), ...overage(true) }, 2],
    ["unknown", null, 2],
    ["nearly used up, with overage off", { five_hour: used(99), ...overage(false) }, 1],
  ])("%s", async ([, rate_limits, requests]) => {
    const STAND_IN_USAGE = JSON.stringify({ rate_limits_available: true, rate_limits })
    const { api, ask } = await connected("claude", "haiku", { STAND_IN_USAGE })
    const limits = []
    const { why } = await ask({ onPlanLimit: (limit) => Effect.sync(() => limits.push(limit.resetsAt)) })
    expect([api.requests.length, why, limits]).toEqual(
      requests === 0 ? [0, "overage", [resetsAt]] : [requests, undefined, []],
    )
  })
})

it.for([
  ["haiku", "us.anthropic.claude-haiku-4-5-20251001-v1:0", true],
  ["claude-haiku-4-5", "claude-haiku-4-5@20251001", true],
  ["opus", "claude-sonnet-5-6", true],
  ["claude-haiku-5-5", "claude-haiku-4-5", false],
  ["haiku", "team/large", false],
  ["team/small", "claude-opus-5-6", false],
  ["opus", "claude-fable-5-1", false],
])("where %s is set, %s may run: %s", ([set, other, isAllowed]) => {
  expect(mayStandIn(set, other, {})).toBe(isAllowed)
})

it.for([
  [400, "We've updated our Consumer Terms and Privacy Policy.", "setup"],
  [400, "Your organization has reached its monthly spend limit.", "billing"],
  [400, '"thinking.type.disabled" is not supported for this model.', "rejected"],
  [400, "Output blocked by content filtering policy", "content"],
  [413, "", "content"],
])("%i %s is logged as %s", ([status, message, cause]) => {
  expect(causeOfStatus(status, message)).toBe(cause)
})

it("an enum value in another letter case is accepted, and no other text changes", async () => {
  const store = judgedStore()
  store.save(bannedPush())
  const inCapitals = (request) => {
    const answer = JSON.stringify(scriptedAnswer(request, [{ ...BANNED_PUSH, headline: "KEEP" }]))
    return JSON.parse(answer.replace(/(?<="(?:role|verdict|kind|lesson)":")\w+/g, (word) => word.toUpperCase()))
  }
  await store.judge({ intercept: inCapitals })
  expect(await store.findings()).toMatchObject([{ kind: "constraint_violation", headline: "KEEP" }])
})

it("an older `claude`, which needs a named settings file and stops early, answers at an unknown cost", async () => {
  const { api, ask } = await connected("claude", "haiku", { STAND_IN_OLD: "1" })
  expect(await ask()).toEqual({ text: expect.stringContaining("breakdowns"), tokens: undefined })
  expect(api.requests).toHaveLength(1)
})
