import { type Fields, fields } from "../../../events/json.ts"
import type { Variables } from "../../../events/platform/environment.ts"
import type { Connection } from "../../model/model.ts"
import type { Thinking } from "../../model/model-names.ts"
import { plainName } from "../../model/model-names.ts"

/** What `claude -p` is started for. */
export interface Purpose {
  readonly system: string
  readonly maxTokens: number
  readonly flags: ReadonlyArray<string>
}

const FIXED_VARIABLES = {
  VIBESENPAI_DISABLE: "1",
  // Otherwise `@path` in a transcript would attach that file, and the word "ultrathink" would ask for more thinking.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
  CLAUDE_CODE_DISABLE_ULTRATHINK: "1",
  CLAUDE_CODE_DISABLE_ENVIRONMENT_INFO: "1",

  // No second request.
  CLAUDE_CODE_MAX_RETRIES: "0",
  CLAUDE_CODE_RETRY_WATCHDOG: "0",
  CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK: "1",
  CLAUDE_CODE_DISABLE_REFUSAL_RETRY: "1",
  MAX_STRUCTURED_OUTPUT_RETRIES: "1",
  DISABLE_COMPACT: "1",

  // No other model.
  CLAUDE_CODE_NO_MODEL_FALLBACK: "1",
  CLAUDE_CODE_DISABLE_MODEL_ACCESS_FALLBACK: "1",
  CLAUDE_CODE_DISABLE_REFUSAL_FALLBACK: "1",
  CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP: "1",
  CLAUDE_CODE_DISABLE_ADVISOR_TOOL: "1",

  // Nothing that raises the price. No request is sent twice, so a cache write would never be read.
  CLAUDE_CODE_EFFORT_LEVEL: "low",
  CLAUDE_CODE_DISABLE_FAST_MODE: "1",
  CLAUDE_CODE_DISABLE_1M_CONTEXT: "1",
  DISABLE_PROMPT_CACHING: "1",
  FORCE_PROMPT_CACHING_5M: "1",
  MAX_THINKING_TOKENS: "0",
  ANTHROPIC_BETAS: "",
  ANTHROPIC_BEDROCK_SERVICE_TIER: "",
}

/** Each undoes a choice that the user made for their own sessions. */
const FIXED_SETTINGS = {
  language: "",
  outputStyle: "default",
  fastMode: false,
  ultracode: false,
  alwaysThinkingEnabled: false,
}

const FIXED_FLAGS = [
  ["-p", "--verbose", "--include-partial-messages"],
  ["--input-format", "stream-json", "--output-format", "stream-json"],
  ["--safe-mode", "--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence"],
  ["--tools", "", "--max-turns", "1", "--effort", "low"],
  // In plan mode the client runs Sonnet for Haiku, and in auto mode it sends the home folder's path.
  ["--permission-mode", "default"],
].flat()

const OF_THE_PARENT_SESSION =
  /^(?:CLAUDECODE|CLAUDE_(?:PID|EFFORT|PROJECT_DIR|ENV_FILE|PLUGIN_\w+)|CLAUDE_CODE_(?:ENTRYPOINT|SSE_PORT|SESSION_\w+|MESSAGING_\w+)|ANTHROPIC_(?:API_KEY|MODEL))$/

/** The extra body replaces the user's own. Nothing else makes the client turn a recent model's thinking off. */
const ownVariables = (maxTokens: number, thinking?: Thinking): Record<string, string> => ({
  ...FIXED_VARIABLES,
  CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(maxTokens),
  CLAUDE_CODE_EXTRA_BODY: JSON.stringify({ max_tokens: maxTokens, thinking }),
})

/** The variables are given as settings too, since the `env` of the user's own settings outranks the environment. */
export const settingsFor = ({ clientSettings = {} }: Connection, maxTokens: number, thinking?: Thinking): Fields => ({
  ...clientSettings,
  ...FIXED_SETTINGS,
  env: { ...fields(clientSettings.env), ...ownVariables(maxTokens, thinking) },
})

export const environmentFor = ({ env, apiKey, timeoutMs }: Connection, maxTokens: number): Variables => ({
  ...Object.fromEntries(Object.entries(env).filter(([variable]) => !OF_THE_PARENT_SESSION.test(variable))),
  ANTHROPIC_API_KEY: apiKey,
  // Its own time-out ends a child whose pass was killed.
  API_TIMEOUT_MS: String(2 * timeoutMs),
  ...ownVariables(maxTokens),
})

export const argumentsFor = ({ name }: Connection, purpose: Purpose, settingsPath: string): ReadonlyArray<string> =>
  [
    FIXED_FLAGS,
    ["--model", plainName(name)],
    ["--system-prompt", purpose.system],
    ["--settings", settingsPath],
    purpose.flags,
  ].flat()
