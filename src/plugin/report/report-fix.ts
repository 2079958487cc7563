import type { FixSummary } from "../../projections/fixes/fix.ts"
import { applyRequest } from "../../projections/fixes/request.ts"
import { commandAnywhere } from "../hints/hint.ts"
import { describeOutcome, fixView, isInPlace } from "../views/fix.ts"
import type { ReportFix } from "./report-data.ts"

export const reportFix = (fix: FixSummary, project: string): ReportFix => {
  const view = fixView(fix, project)
  const { status, before, since } = fix.outcome
  return {
    id: fix.id,
    title: view.name,
    project,
    type: view.type,
    status: view.status,
    isInEffect: status === "in_effect",
    isGeneral: fix.origin === "kind",
    place: `${isInPlace(fix) || view.removed !== null ? "In" : "Add to"} ${view.place}`,
    change: view.toPaste,
    replaces: view.removed,
    request: applyRequest([fix]) || null,
    command: fix.canApply ? commandAnywhere(`fix apply ${fix.id}`) : null,
    note: view.note,
    backtest: view.backtest,
    examples: view.examples.map(({ text }) => text),
    // The rates are drawn as bars, so the sentence leaves them out.
    outcome: view.outcome && describeOutcome({ ...fix.outcome, before: null }),
    rates: before && since && { before, since },
  }
}
