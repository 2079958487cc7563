import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import { listFindings, readConversation } from "../../../projections/queries/findings.ts"
import { readFix, readFixNames } from "../../../projections/queries/fixes.ts"
import { type InsightsQuery, readFinding } from "../../../projections/queries/insights.ts"
import { byId, queryOf } from "../../actions/query.ts"
import { refuse } from "../../actions/refusal.ts"
import { withStore } from "../../actions/with-store.ts"
import { renderFindingInFull } from "../../terminal/finding.ts"
import { idArgument, jsonFlag } from "../flags.ts"
import { print, printJson } from "../output.ts"

/** A fix's id stands for the newest of its findings, seen from the project that the fix is for. */
const findingNamed = Effect.fnUntraced(function* (typed: string, query: InsightsQuery) {
  const findings = yield* listFindings
  const prefix = typed.trim().toLowerCase()
  const isTyped = ({ id }: { readonly id: string }): boolean => id.startsWith(prefix)
  const [name, other] = findings.some(isTyped) ? [] : (yield* readFixNames(query)).filter(isTyped)
  const fix = name && !other ? yield* readFix(name.id, query) : undefined
  const viaFix = fix?.findings ? fix : undefined
  const finding = yield* byId(findings, viaFix?.findings?.[0] ?? typed, "finding", "insights --all")
  return yield* readFinding(finding, { ...query, current: viaFix?.project ?? query.current })
})

export const show = Command.make("show", { id: idArgument, json: jsonFlag }, ({ id: typed, json }) =>
  withStore(
    Effect.gen(function* () {
      const view = yield* findingNamed(typed, yield* queryOf({}))
      if (!view) return yield* refuse(`The finding "${typed}" has just been withdrawn.`)
      const conversation = yield* readConversation(view.id)
      yield* json
        ? printJson({ ...view, conversation })
        : print((page) => renderFindingInFull(page, view, conversation))
    }),
  ),
).pipe(Command.withDescription("Show one finding with its conversation and fix"))
