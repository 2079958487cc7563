// What every surface says about one of the user's rules: its check, its record, what to do about it, and its evidence.
import { pathWithin } from "../../events/paths.ts"
import type { Check, Milestone } from "../../events/rule-checks.ts"
import type {
  ProblemRule,
  RuleStatus,
  RuleView,
  SlipView,
  Staleness,
  WhyUnchecked,
} from "../../projections/audit/rule-view.ts"
import type { FixSummary } from "../../projections/fixes/fix.ts"
import { fixView } from "./fix.ts"
import { describeFlag } from "./guard.ts"
import { minorShare } from "./minor.ts"
import { counted, day, grouped, joined, shortPath, shortSession } from "./words.ts"

export const RULE_LABELS: Readonly<Record<RuleStatus, string>> = {
  broken: "Broken",
  stale: "Stale",
  pending: "Awaiting the judge",
  kept: "Kept",
  idle: "Idle",
  unchecked: "Unchecked",
}

/** A check may hold sixty commands. */
const MOST_NAMED = 4

type Conjunction = "and" | "or"

const listed = (items: ReadonlyArray<string>, last: Conjunction): string =>
  items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} ${last} ${items.at(-1)}`

const named = (items: ReadonlyArray<string>, last: Conjunction): string => {
  const quoted = items.map((item) => `\`${item}\``)
  const rest = `${quoted.length - (MOST_NAMED - 1)} more`
  return listed(quoted.length > MOST_NAMED ? [...quoted.slice(0, MOST_NAMED - 1), rest] : quoted, last)
}

const MILESTONES: Readonly<Record<Milestone, readonly [one: string, many: string]>> = {
  commit: ["commit", "commits"],
  push: ["push", "pushes"],
  pull_request: ["pull request", "pull requests"],
}

type Required = ReadonlyArray<ReadonlyArray<string>>

const namedFirst = (required: Required): string =>
  named(
    required.flatMap((commands) => commands.slice(0, 1)),
    "and",
  )

const editsTo = (paths: ReadonlyArray<string>): string => `edits to ${paths.length === 0 ? "code" : named(paths, "or")}`

/** What the check holds the agent to, so that the user can tell whether the model read their rule rightly. */
export const describeCheck = (check: Check): string => {
  switch (check._tag) {
    case "NeverRun":
      return `Never run ${named(check.commands, "or")}.`
    case "RunInstead":
      return `Run ${named(check.preferred, "or")}, and not ${named(check.banned, "or")}.`
    case "NeverEdit":
      return `Never edit ${named(check.paths, "or")}.`
    case "RunBefore": {
      const moments = listed(
        check.before.map((milestone) => MILESTONES[milestone][0]),
        "or",
      )
      const done = check.mustPass ? "pass" : "run"
      return `After ${editsTo(check.paths)}, ${namedFirst(check.required)} must ${done} before each ${moments}.`
    }
    case "RunAfterEditing":
      return `After ${editsTo(check.paths)}, ${namedFirst(check.required)} must run before the session ends.`
    case "RunFirst":
      return `${namedFirst(check.required)} must run before a session's first edit.`
    case "ChangeTogether":
      return `A commit of ${editsTo(check.paths)} must also change ${named(check.together, "or")}.`
  }
}

const describeEquivalents = (check: Check): ReadonlyArray<string> =>
  ("required" in check ? check.required : []).flatMap(([command, ...others]) =>
    others.length === 0 ? [] : `${named(others, "or")} also counts as \`${command}\`.`,
  )

/** What one chance to break the check is. */
const chanceOf = (check: Check): readonly [one: string, many: string] => {
  if (check._tag === "NeverRun" || check._tag === "RunInstead") return ["run", "runs"]
  if (check._tag === "ChangeTogether") return MILESTONES.commit
  if (check._tag !== "RunBefore") return ["session", "sessions"]
  const [milestone, other] = check.before
  return milestone && !other ? MILESTONES[milestone] : ["chance", "chances"]
}

/** `8 of 17 commits, 4 sessions`, for a list in which the check is not spelled out. */
export const describeBreaks = (rule: ProblemRule, sessions: number): string => {
  const [one, many] = chanceOf(rule.check)
  const share = `${grouped(rule.breaks)} of ${counted(rule.chances, one, many)}`
  return one === "session" ? share : `${share}, ${counted(sessions, "session")}`
}

const WHY_UNCHECKED: Readonly<Record<WhyUnchecked, string>> = {
  content: "about the content of code",
  condition: "a condition that the log cannot show",
  taste: "a matter of judgment",
  misread: "its check misread it",
  dropped: "you dropped its check",
}

const describeStaleness = (stale: Staleness): string =>
  stale.why === "gone"
    ? `\`${stale.name}\` is gone`
    : `\`${stale.name}\` failed ${grouped(stale.failures)} of ${counted(stale.runs, "time")}`

/** The one fact that goes with its status: `8 of 17 chances, in 4 sessions`. */
const describeRecord = (rule: RuleView): string => {
  const chances = counted(rule.chances, "chance")
  switch (rule.status) {
    case "broken":
      return `${grouped(rule.breaks)} of ${chances}, in ${counted(rule.sessions, "session")}`
    case "stale":
      return rule.stale.map(describeStaleness).join("; ")
    case "pending":
      return `${counted(rule.awaiting, "possible break")} in ${chances}`
    case "kept":
      return `no break in ${chances}${rule.withdrawn > 0 ? `, with ${grouped(rule.withdrawn)} withdrawn` : ""}`
    case "idle":
      return "no chance came up"
    case "unchecked":
      return joined(
        rule.unchecked && WHY_UNCHECKED[rule.unchecked],
        rule.findings.length > 0 &&
          `${counted(rule.findings.length, "finding")}${minorShare(rule.minorFindings, rule.findings.length)} by the judge, in ${counted(rule.sessions, "session")}`,
      )
  }
}

/** The chances that were not plainly kept, and are no breaks either. */
const describeUncounted = ({ status, lapses, awaiting, withdrawn }: RuleView): string | null => {
  const parts = [
    awaiting > 0 && status !== "pending" && `${grouped(awaiting)} awaiting the judge`,
    lapses > 0 && `${grouped(lapses)} where only a small edit followed the last run`,
    withdrawn > 0 && `${grouped(withdrawn)} withdrawn`,
  ].filter((part) => part !== false)
  return parts.length === 0 ? null : `Not counted as breaks: ${parts.join(", ")}.`
}

export const fixOfRule = ({ offer }: RuleView): FixSummary | undefined =>
  offer?.type === "fix" ? offer.fix : undefined

const describeOffer = ({ offer, status, check }: RuleView): string | null => {
  if (offer === null)
    return status === "broken" && check?._tag === "RunAfterEditing"
      ? "No guard: it is broken as a session ends, where there is no call to refuse."
      : null
  if (offer.type === "change_line") return "Change that line: the agent cannot follow it as it stands."
  if (offer.type === "scope")
    return `Move it to a file in .claude/rules with the paths ${named(offer.paths, "and")}, to load it only for those.`
  const fix = fixView(offer.fix)
  return `${fix.status === null ? "" : `${fix.status}. `}${fix.type}: ${fix.name}`
}

const STANDINGS: Readonly<Record<SlipView["standing"], string>> = {
  break: "Breaks",
  awaiting: "Awaiting the judge",
  lapse: "Ran and passed, then a small edit",
  excepted: "Withdrawn: you asked for it",
  misread: "Withdrawn: the check misread the rule",
  trivial: "Withdrawn: too slight to count",
}

export interface SlipWords extends Pick<SlipView, "finding" | "call" | "reason"> {
  /** ``without `npm run lint` `` */
  readonly missing: string | null
  /** `turn 14 · session 1a2b3c4d · 1 Mar 2026` */
  readonly where: string
}

/** The calls of one standing. */
export interface SlipGroup {
  readonly title: string
  readonly slips: ReadonlyArray<SlipWords>
}

const describeMissing = ({ standing, missing }: SlipView, check: Check | null): string | null => {
  if (missing.length === 0) return null
  if (standing === "lapse") return `with edits since ${named(missing, "and")} ran`
  if (check?._tag === "RunInstead") return `in place of ${named(missing, "or")}`
  return `without ${named(missing, check?._tag === "ChangeTogether" ? "or" : "and")}`
}

const slipWords = (slip: SlipView, check: Check | null): SlipWords => ({
  finding: slip.finding,
  call: slip.call,
  reason: slip.reason,
  missing: describeMissing(slip, check),
  where: joined(`turn ${slip.turn}`, `session ${shortSession(slip.sessionId)}`, slip.at && day(slip.at)),
})

const slipGroupsOf = (rule: RuleView): ReadonlyArray<SlipGroup> => {
  const totals: Readonly<Record<string, number>> = { break: rule.breaks, awaiting: rule.awaiting, lapse: rule.lapses }
  return Object.entries(STANDINGS).flatMap(([standing, title]) => {
    const slips = rule.slips.filter((slip) => slip.standing === standing).map((slip) => slipWords(slip, rule.check))
    const total = totals[standing] ?? 0
    const part = total > slips.length ? ` (the newest ${slips.length} of ${grouped(total)})` : ""
    return slips.length === 0 ? [] : { title: title + part, slips }
  })
}

/** `CLAUDE.md:12`. A file outside the project goes by its whole path. */
const placeOfRule = ({ project, file, line }: Pick<RuleView, "project" | "file" | "line">): string =>
  `${pathWithin(project, file) ?? shortPath(file)}:${line}`

export interface RuleWords {
  /** Its status: `Broken`. */
  readonly label: string
  readonly place: string
  readonly record: string
  readonly uncounted: string | null
  readonly check: string | null
  /** The other commands that meet the check, a sentence for each that it requires. */
  readonly equivalents: ReadonlyArray<string>
  /** ``Guard: Refuse a commit until `npm run lint` has run``, or what else to do. */
  readonly offer: string | null
  /** The backtest of its fix, its outcome once something has been done about it, or why its guard needs the user. */
  readonly proof: string | null
  /** Breaks first. */
  readonly evidence: ReadonlyArray<SlipGroup>
}

export const ruleWords = (rule: RuleView): RuleWords => {
  const fix = fixOfRule(rule)
  const { outcome = null, backtest = null } = fix ? fixView(fix) : {}
  return {
    label: RULE_LABELS[rule.status],
    place: placeOfRule(rule),
    record: describeRecord(rule),
    uncounted: describeUncounted(rule),
    check: rule.check && describeCheck(rule.check),
    equivalents: rule.check ? describeEquivalents(rule.check) : [],
    offer: describeOffer(rule),
    proof: (fix && describeFlag(fix)) ?? outcome ?? backtest,
    evidence: slipGroupsOf(rule),
  }
}
