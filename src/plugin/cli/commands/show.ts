import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import { type History, readHistory } from "../../../projections/history.ts"
import { type InsightsQuery, oneFindingView } from "../../../projections/queries/insights.ts"
import { readConversation } from "../../../projections/queries/read-conversation.ts"
import { byId, queryOf } from "../../actions/query.ts"
import { withStore } from "../../actions/with-store.ts"
import { renderFindingInFull } from "../../terminal/finding.ts"
import { idArgument, jsonFlag } from "../flags.ts"
import { print, printJson } from "../output.ts"
import { fixesById } from "./fix.ts"

/** A fix's id stands for the newest of its findings, seen from the project that the fix is for. */
const viaFix = (history: History, query: InsightsQuery, typed: string): { id: string; query: InsightsQuery } => {
  const isTyped = (id: string): boolean => id.startsWith(typed.trim().toLowerCase())
  if (history.findings.some(({ id }) => isTyped(id))) return { id: typed, query }
  const [fix, other] = [...fixesById(history, query)].filter(([id]) => isTyped(id)).map(([, fix]) => fix)
  return fix && !other && "findings" in fix
    ? { id: fix.findings[0] ?? typed, query: { ...query, current: fix.project } }
    : { id: typed, query }
}

export const show = Command.make("show", { id: idArgument, json: jsonFlag }, ({ id: typed, json }) =>
  withStore(
    Effect.gen(function* () {
      const history = yield* readHistory
      const { id, query } = viaFix(history, yield* queryOf({}), typed)
      const finding = yield* byId(history.findings, id, "finding", "insights --all")
      const view = oneFindingView(history, finding, query)
      const conversation = yield* readConversation(history, finding)
      yield* json
        ? printJson({ ...view, conversation })
        : print((page) => renderFindingInFull(page, view, conversation))
    }),
  ),
).pipe(Command.withDescription("Show one finding with its conversation and fix"))
