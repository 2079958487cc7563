import * as Effect from "effect/Effect"
import { fields } from "../../events/json.ts"
import { errorCode, errorMessage } from "../../events/platform/disk.ts"
import { causeOfStatus, causeOfStop } from "./api-errors.ts"
import {
  type Answer,
  CallWatch,
  type Connection,
  type Model,
  ModelFailed,
  otherModel,
  tokensIn,
  worstCaseInput,
} from "./model.ts"
import { isDearer, modelId, outputCap, takesEffort, thinkingOff } from "./model-names.ts"
import type { SdkOutcome } from "./sdk-call.ts"

const ANTHROPIC_API = "https://api.anthropic.com"
const NEVER_SENT = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "ENETUNREACH", "EHOSTUNREACH", "UND_ERR_CONNECT_TIMEOUT"]

const answerOf = (outcome: SdkOutcome, set: string): Effect.Effect<Answer, ModelFailed> => {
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
      if (isDearer(set, outcome.model)) return Effect.fail(otherModel(set, outcome.model, tokens))
      const why = causeOfStop(String(stopReason))
      return why
        ? Effect.fail(new ModelFailed({ why, detail: `stop reason ${stopReason}`, tokens }))
        : Effect.succeed({ text, tokens })
    }
  }
}

/** The Messages API with the user's key. With no key it fails, and never lets the SDK look for other credentials. */
export const sdkModel = ({ name, apiKey, timeoutMs, env }: Connection): Model["Service"] => {
  const model = modelId(name, env)
  return {
    transport: "sdk",
    name: model,
    worstCase: (request) => worstCaseInput(request) + outputCap(name),
    offer: () => Effect.succeed("ready"),
    ask: Effect.fnUntraced(function* ({ system, prompt, schema }) {
      if (apiKey === undefined)
        return yield* new ModelFailed({ why: "login", detail: "ANTHROPIC_API_KEY is not set", tokens: 0 })
      if (isDearer(name, model)) return yield* otherModel(name, model, 0)
      const { callSdk } = yield* Effect.promise(() => import("./sdk-call.ts"))
      yield* (yield* CallWatch).lastCheck
      const outcome = yield* Effect.promise((signal) =>
        callSdk({
          system,
          prompt,
          schema,
          apiKey,
          baseUrl: env.ANTHROPIC_BASE_URL?.trim() || ANTHROPIC_API,
          customHeaders: env.ANTHROPIC_CUSTOM_HEADERS ?? "",
          model,
          thinking: thinkingOff(name, model),
          effort: takesEffort(model) ? "low" : undefined,
          maxTokens: outputCap(name),
          timeoutMs,
          signal,
        }),
      )
      return yield* answerOf(outcome, name)
    }),
  }
}
