import * as Context from "effect/Context"
import type { Settings } from "../../../projections/settings.ts"
import { payerOf } from "../payer.ts"
import { claudeModel } from "./claude.ts"
import type { Model } from "./model.ts"
import { sdkModel } from "./sdk.ts"

const chooseModel = (settings: Settings): Model["Service"] => {
  const { transport, apiKey } = payerOf(settings)
  const connect = transport === "sdk" ? sdkModel : claudeModel
  return connect({
    name: settings["judge.model"],
    apiKey,
    timeoutMs: settings["judge.timeoutSeconds"] * 1000,
    env: process.env,
  })
}

/** The transport for these settings and this environment. */
export const ChooseModel = Context.Reference("vibesenpai/judge/ChooseModel", { defaultValue: () => chooseModel })
