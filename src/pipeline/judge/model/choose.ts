import type { Settings } from "../../../projections/settings.ts"
import { payerOf } from "../payer.ts"
import { claudeModel } from "./claude.ts"
import type { Model } from "./model.ts"
import { sdkModel } from "./sdk.ts"

export const chooseModel = (settings: Settings): Model["Service"] => {
  const { transport, apiKey } = payerOf(settings)
  return transport === "sdk"
    ? sdkModel(settings["judge.model"], apiKey, settings["judge.timeoutSeconds"] * 1000)
    : claudeModel(settings["judge.model"], apiKey, process.env)
}
