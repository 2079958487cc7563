// What every surface says about the list of rules: its verdict, its groups, and what it still needs.

import { pathWithin } from "../../events/paths.ts"
import {
  RULE_STATUSES,
  type RuleStatus,
  type RulesView,
  type RuleView,
  type UnreadFile,
} from "../../projections/audit/rule-view.ts"
import { hint } from "../hints/hint.ts"
import { projectNames } from "./project-names.ts"
import { RULE_LABELS } from "./rule.ts"
import { counted, grouped, shortPath } from "./words.ts"

/** The rules, with what it takes to say why some are missing. */
export interface RuleList extends RulesView {
  readonly isJudgeOn: boolean
  /** The unread files that `judge.exclude` keeps from the judge. */
  readonly excluded: ReadonlyArray<UnreadFile>
  /** Where nothing else is listed: the files that the judge has read, and found no rule in. */
  readonly withoutRules: ReadonlyArray<Pick<UnreadFile, "project" | "file">>
}

const withStatus = (rules: ReadonlyArray<RuleView>, status: RuleStatus): ReadonlyArray<RuleView> =>
  rules.filter((rule) => rule.status === status)

/** `2 of 96 rules are broken`. A clean record is claimed only where something was checked, and nothing awaits the judge. */
export const describeVerdict = ({ rules, unread }: RulesView): string => {
  if (rules.length === 0) return unread.length > 0 ? "No rules have been read yet" : "No rules"
  const all = counted(rules.length, "rule")
  const broken = withStatus(rules, "broken").length
  if (broken > 0) return `${grouped(broken)} of ${all} ${broken === 1 ? "is" : "are"} broken`
  const checked = rules.filter(({ check }) => check).length
  if (checked === 0) return `${all}, none of which has a check`
  const isSettled = withStatus(rules, "pending").length === 0 && unread.every(({ refusal }) => refusal !== null)
  return `Nothing is broken${isSettled ? "" : " so far"}: ${grouped(checked)} of ${all} checked`
}

const MEANINGS: Readonly<Record<RuleStatus, string>> = {
  broken: "the agent had the rule, and did otherwise",
  stale: "what the rule names is gone, or keeps failing",
  pending: "possible breaks, which count only once confirmed",
  kept: "chances came up, and there was no break",
  idle: "no chance came up",
  unchecked: "the log cannot show whether these were followed",
}

/** The statuses that call for something to be done. */
export const isUrgent = (status: RuleStatus): boolean => status === "broken" || status === "stale"

export interface RuleGroup {
  readonly status: RuleStatus
  /** `Kept (3)` */
  readonly title: string
  readonly meaning: string
  readonly rules: ReadonlyArray<RuleView>
}

/** Those with rules in them, broken first. */
export const ruleGroups = (rules: ReadonlyArray<RuleView>): ReadonlyArray<RuleGroup> =>
  RULE_STATUSES.flatMap((status) => {
    const own = withStatus(rules, status)
    const title = `${RULE_LABELS[status]} (${grouped(own.length)})`
    return own.length === 0 ? [] : { status, title, meaning: MEANINGS[status], rules: own }
  })

const FILES_NAMED = 3

/** Two clones of one repository have the same rules, and must not pass for one project. */
export const projectNamesIn = ({ rules, unread, withoutRules }: RuleList): ((project: string) => string) =>
  projectNames([...rules, ...unread, ...withoutRules].map(({ project }) => project))

/** What keeps the list from being the whole story, and the next step: a sentence or two for each cause. */
export const describeNeeds = (
  list: RuleList,
  nameOf: (project: string) => string = projectNamesIn(list),
): ReadonlyArray<string> => {
  const { rules, unread, excluded, withoutRules, isJudgeOn } = list
  const nameFile = ({ project, file }: Pick<UnreadFile, "project" | "file">): string => {
    const below = pathWithin(project, file)
    if (below === undefined) return shortPath(file)
    return list.project === null ? `${nameOf(project)}/${below}` : below
  }
  const nameFiles = (files: ReadonlyArray<Pick<UnreadFile, "project" | "file">>): string => {
    const names = [...new Set(files.map(nameFile))]
    const rest = names.length - FILES_NAMED
    return names.slice(0, FILES_NAMED).join(", ") + (rest > 0 ? ` and ${counted(rest, "more file")}` : "")
  }
  if (rules.length === 0 && unread.length === 0)
    return [
      withoutRules.length > 0
        ? `The judge read ${nameFiles(withoutRules)}, and found no rule. A rule is an order, such as “Run the tests before each commit”.`
        : `No CLAUDE.md, AGENTS.md or file in .claude/rules was found. Write your rules in one, then run ${hint("scan")}.`,
    ]

  const refusals = unread.flatMap((each) => (each.refusal ? `${nameFile(each)} was not read, as ${each.refusal}.` : []))
  const waiting = unread.filter((each) => each.refusal === null && !excluded.includes(each))
  const hasPending = withStatus(rules, "pending").length > 0
  const start = isJudgeOn
    ? `${hint("judge run")} does it now, and ${hint("judge status")} says what holds it up.`
    : `The judge is off: ${hint("judge on")} starts it.`
  const tasks = [
    waiting.length > 0 && `read the rules in ${nameFiles(waiting)}`,
    hasPending && "weigh some possible breaks",
  ].filter((task) => task !== false)
  return [
    ...(tasks.length > 0 ? [`The judge has yet to ${tasks.join(", and to ")}. ${start}`] : []),
    ...(excluded.length > 0 ? [`The setting judge.exclude keeps the judge from reading ${nameFiles(excluded)}.`] : []),
    ...new Set(refusals),
  ]
}
