import * as Effect from "effect/Effect"
import { errorCode, errorMessage } from "../../../events/log/disk.ts"
import { fields } from "../../transcripts/json.ts"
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
import type { SdkOutcome } from "./sdk-call.ts"

const ALIASES = new Map(
  Object.entries({ haiku: "claude-haiku-5-5", sonnet: "claude-sonnet-5-6", opus: "claude-opus-5-6" }),
)
const CUT_OFF = ["max_tokens", "model_context_window_exceeded"]
const NEVER_SENT = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "ENETUNREACH", "EHOSTUNREACH", "UND_ERR_CONNECT_TIMEOUT"]

const answerOf = (outcome: SdkOutcome): Effect.Effect<Answer, ModelFailed> => {
  switch (outcome.kind) {
    case "timeout":
      return Effect.fail(new ModelFailed({ why: "timeout", detail: "no answer in time" }))
    case "status":
      return Effect.fail(
        new ModelFailed({ why: causeOfStatus(outcome.status, outcome.message), detail: outcome.message, tokens: 0 }),
      )
    case "connection": {
      const root = fields(outcome.error).cause ?? outcome.error
      const tokens = NEVER_SENT.includes(errorCode(root)) ? 0 : undefined
      return Effect.fail(new ModelFailed({ why: "unavailable", detail: errorMessage(root), tokens }))
    }
    case "message": {
      const { text, stopReason } = outcome
      const tokens = tokensIn(fields(outcome.usage)) || undefined
      const why = stopReason === "refusal" ? "refusal" : CUT_OFF.includes(stopReason ?? "") ? "cut_off" : undefined
      return why
        ? Effect.fail(new ModelFailed({ why, detail: `stop reason ${stopReason}`, tokens }))
        : Effect.succeed({ text, tokens })
    }
  }
}

/** The Messages API with the user's key. With no key it fails, and never lets the SDK look for other credentials. */
export const sdkModel = ({ name, apiKey, timeoutMs, env }: Connection): Model["Service"] => {
  // A gateway may know the models by other names, which Claude Code takes from these variables.
  const model = env[`ANTHROPIC_DEFAULT_${name.toUpperCase()}_MODEL`] || (ALIASES.get(name) ?? name)
  return {
    transport: "sdk",
    name: model,
    worstCase: (request) => worstCaseInput(request) + MAX_OUTPUT_TOKENS,
    offer: () => Effect.succeed("ready"),
    ask: ({ system, prompt, schema }) =>
      apiKey === undefined
        ? Effect.fail(new ModelFailed({ why: "login", detail: "ANTHROPIC_API_KEY is not set", tokens: 0 }))
        : Effect.promise(async (signal) => {
            const { callSdk } = await import("./sdk-call.ts")
            return callSdk({ system, prompt, schema, apiKey, model, maxTokens: MAX_OUTPUT_TOKENS, timeoutMs, signal })
          }).pipe(Effect.flatMap(answerOf)),
  }
}
