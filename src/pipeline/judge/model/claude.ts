import { execFile } from "node:child_process"
import { parse } from "node:path"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import type { FailureCause } from "../../../events/judge-events.ts"
import { findClaude } from "../../claude-executable.ts"
import { fields, list, text } from "../../transcripts/json.ts"
import type { ModelRequest } from "../request.ts"
import {
  type Answer,
  causeOfStatus,
  MAX_OUTPUT_TOKENS,
  type Model,
  ModelFailed,
  tokensIn,
  worstCaseInput,
} from "./model.ts"

type Environment = Readonly<Record<string, string | undefined>>

/** Even with retries off, the client asks again up to three times after a cut-off answer, resending what came before. */
const MAX_REQUESTS = 4
/** Its own system text and the definition of its answer tool. */
const CLIENT_TOKENS = 3000

const CHILD_VARIABLES = {
  VIBESENPAI_DISABLE: "1",
  // Otherwise `@path` in a transcript would attach that file.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
  CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK: "1",
  CLAUDE_CODE_MAX_RETRIES: "0",
  CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(MAX_OUTPUT_TOKENS),
  MAX_STRUCTURED_OUTPUT_RETRIES: "1",
}
const OF_THE_PARENT_SESSION =
  /^(?:CLAUDECODE|CLAUDE_(?:PID|PROJECT_DIR|ENV_FILE|PLUGIN_\w+)|CLAUDE_CODE_(?:ENTRYPOINT|SSE_PORT|SESSION_\w+|MESSAGING_\w+)|ANTHROPIC_API_KEY)$/

const argumentsFor = ({ system, schema }: ModelRequest, model: string): ReadonlyArray<string> => [
  ...["-p", "--model", model, "--effort", "low", "--max-turns", "1", "--system-prompt", system, "--tools", ""],
  ...["--safe-mode", "--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence"],
  // Given again as settings, since the `env` of the user's own settings outranks the environment.
  ...["--settings", JSON.stringify({ env: CHILD_VARIABLES })],
  ...["--output-format", "json", "--json-schema", JSON.stringify(schema)],
]

const parseJson = Schema.decodeUnknownOption(Schema.fromJsonString(Schema.Unknown))

const causeOf = (result: ReturnType<typeof fields>, detail: string): FailureCause => {
  if (typeof result.api_error_status === "number") return causeOfStatus(result.api_error_status, detail)
  if (result.api_error === "no_credential" || /not logged in|\/login/i.test(detail)) return "login"
  if (result.stop_reason === "refusal") return "refusal"
  if (/output token maximum/.test(detail)) return "cut_off"
  return result.terminal_reason === "api_error" ? "unavailable" : "malformed"
}

const answerOf = (stdout: string, stderr: string): Effect.Effect<Answer, ModelFailed> => {
  const printed = Option.getOrUndefined(parseJson(stdout))
  // With `verbose` on in the user's settings, it prints every message, and the result last.
  const result = fields(list(printed).at(-1) ?? printed)
  if (result.type !== "result") {
    const detail = `\`claude -p\` gave no result: ${stderr.trim() || stdout.trim() || "it printed nothing"}`
    return Effect.fail(new ModelFailed({ why: "setup", detail, tokens: /unknown option/.test(stderr) ? 0 : undefined }))
  }
  const tokens = tokensIn(fields(result.usage))
  // `subtype` says "success" for API errors too.
  if (result.is_error !== true && result.structured_output) {
    return Effect.succeed({ text: JSON.stringify(result.structured_output), tokens: tokens || undefined })
  }
  const detail = text(result.result) ?? list(result.errors).join("; ")
  const why = causeOf(result, detail)
  // A connection that broke may have been billed without the client hearing of it.
  const isKnown =
    why !== "unavailable" ||
    typeof result.api_error_status === "number" ||
    /refused|ENOTFOUND|unable to connect/i.test(detail)
  return Effect.fail(new ModelFailed({ why, detail, tokens: isKnown ? tokens : undefined }))
}

/** The user's own `claude -p`, with no tools, hooks, plugins, attachments or saved session. */
export const claudeModel = (name: string, apiKey: string | undefined, env: Environment): Model["Service"] => ({
  transport: "claude",
  name,
  worstCase: (request) =>
    MAX_REQUESTS * (worstCaseInput(request) + CLIENT_TOKENS) +
    ((MAX_REQUESTS * (MAX_REQUESTS + 1)) / 2) * MAX_OUTPUT_TOKENS,
  offer: () => Effect.succeed("ready"),
  ask: (request) =>
    Effect.callback<Answer, ModelFailed>((resume, signal) => {
      const unstarted = (detail: string): void =>
        resume(Effect.fail(new ModelFailed({ why: "setup", detail, tokens: 0 })))
      const claude = findClaude(env)
      if (!claude) return unstarted("`claude` is not on PATH")
      const inherited = Object.entries(env).filter(([variable]) => !OF_THE_PARENT_SESSION.test(variable))
      const child = execFile(
        claude.command,
        [...claude.args, ...argumentsFor(request, name)],
        {
          // The client tells the model its folder, and reads settings from it: the root has neither a name nor any.
          cwd: parse(process.execPath).root,
          env: { ...Object.fromEntries(inherited), ANTHROPIC_API_KEY: apiKey, ...CHILD_VARIABLES },
          ...{ signal, killSignal: "SIGKILL", windowsHide: true, maxBuffer: 1 << 24 },
        },
        (error, stdout, stderr) =>
          child.pid === undefined ? unstarted(error?.message ?? "") : resume(answerOf(stdout, stderr)),
      )
      child.stdin?.on("error", () => undefined).end(request.prompt)
    }),
})
