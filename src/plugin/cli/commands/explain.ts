import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import type { Finding } from "../../../projections/findings/merge.ts"
import type { Fix, FixSummary } from "../../../projections/fixes/fix.ts"
import { type History, readHistory } from "../../../projections/history.ts"
import type { InsightsQuery } from "../../../projections/queries/insights.ts"
import { byId, queryOf } from "../../actions/query.ts"
import { withStore } from "../../actions/with-store.ts"
import { renderExplanation } from "../../terminal/explain.ts"
import { explanationOf, type Subject } from "../../views/explanation.ts"
import { idArgument, jsonFlag, switchFlag } from "../flags.ts"
import { print, printJson } from "../output.ts"
import { fixesById } from "./fix.ts"

const parameters = {
  id: idArgument,
  full: switchFlag("full", "Print every finding, request and answer whole"),
  json: jsonFlag,
}

const subjectsOf = (history: History, query: InsightsQuery): ReadonlyArray<Subject & { readonly id: string }> => {
  const fixes = fixesById(history, query)
  const answered = (fix: FixSummary | Fix): ReadonlyArray<Finding> =>
    history.findings.filter(({ id }) => ("findings" in fix ? fix.findings.includes(id) : fixes.get(id)?.id === fix.id))
  const withoutFindings = ({ findings, ...summary }: FixSummary & Partial<Fix>): FixSummary => summary
  return [
    ...history.findings.map((finding) => ({
      ...{ id: finding.id, subject: "finding" as const },
      ...{ fix: fixes.get(finding.id) ?? null, findings: [finding] },
    })),
    ...[...fixes]
      .filter(([id, fix]) => id === fix.id)
      .map(([id, fix]) => ({ id, subject: "fix" as const, fix: withoutFindings(fix), findings: answered(fix) })),
  ]
}

export const explain = Command.make("explain", parameters, ({ id, full, json }) =>
  withStore(
    Effect.gen(function* () {
      const history = yield* readHistory
      const subjects = subjectsOf(history, yield* queryOf({}))
      const explanation = yield* explanationOf(yield* byId(subjects, id, "finding or fix", "insights --all"))
      yield* json ? printJson(explanation) : print((page) => renderExplanation(page, explanation, full))
    }),
  ),
).pipe(Command.withDescription("Trace a finding or a fix through its events"))
