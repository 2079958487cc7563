import { readdirSync, readFileSync } from "node:fs"
import * as Effect from "effect/Effect"
import { expect, it } from "vitest"
import { describeRequest } from "../../src/pipeline/judge/describe-request.ts"
import { claudeModel } from "../../src/pipeline/judge/model/claude.ts"
import { judgeOn } from "../support/judge-api.ts"
import { mockApi } from "./support/mock-api.ts"
import { workstation } from "./support/workstation.ts"

const commandLines = () =>
  readdirSync("/proc")
    .filter((name) => Number(name) > 0)
    .map((pid) => readFileSync(`/proc/${pid}/cmdline`, "utf8"))
    .join("\n")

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
