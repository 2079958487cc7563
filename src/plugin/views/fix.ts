// What every surface says about a fix.
import { isAbsolute } from "node:path"
import { isOwnRuleFile } from "../../events/markers.ts"
import { fileName } from "../../events/paths.ts"
import { skillNameIn } from "../../projections/fixes/claude-code/skill.ts"
import {
  type Backtest,
  type FixSummary,
  isPermission,
  isRule,
  type Outcome,
  type Rate,
} from "../../projections/fixes/fix.ts"
import { hookItems, ruleLines } from "../../projections/fixes/request.ts"
import type { FindingView } from "../../projections/queries/insights.ts"
import { describeFlag, describeGuardBacktest, describeGuardedRule, describeGuardStops } from "./guard.ts"
import { minorShare, NO_FIX_FOR_MINOR } from "./minor.ts"
import { counted, day, projectName, shortPath } from "./words.ts"

export const FIX_TYPES: Readonly<Record<FixSummary["type"], string>> = {
  permission_prompt: "Permission prompt",
  path_guard: "Path guard",
  rule: "Rule",
  scoped_rule: "Scoped rule",
  stop_hook: "Stop hook",
  skill: "Skill",
  rule_change: "Rule change",
  guard: "Guard",
}

export const FIX_STATUSES: Readonly<Record<Outcome["status"], string>> = {
  waiting: "Waiting",
  requested: "Requested",
  written: "Written",
  in_effect: "In effect",
}

export const describeBacktest = ({ sessions, cited, caught, others, otherSessions, missed }: Backtest): string => {
  const where = `${others === 0 || otherSessions === sessions ? "" : `${otherSessions} of `}this project's ${counted(sessions, "session")}`
  const stopped =
    cited === 0
      ? `Would have stopped ${others === 0 ? "no call" : counted(others, "call")} in ${where}.`
      : `Catches ${caught} of ${cited}, and ${others === 0 ? "no others" : counted(others, "other")} in ${where}.`
  return missed.length === 0 ? stopped : `${stopped} It misses: ${missed.join("; ")}`
}

const describeStops = ({ sessions, cited, caught, others }: Backtest): string => {
  const claims = cited === 0 ? "" : `Catches ${caught} of ${cited}: the check had failed or not been run. `
  const rounds =
    others === 0 ? `no ${cited === 0 ? "" : "other "}round` : counted(others, cited === 0 ? "round" : "other round")
  return `${claims}It would have run it after ${rounds} left unchecked in ${counted(sessions, "session")}.`
}

const VERDICTS: Readonly<Record<NonNullable<Outcome["verdict"]>, string>> = {
  too_early: "Too early to tell.",
  fewer: "It happens less often.",
  still_happening: "It still happens.",
}

const describeRate = ({ findings, minor = 0, sessions }: Rate): string =>
  `${findings}${minorShare(minor, findings)} in ${counted(sessions, "session")} read`

export const describeOutcome = (outcome: Outcome): string => {
  const { status, at, file, before, since, verdict } = outcome
  const when = at === null ? "" : ` ${day(at)}`
  if (status === "waiting") return "Not applied yet."
  if (status === "requested") return `Requested${when}, and not yet seen in place.`
  if (status === "written")
    return `Written to ${shortPath(file ?? "")}${when && ` on${when}`}. No session has loaded it yet.`
  const rates = before && since && verdict && `Before: ${describeRate(before)}. Since: ${describeRate(since)}.`
  return [`In effect${when && ` since${when}`}.`, describeGuardStops(outcome), rates, verdict && VERDICTS[verdict]]
    .filter(Boolean)
    .join(" ")
}

export const isInPlace = ({ outcome }: Pick<FixSummary, "outcome">): boolean =>
  outcome.status === "written" || outcome.status === "in_effect"

/** `shop: CLAUDE.md`. A file outside the project goes by its whole path. */
export const describeFile = (file: string, project: string): string =>
  isAbsolute(file) ? shortPath(file) : `${project}: ${file}`

/** `shop: .claude/settings.local.json, permissions.ask` */
const placeOf = (fix: FixSummary, project: string): string => {
  const file = fix.outcome.file ?? fix.file
  if (fix.type === "guard") return `${describeFile(file, project)}, hooks.PreToolUse`
  const isForAll = isAbsolute(file) && isOwnRuleFile(file)
  return `${describeFile(file, project)}${isPermission(fix) ? ", permissions.ask" : isForAll ? ", for all your projects" : ""}`
}

const textToPaste = (fix: FixSummary): string => {
  if (isPermission(fix)) return fix.entries.map((entry) => JSON.stringify(entry)).join(", ")
  if (fix.type === "guard") return hookItems(fix)
  return isRule(fix) ? ruleLines(fix).join("\n") : fix.text
}

const nameOf = (fix: FixSummary): string => {
  if (fix.replaces !== undefined && fix.text.startsWith(`${fix.replaces} `))
    return `To your rule in ${fileName(fix.file)}, add “${fix.text.slice(fix.replaces.length + 1)}”`
  if (fix.replaces !== undefined) return `In ${fileName(fix.file)}, make your rule read “${fix.text}”`
  if (fix.type !== "skill") return isRule(fix) ? fix.text : fix.title
  const command = `/${skillNameIn(fix.file)}`
  return fix.title.includes(command) ? fix.title : `${command}: ${fix.title}`
}

/** `4 times in 3 sessions` */
const describeRepeats = ({ times, sessions }: FixSummary): string =>
  times === 1 ? "Once" : `${counted(times, "time")} in ${counted(sessions, "session")}`

const addedBy = (fix: FixSummary): ReadonlyArray<string> => {
  if (fix.type === "stop_hook" || fix.type === "guard") return []
  if (fix.type !== "skill") return isPermission(fix) ? fix.entries : [fix.text]
  const lines = fix.text.split("\n")
  return lines.slice(lines.indexOf("---", 1) + 1).filter((line) => line.trim() !== "")
}

export interface FixView {
  /** What it does: `Quote globs in zsh`. */
  readonly title: string
  /** What stands for it in a list: a rule's own words, a skill's command and title, or else its title. */
  readonly name: string
  /** Its title and what it adds, on one line. */
  readonly summary: string
  /** `Permission prompt` */
  readonly type: string
  /** Its entries, its rule, or the lines of a skill's instructions. A Stop hook has `hookToCopy` instead, and a guard its title. */
  readonly added: ReadonlyArray<string>
  /** The user's own line that a rule change takes out. */
  readonly removed: string | null
  /** A Stop hook's JSON, until it is in effect. */
  readonly hookToCopy: string | null
  /** The change as it would stand in its file. */
  readonly toPaste: string
  readonly place: string
  /** `4 times in 3 sessions, last on 1 Mar 2026`. Empty for a guard that has no finding. */
  readonly seen: string
  readonly note: string | null
  readonly backtest: string | null
  /** Other calls that it would have stopped. */
  readonly examples: ReadonlyArray<{ readonly text: string; readonly day: string | null }>
  /** These two are `null` while nothing has been done about it. */
  readonly status: string | null
  readonly outcome: string | null
}

/** `project` is for a surface that has its own name for the fix's project. */
export const fixView = (fix: FixSummary, project: string = projectName(fix.project)): FixView => {
  const { type, title, text, backtest, outcome, lastAt } = fix
  const isHook = type === "stop_hook"
  const isWaiting = outcome.status === "waiting"
  const name = nameOf(fix)
  return {
    title,
    name,
    summary: isHook ? `${title} (a Stop hook to copy)` : isPermission(fix) ? `${title}: ${text}` : name,
    type: fix.origin === "kind" ? "General rule" : FIX_TYPES[type],
    added: addedBy(fix),
    removed: fix.replaces ?? null,
    hookToCopy: isHook && outcome.status !== "in_effect" ? text : null,
    toPaste: textToPaste(fix),
    place: placeOf(fix, project),
    seen:
      fix.times === 0
        ? ""
        : describeRepeats(fix) +
          minorShare(fix.minorTimes, fix.times) +
          (lastAt ? `, ${fix.times === 1 ? "" : "last "}on ${day(lastAt)}` : ""),
    note: [describeFlag(fix), describeGuardedRule(fix), fix.note].filter(Boolean).join(" ") || null,
    backtest:
      backtest && (isHook ? describeStops : type === "guard" ? describeGuardBacktest : describeBacktest)(backtest),
    examples: (backtest?.examples ?? []).map(({ text, at }) => ({ text, day: at && day(at) })),
    status: isWaiting ? null : `${FIX_STATUSES[outcome.status]}${fix.guard?.flag ? ", flagged" : ""}`,
    outcome: isWaiting ? null : describeOutcome(outcome),
  }
}

export const noFixReason = ({ kind, answer, severity }: Pick<FindingView, "kind" | "answer" | "severity">): string => {
  if (answer === "wrong" || answer === "not-agent") return "None, since you set this finding aside."
  if (severity === "minor") return NO_FIX_FOR_MINOR
  return kind === "edit_retry" ? "None needed: Claude Code already makes the agent read first." : "None for this one."
}
