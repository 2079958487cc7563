import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import { readHistory } from "../../../projections/history.ts"
import { explanationOf } from "../../explain/explanation.ts"
import { idArgument, jsonFlag, switchFlag } from "../flags.ts"
import { print, printJson } from "../output.ts"
import { byId } from "../query.ts"
import { renderExplanation } from "../render/explain.ts"
import { withStore } from "../with-store.ts"

const parameters = {
  id: idArgument,
  full: switchFlag("full", "Also print each request and answer whole"),
  json: jsonFlag,
}

export const explain = Command.make("explain", parameters, ({ id, full, json }) =>
  withStore(
    Effect.gen(function* () {
      const history = yield* readHistory
      const finding = yield* byId(history.findings, id, "finding", "insights --all")
      const explanation = yield* explanationOf(history, [finding])
      yield* json ? printJson(explanation) : print((page) => renderExplanation(page, explanation, full))
    }),
  ),
).pipe(Command.withDescription("Trace a finding or a fix through its events"))
