import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import type { ProblemId } from "../../../events/ids.ts"
import type { ListedFinding } from "../../../projections/findings/listed.ts"
import { findingsTyped, readConversation } from "../../../projections/queries/findings.ts"
import { readFix, readFixNames } from "../../../projections/queries/fixes.ts"
import { type InsightsQuery, readFinding } from "../../../projections/queries/insights.ts"
import { readProblem } from "../../../projections/queries/problem.ts"
import { readRule } from "../../../projections/queries/rules.ts"
import { findingOrProblem, ruleNamed } from "../../actions/named.ts"
import { queryOf } from "../../actions/query.ts"
import { refuse } from "../../actions/refusal.ts"
import { withStore } from "../../actions/with-store.ts"
import { hint } from "../../hints/hint.ts"
import { renderFindingInFull } from "../../terminal/finding.ts"
import { renderProblemInFull } from "../../terminal/problem.ts"
import { idArgument, jsonFlag } from "../flags.ts"
import { print, printJson } from "../output.ts"
import { showRule } from "./show-rule.ts"

const showFinding = Effect.fnUntraced(function* (finding: ListedFinding, query: InsightsQuery, json: boolean) {
  const view = yield* readFinding(finding, query)
  if (!view) return yield* refuse(`The finding ${finding.id} has just been withdrawn.`)
  const conversation = yield* readConversation(view.id)
  yield* json ? printJson({ ...view, conversation }) : print((page) => renderFindingInFull(page, view, conversation))
})

const showProblem = Effect.fnUntraced(function* (id: ProblemId, query: InsightsQuery, json: boolean) {
  const found = yield* readProblem(id, query)
  const lead = found?.evidence[0]
  if (!found || !lead) return yield* refuse(`What is left of ${id} is not a problem. ${hint("insights")} lists them.`)
  const conversation = yield* readConversation(lead.id)
  yield* json
    ? printJson({ ...found.problem, evidence: found.evidence, conversation })
    : print((page) => renderProblemInFull(page, found, conversation))
})

/** Fixes cost more to list than the rest, so they are looked at only for an id that names nothing else. */
const fixNamed = Effect.fnUntraced(function* (typed: string, query: InsightsQuery) {
  const isTyped = (id: string): boolean => id.startsWith(typed.trim().toLowerCase())
  if ((yield* findingsTyped(typed)).length > 0) return undefined
  const [name, other] = (yield* readFixNames(query)).filter(({ id }) => isTyped(id))
  return name && !other ? yield* readFix(name.id, query) : undefined
})

export const show = Command.make("show", { id: idArgument, json: jsonFlag }, ({ id: typed, json }) =>
  withStore(
    Effect.gen(function* () {
      const query = yield* queryOf({})
      const rule = yield* ruleNamed(typed)
      if (rule) return yield* showRule(yield* readRule(rule, query), json)
      // A fix's id stands for the newest of its findings, seen from the project that the fix is for.
      const fix = yield* fixNamed(typed, query)
      const named = yield* findingOrProblem(fix?.findings?.[0] ?? typed)
      yield* named.subject === "problem"
        ? showProblem(named.id, query, json)
        : showFinding(named.finding, { ...query, current: fix?.project ?? query.current }, json)
    }),
  ),
).pipe(Command.withDescription("Show a problem or rule with its evidence, or a finding with its conversation"))
