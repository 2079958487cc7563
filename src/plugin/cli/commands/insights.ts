import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import { readInsights } from "../../../projections/queries/insights.ts"
import { readProjects } from "../../../projections/queries/store-facts.ts"
import { type Filters, queryOf } from "../../actions/query.ts"
import { withStore } from "../../actions/with-store.ts"
import { hint } from "../../hints/hint.ts"
import { isInSession } from "../../hints/session.ts"
import { renderInsights } from "../../terminal/insights.ts"
import { day } from "../../views/words.ts"
import { filterFlags, jsonFlag } from "../flags.ts"
import { print, printJson, say } from "../output.ts"

const SHOWN_IN_A_TERMINAL = 10

export const nothingRead = (asOf: number | undefined): string =>
  asOf === undefined
    ? `No sessions have been read yet. Run ${hint("scan")}, or see a sample with ${hint("demo")}.`
    : `No session had been read by ${day(asOf)}. --as-of goes by when something was logged, not when it happened.`

export const limitOf = (typed: number | undefined): number =>
  (typed ?? (process.stdout.isTTY || isInSession() ? SHOWN_IN_A_TERMINAL : 0)) || Number.POSITIVE_INFINITY

export const showInsights = Effect.fnUntraced(function* (
  options: Filters & { readonly json: boolean; readonly limit?: number | undefined },
) {
  const insights = yield* readInsights(yield* queryOf(options))
  if (options.json) return yield* printJson(insights)
  if (!(yield* readProjects).hasSessions) return yield* say(nothingRead(options.asOf))
  const layout = { limit: limitOf(options.limit), listsMended: options.kind !== undefined }
  yield* print((page) => renderInsights(page, insights, layout))
})

export const limitFlag = Flag.Int("limit").pipe(
  Flag.withDescription("How many to list; 0 for all (default: 10 in a terminal)"),
  Flag.filter(
    (count) => count >= 0,
    () => "0 or more",
  ),
  Flag.withDefault(undefined),
)

export const insights = Command.make("insights", { ...filterFlags, limit: limitFlag, json: jsonFlag }, (options) =>
  withStore(showInsights(options), { asOf: options.asOf }),
).pipe(Command.withDescription("List problems, best to fix first, each with its cost and fix"))
