// The sentences about a fix that every surface shares.
import type { Backtest, FixSummary, Outcome, Rate } from "../../projections/fixes/fix.ts"
import type { FindingView } from "../../projections/queries/insights.ts"
import { counted, day, shortPath } from "./words.ts"

export const FIX_TYPES: Readonly<Record<FixSummary["type"], string>> = {
  permission_prompt: "Permission prompt",
  path_guard: "Path guard",
  rule: "Rule",
  scoped_rule: "Scoped rule",
  stop_hook: "Stop hook",
}

export const FIX_STATUSES: Readonly<Record<Outcome["status"], string>> = {
  waiting: "Waiting",
  requested: "Requested",
  written: "Written",
  in_effect: "In effect",
}

/** `4 times in 3 sessions` */
export const describeRepeats = ({ times, sessions }: Pick<FixSummary, "times" | "sessions">): string =>
  times === 1 ? "Once" : `${counted(times, "time")} in ${counted(sessions, "session")}`

/** `Rule for docs/**`, once there is nothing left to add. */
export const titleInPlace = ({ title }: Pick<FixSummary, "title">): string =>
  title.replace(/^Add a (\w)/, (_, first: string) => first.toUpperCase())

/** A fix on one line: what it does, and the text that it adds where that is short. */
export const describeFix = ({ type, title, text, canApply }: FixSummary): string => {
  if (type === "stop_hook") return `${title} (a Stop hook to copy)`
  return `${canApply ? title : titleInPlace({ title })}: ${text}`
}

export const describeBacktest = ({ sessions, cited, caught, others, otherSessions, missed }: Backtest): string => {
  const all = cited === 1 ? "the cited call" : cited === 2 ? "both cited calls" : `all ${cited} cited calls`
  const citedCalls = caught === cited ? all : `${caught} of the ${cited} cited calls`
  const call = caught > 0 ? "other call" : "call"
  const rest = others === 0 ? `no ${call}` : counted(others, call)
  const where = `${others === 0 || otherSessions === sessions ? "" : `${otherSessions} of `}this project's ${counted(sessions, "session")}`
  const stopped = `Would have stopped ${caught > 0 ? `${citedCalls}, and ` : ""}${rest} in ${where}.`
  return missed.length === 0 ? stopped : `${stopped} It misses: ${missed.join("; ")}`
}

export const VERDICTS: Readonly<Record<NonNullable<Outcome["verdict"]>, string>> = {
  too_early: "Too early to tell.",
  fewer: "It happens less often.",
  still_happening: "It still happens.",
}

const describeRate = ({ findings, sessions }: Rate): string => `${findings} in ${counted(sessions, "session")} read`

export const describeOutcome = ({ status, at, file, before, since, verdict }: Outcome): string => {
  const when = at === null ? "" : ` ${day(at)}`
  if (status === "waiting") return "Not applied yet."
  if (status === "requested") return `Requested${when}, and not yet seen in place.`
  if (status === "written")
    return `Written to ${shortPath(file ?? "")}${when && ` on${when}`}. No session has loaded it yet.`
  const rates =
    before &&
    since &&
    verdict &&
    ` Before: ${describeRate(before)}. Since: ${describeRate(since)}. ${VERDICTS[verdict]}`
  return `In effect${when && ` since${when}`}.${rates ?? ""}`
}

export const noFixReason = ({ kind, answer }: Pick<FindingView, "kind" | "answer">): string => {
  if (answer === "wrong" || answer === "not-agent") return "None, since you set this finding aside."
  return kind === "edit_retry" ? "None needed: Claude Code already makes the agent read first." : "None for this one."
}
