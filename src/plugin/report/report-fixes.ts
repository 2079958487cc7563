import { type Fix, isGuard } from "../../projections/fixes/fix.ts"
import { applyRequest, ruleLines } from "../../projections/fixes/request.ts"
import { describeBacktest, describeOutcome, FIX_STATUSES, FIX_TYPES, VERDICTS } from "../views/fix-words.ts"
import type { ReportFix } from "./report-data.ts"

const changeOf = (fix: Fix): Pick<ReportFix, "title" | "place" | "change"> => {
  const file = fix.outcome.file ?? fix.file
  const to = fix.outcome.file === null && fix.outcome.status !== "in_effect" ? "Add to" : "In"
  if (isGuard(fix)) {
    const change = fix.entries.map((entry) => JSON.stringify(entry)).join(", ")
    return { title: fix.title, place: `${to} permissions.ask in ${file}`, change }
  }
  if (fix.type === "stop_hook") return { title: fix.title, place: `${to} ${file}`, change: fix.text }
  return { title: fix.text, place: `${to} ${file}`, change: ruleLines(fix).join("\n") }
}

/** The rates are drawn as bars, so the sentence leaves them out. */
const outcomeOf = ({ outcome }: Fix): Pick<ReportFix, "outcome" | "rates"> => {
  const { status, before, since, verdict } = outcome
  const sentences = [describeOutcome({ ...outcome, before: null }), verdict && VERDICTS[verdict]]
  return {
    outcome: status === "waiting" ? null : sentences.filter(Boolean).join(" "),
    rates: before && since && { before, since },
  }
}

export const reportFix = (fix: Fix, project: string): ReportFix => ({
  ...{ id: fix.id, project, note: fix.note, ...changeOf(fix), ...outcomeOf(fix) },
  type: fix.origin === "kind" ? "General rule" : FIX_TYPES[fix.type],
  status: fix.outcome.status === "waiting" ? null : FIX_STATUSES[fix.outcome.status],
  isInEffect: fix.outcome.status === "in_effect",
  isOwn: fix.origin !== "kind",
  request: applyRequest([fix]) || null,
  backtest: fix.backtest && describeBacktest(fix.backtest),
  examples: fix.backtest?.examples.map(({ text }) => text) ?? [],
})
