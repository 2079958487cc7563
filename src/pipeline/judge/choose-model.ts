import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type { Settings } from "../../projections/status/settings.ts"
import { claudeModel } from "../claude-code/client/claude-model.ts"
import type { Payer } from "../claude-code/settings/payer.ts"
import { type Model, ModelFailed } from "../model/model.ts"
import { sdkModel } from "../model/sdk.ts"
import { REDACTED } from "../redaction/secret-values.ts"

const CREDENTIAL_VARIABLE = /^(?:ANTHROPIC|CLAUDE_CODE|AWS)_\w*(?:KEY|TOKEN)\w*$/
/** Anything shorter is a placeholder, and could be a word of the message. */
const MIN_CREDENTIAL = 8

const HIDDEN_LOGIN =
  "Claude Code hides CLAUDE_CODE_OAUTH_TOKEN from hooks. If you sign in with it, put it under `env` in your Claude Code " +
  "settings, or start the judge from your shell, with `judge run`"

/** A gateway may repeat a key in its error, and its keys have no shape that redaction knows. */
const withoutCredentials = (detail: string, { env }: Payer): string =>
  Object.entries(env)
    .flatMap(([name, value = ""]) => (CREDENTIAL_VARIABLE.test(name) ? value.trim() : []))
    .filter((secret) => secret.length >= MIN_CREDENTIAL)
    .reduce((text, secret) => text.replaceAll(secret, REDACTED), detail)

/** A session that was served by a login has one, so a pass that finds none was not given it. */
const isLoginHidden = ({ why, detail }: ModelFailed, { isStartedByHook, passRoute }: Payer): boolean =>
  why === "login" && isStartedByHook && passRoute.route.account === "login" && /not logged in/i.test(detail)

const explained = (failure: ModelFailed, payer: Payer): ModelFailed =>
  new ModelFailed({
    ...failure,
    detail: isLoginHidden(failure, payer) ? HIDDEN_LOGIN : withoutCredentials(failure.detail, payer),
  })

const chooseModel = (settings: Settings, payer: Payer): Model["Service"] => {
  const connect = payer.transport === "sdk" ? sdkModel : claudeModel
  const model = connect({
    name: settings["judge.model"],
    apiKey: payer.apiKey,
    timeoutMs: settings["judge.timeoutSeconds"] * 1000,
    env: payer.env,
    clientSettings: payer.clientSettings,
  })
  return { ...model, ask: (request) => Effect.mapError(model.ask(request), (failure) => explained(failure, payer)) }
}

/** The transport for these settings and this payer. */
export const ChooseModel = Context.Reference("vibesenpai/judge/ChooseModel", { defaultValue: () => chooseModel })
