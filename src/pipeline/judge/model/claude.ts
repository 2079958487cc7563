import { parse } from "node:path"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import type { FailureCause } from "../../../events/judge-events.ts"
import { findClaude } from "../../claude-executable.ts"
import { contentText, type Fields, fields, list, text } from "../../transcripts/json.ts"
import type { ModelRequest } from "../request.ts"
import { runChild } from "./child.ts"
import {
  type Answer,
  type Connection,
  causeOfStatus,
  MAX_OUTPUT_TOKENS,
  type Model,
  ModelFailed,
  tokensIn,
  worstCaseInput,
} from "./model.ts"
import { privateFile } from "./private-file.ts"

/** Even with retries off, the client asks again up to three times after a cut-off answer, resending what came before. */
export const MAX_REQUESTS = 4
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

const argumentsFor = ({ system, schema }: ModelRequest, model: string, settings: string): ReadonlyArray<string> => [
  ...["-p", "--model", model, "--effort", "low", "--max-turns", "1", "--system-prompt", system, "--tools", ""],
  ...["--safe-mode", "--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence"],
  ...["--settings", settings],
  ...["--verbose", "--output-format", "json", "--json-schema", JSON.stringify(schema)],
]

const parseJson = Schema.decodeUnknownOption(Schema.fromJsonString(Schema.Unknown))

const causeOf = (result: Fields, detail: string): FailureCause => {
  if (typeof result.api_error_status === "number") return causeOfStatus(result.api_error_status, detail)
  if (result.api_error === "no_credential" || /not logged in|\/login/i.test(detail)) return "login"
  if (result.stop_reason === "refusal") return "refusal"
  if (/output token maximum|truncated output/.test(detail)) return "cut_off"
  return result.terminal_reason === "api_error" ? "unavailable" : "malformed"
}

const PER_MODEL = ["inputTokens", "outputTokens", "cacheCreationInputTokens", "cacheReadInputTokens"]

/** `usage` is all zeros after an answer that missed the schema, though that was billed. */
const tokensOf = (result: Fields): number =>
  Math.max(
    tokensIn(fields(result.usage)),
    Object.values(fields(result.modelUsage)).reduce<number>(
      (sum, usage) => sum + tokensIn(fields(usage), PER_MODEL),
      0,
    ),
  )

const answerOf = (stdout: string, stderr: string): Effect.Effect<Answer, ModelFailed> => {
  const printed = Option.getOrUndefined(parseJson(stdout))
  const messages = [printed].flat().map(fields)
  const result = messages.findLast(({ type }) => type === "result")
  if (!result) {
    const detail = `\`claude -p\` gave no result: ${stderr.trim() || stdout.trim() || "it printed nothing"}`
    return Effect.fail(new ModelFailed({ why: "setup", detail, tokens: /unknown option/.test(stderr) ? 0 : undefined }))
  }
  const tokens = tokensOf(result)
  // `subtype` says "success" for API errors too.
  if (result.is_error !== true && result.structured_output) {
    return Effect.succeed({ text: JSON.stringify(result.structured_output), tokens: tokens || undefined })
  }
  // The answer tool is offered but not forced, so the model may write its answer as text.
  const written = contentText(fields(messages.findLast(({ type }) => type === "assistant")?.message).content)
  if (result.stop_reason === "end_turn" && written !== "")
    return Effect.succeed({ text: written, tokens: tokens || undefined })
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
export const claudeModel = ({ name, apiKey, timeoutMs, env, clientSettings = {} }: Connection): Model["Service"] => ({
  transport: "claude",
  name,
  worstCase: (request) =>
    MAX_REQUESTS * (worstCaseInput(request) + CLIENT_TOKENS) +
    ((MAX_REQUESTS * (MAX_REQUESTS + 1)) / 2) * MAX_OUTPUT_TOKENS,
  offer: () => Effect.succeed("ready"),
  ask: Effect.fnUntraced(function* (request) {
    const claude = findClaude(env)
    if (!claude) return yield* new ModelFailed({ why: "setup", detail: "`claude` is not on PATH", tokens: 0 })
    const inherited = Object.fromEntries(
      Object.entries(env).filter(([variable]) => !OF_THE_PARENT_SESSION.test(variable)),
    )
    // Given again as settings, since the `env` of the user's own settings outranks the environment.
    const settings = yield* privateFile(
      JSON.stringify({ ...clientSettings, env: { ...fields(clientSettings.env), ...CHILD_VARIABLES } }),
    )
    const { stdout, stderr } = yield* runChild(
      { command: claude.command, args: [...claude.args, ...argumentsFor(request, name, settings)] },
      {
        // The client tells the model its folder, and reads settings from it: the root has neither a name nor any.
        cwd: parse(process.execPath).root,
        // Its own time-out ends a child whose pass was killed.
        env: { ...inherited, ANTHROPIC_API_KEY: apiKey, API_TIMEOUT_MS: String(2 * timeoutMs), ...CHILD_VARIABLES },
        input: request.prompt,
      },
    )
    return yield* answerOf(stdout, stderr)
  }, Effect.scoped),
})
