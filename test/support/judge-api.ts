import { chmodSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { cli } from "../../scripts/scratch.mjs"
import { mockApi, textOf, toolCall } from "../e2e/support/mock-api.ts"
import { withCommand } from "./command-on-path.ts"
import { STAGE_OF_FIELD, scriptedAnswer, stageOf } from "./judge.ts"
import { machine, writeFile } from "./machine.ts"
import { runProgram } from "./run-program.ts"

export const TRANSPORTS = ["sdk", "claude"]
export const TEST_KEY = "dummy-key-for-the-judge-tests"
/** What the mock bills for a call, unless a reply says otherwise. */
export const CALL_TOKENS = 150

const answerTool = ({ tools }) => tools?.find(({ name }) => name === "StructuredOutput")
const schemaIn = (body) => answerTool(body)?.input_schema ?? body.output_config?.format?.schema
const isJudges = (body) => Object.keys(STAGE_OF_FIELD).some((key) => key in (schemaIn(body)?.properties ?? {}))

const requestIn = (body) => {
  const request = { system: textOf(body.system), prompt: textOf(body.messages[0].content), schema: schemaIn(body) }
  /** The reply that carries this answer, over either transport. */
  const carrying = (answer) => ({
    content: answerTool(body) ? toolCall("StructuredOutput", answer) : JSON.stringify(answer),
  })
  return { ...request, stage: stageOf(request), body, carrying }
}

/**
 * Makes a `mockApi()` answer the judge as a model that finds `episodes`. Set `intercept` to see each request first:
 * what it gives, at once or as a promise, is the mock's reply instead.
 */
export const judgeOn = (api, episodes = []) => {
  const model = { episodes, requests: [], intercept: (_request) => undefined }
  api.when(isJudges, async (body) => {
    const request = requestIn(body)
    model.requests.push(request)
    return (await model.intercept(request)) ?? request.carrying(scriptedAnswer(request, model.episodes))
  })
  return model
}

/** What the API can do in place of answering, the cause that must be logged, and whether the call was billed. */
export const FAULTS = [
  { fault: "a 400", reply: () => ({ status: 400 }), cause: "rejected" },
  {
    fault: "a disabled organisation",
    reply: () => ({ status: 400, message: "This organization has been disabled." }),
    cause: "setup",
  },
  {
    fault: "a spend limit",
    reply: () => ({ status: 400, message: "You have reached your specified workspace API usage limits." }),
    cause: "billing",
  },
  {
    fault: "too long a prompt",
    reply: () => ({ status: 400, message: "prompt is too long: 3 tokens > 2 maximum" }),
    cause: "content",
  },
  { fault: "a 401", reply: () => ({ status: 401 }), cause: "login" },
  { fault: "a 402", reply: () => ({ status: 402 }), cause: "billing" },
  { fault: "no credit", reply: () => ({ status: 400, message: "Your credit balance is too low" }), cause: "billing" },
  { fault: "an unknown model", reply: () => ({ status: 404 }), cause: "setup" },
  { fault: "a 429", reply: () => ({ status: 429 }), cause: "rate_limit" },
  { fault: "a 529", reply: () => ({ status: 529 }), cause: "unavailable" },
  ...[
    { fault: "a refusal", reply: () => ({ content: "No.", stop_reason: "refusal" }), cause: "refusal" },
    { fault: "a cut-off answer", reply: () => ({ content: '{"a', stop_reason: "max_tokens" }), cause: "cut_off" },
    {
      fault: "a schema that could not be enforced",
      reply: (request) => ({
        content: JSON.stringify(scriptedAnswer(request)),
        stop_reason: "schema_enforcement_failed",
      }),
      cause: "malformed",
    },
    { fault: "prose", reply: () => "I found nothing wrong in these sessions.", cause: "malformed" },
    { fault: "JSON of another shape", reply: ({ carrying }) => carrying({ findings: [] }), cause: "malformed" },
  ].map((fault) => ({ ...fault, isBilled: true })),
]

const unwrapped = (printed) => printed.replace(/\s+/g, " ").trim()

const STAND_IN = join(import.meta.dirname, "judge-claude.mjs")

/** Puts a Node script on PATH as `claude`, in the layouts of every system. */
export const installClaude = (folder, source) => {
  chmodSync(writeFile(join(folder, "claude"), `#!${process.execPath}\n${source}`), 0o755)
  writeFile(join(folder, "node_modules", "@anthropic-ai", "claude-code", "cli.js"), source)
}

/**
 * A `machine()` whose judge reaches a mock API: by key through the SDK, or through a stand-in `claude`, the only
 * other program on its PATH. The mock runs in this process, so a command that calls it must go through `start`,
 * which gives its output as one line.
 */
export const payingUser = async (transport, episodes = []) => {
  const user = machine()
  const api = await mockApi()
  const bin = join(user.home, "bin")
  installClaude(bin, `import(${JSON.stringify(pathToFileURL(STAND_IN))})`)
  for (const name of Object.keys(user.env)) if (/^path$|_proxy$/i.test(name)) delete user.env[name]
  Object.assign(user.env, { PATH: withCommand(bin), ANTHROPIC_BASE_URL: api.url })
  if (transport === "sdk") {
    user.env.ANTHROPIC_API_KEY = TEST_KEY
    // Left to itself, the judge reaches any address but Anthropic's through `claude`.
    user.ok("config", "set", "judge.transport", "sdk")
  }

  const start = async (...args) => {
    const { status, stdout, stderr } = await runProgram(process.execPath, [cli, ...args], {
      cwd: user.home,
      env: user.env,
    })
    return { status, stdout: unwrapped(stdout), stderr: unwrapped(stderr) }
  }
  return {
    ...{ ...user, api, bin, start },
    model: judgeOn(api, episodes),
    judge: () => start("judge", "run"),
    status: () => user.json("judge", "status"),
    findings: () => user.json("insights", "--all", "--preset", "all").findings,
  }
}
