import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type { Settings } from "../../../projections/settings.ts"
import { REDACTED } from "../../redaction/secret-values.ts"
import { payerOf } from "../payer.ts"
import { claudeModel } from "./claude.ts"
import { type Model, ModelFailed } from "./model.ts"
import { sdkModel } from "./sdk.ts"

const CREDENTIALS = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"]
/** Anything shorter is a placeholder, and could be a word of the message. */
const MIN_CREDENTIAL = 8

/** A gateway may repeat a key in its error, and its keys have no shape that redaction knows. */
const withoutCredentials = ({ why, detail, tokens }: ModelFailed): ModelFailed => {
  const secrets = CREDENTIALS.map((name) => process.env[name]?.trim() ?? "").filter(
    (secret) => secret.length >= MIN_CREDENTIAL,
  )
  return new ModelFailed({
    why,
    tokens,
    detail: secrets.reduce((text, secret) => text.replaceAll(secret, REDACTED), detail),
  })
}

const chooseModel = (settings: Settings): Model["Service"] => {
  const { transport, apiKey } = payerOf(settings)
  const connect = transport === "sdk" ? sdkModel : claudeModel
  const model = connect({
    name: settings["judge.model"],
    apiKey,
    timeoutMs: settings["judge.timeoutSeconds"] * 1000,
    env: process.env,
  })
  return { ...model, ask: (request) => Effect.mapError(model.ask(request), withoutCredentials) }
}

/** The transport for these settings and this environment. */
export const ChooseModel = Context.Reference("vibesenpai/judge/ChooseModel", { defaultValue: () => chooseModel })
