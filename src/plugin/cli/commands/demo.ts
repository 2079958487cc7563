import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import { readHistory } from "../../../projections/history.ts"
import { insightsOf } from "../../../projections/insights.ts"
import { withDemoStore } from "../../demo/demo-store.ts"
import { jsonFlag } from "../flags.ts"
import { print, printJson } from "../output.ts"
import { renderInsights } from "../render/insights.ts"

const LABEL = "SAMPLE: made-up sessions, not your history."

export const showDemo = Effect.fnUntraced(function* (json: boolean) {
  const insights = insightsOf(yield* readHistory, { preset: "standard" })
  if (json) return yield* printJson({ sample: true, ...insights })
  yield* print((page) => [
    page.paint("accent", LABEL),
    "",
    ...renderInsights(page, insights, { limit: Number.POSITIVE_INFINITY }),
    page.paint("accent", LABEL),
  ])
}, withDemoStore)

export const demo = Command.make("demo", { json: jsonFlag }, ({ json }) => showDemo(json)).pipe(
  Command.withDescription("Show findings from a made-up sample"),
)
