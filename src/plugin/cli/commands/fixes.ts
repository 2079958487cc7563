import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import { readHistory } from "../../../projections/history.ts"
import { insightsOf } from "../../../projections/insights.ts"
import { jsonFlag } from "../flags.ts"
import { print, printJson, say } from "../output.ts"
import { filterFlags, queryOf } from "../query.ts"
import { renderFixes } from "../render/fixes.ts"
import { withStore } from "../with-store.ts"
import { limitFlag, limitOf, nothingRead } from "./insights.ts"

export const fixes = Command.make("fixes", { ...filterFlags, limit: limitFlag, json: jsonFlag }, (options) =>
  withStore(
    Effect.gen(function* () {
      const history = yield* readHistory
      const query = yield* queryOf(history, options)
      // `--all` asks what each project needs, and not what this one could take from the others.
      const insights = insightsOf(history, options.all ? { ...query, current: undefined } : query)
      if (options.json) return yield* printJson({ project: insights.project, fixes: insights.fixes })
      if (history.sessions.all.length === 0) return yield* say(nothingRead(options.asOf))
      const isBorrowed = !options.all && query.project === undefined && query.current !== undefined
      yield* print((page) => renderFixes(page, insights, { limit: limitOf(options.limit), isBorrowed }))
    }),
    { asOf: options.asOf },
  ),
).pipe(Command.withDescription("List fixes, repeats first, each with its backtest and outcome"))
