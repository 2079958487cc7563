import type { RuleView } from "../../projections/audit/rule-view.ts"
import type { FindingView } from "../../projections/queries/insights.ts"
import { hint } from "../hints/hint.ts"
import { fixOfRule, ruleWords, type SlipGroup } from "../views/rule.ts"
import {
  describeNeeds,
  describeVerdict,
  isUrgent,
  projectNamesIn,
  type RuleGroup,
  type RuleList,
  ruleGroups,
} from "../views/rule-list.ts"
import { counted, grouped, joined, projectName, shortId, shortPath } from "../views/words.ts"
import { renderFindingInBrief, renderItsFix } from "./finding.ts"
import { field, type Page, type Tone } from "./page.ts"

const URGENT_SHOWN = 5
const OTHERS_SHOWN = 3

const renderRuleInBrief = (page: Page, rule: RuleView, project: string | false): ReadonlyArray<string> => {
  const { place, record, offer, proof } = ruleWords(rule)
  const id = `${shortId(rule.id)}  `
  const lead = " ".repeat(id.length)
  const isInFull = isUrgent(rule.status)
  return [
    ...page.paragraph(rule.text, {
      lead: id,
      leadTone: "accent",
      tone: isInFull ? "bold" : "plain",
      maxLines: isInFull ? 3 : 1,
    }),
    ...page.paragraph(joined(record, project, place), { lead, tone: "dim" }),
    ...(offer === null ? [] : page.paragraph(offer, { lead, tone: fixOfRule(rule) ? "good" : "plain", maxLines: 3 })),
    ...(proof === null ? [] : page.paragraph(proof, { lead, maxLines: 3 })),
  ]
}

/** Of a hundred rules, the few that are worth a first screen. A break that nobody has confirmed is not. */
const firstOf = ({ status, rules }: RuleGroup): ReadonlyArray<RuleView> => {
  if (isUrgent(status)) return rules.slice(0, URGENT_SHOWN)
  if (status === "pending") return []
  const telling = rules.filter(({ offer, findings }) => status === "kept" || offer !== null || findings.length > 0)
  return telling.slice(0, OTHERS_SHOWN)
}

export interface RulesLayout {
  /** How many of each status to list. By default, the few that matter. */
  readonly limit?: number | undefined
  readonly status?: RuleView["status"] | undefined
}

export const renderRules = (page: Page, list: RuleList, { limit, status }: RulesLayout): ReadonlyArray<string> => {
  const groups = ruleGroups(list.rules)
    .filter((group) => status === undefined || group.status === status)
    .map((group) => ({
      ...group,
      shown: limit === undefined && status === undefined ? firstOf(group) : group.rules.slice(0, limit),
    }))
  const shown = groups.flatMap((group) => group.shown)
  const leftOut = groups.flatMap((group) => group.rules).length - shown.length
  const toApply = shown.map(fixOfRule).find((fix) => fix?.canApply)
  const steps = [
    status !== undefined && groups.length === 0 && list.rules.length > 0 && `No rule is ${status}.`,
    shown[0] && `See a rule's check and evidence: ${hint(`show ${shortId(shown[0].id)}`)}.`,
    toApply && `See the diff and apply a fix: ${hint(`fix apply ${shortId(toApply.id)}`)}.`,
    leftOut > 0 && `${grouped(leftOut)} more: add \`--limit 0\` to ${hint("rules")}.`,
  ].filter((step) => typeof step === "string")
  const heading = joined(list.project === null ? "All projects" : projectName(list.project), describeVerdict(list))
  const nameOf = projectNamesIn(list)
  const blocks = [
    [...page.paragraph(heading, { tone: "bold" }), ...describeNeeds(list).flatMap((need) => page.paragraph(need))],
    ...groups.map((group) => [
      ...page.paragraph(group.meaning, {
        lead: `${group.title}  `,
        leadTone: group.status === "broken" ? "bad" : "bold",
        tone: "dim",
      }),
      ...group.shown.flatMap((rule) => renderRuleInBrief(page, rule, list.project === null && nameOf(rule.project))),
    ]),
    steps.flatMap((step) => page.paragraph(step, { tone: "dim" })),
  ]
  return blocks.filter((lines) => lines.length > 0).flatMap((lines, index) => (index === 0 ? lines : ["", ...lines]))
}

const renderSlips = (page: Page, { title, slips }: SlipGroup): ReadonlyArray<string> => [
  "",
  page.paint("bold", title),
  ...slips.flatMap(({ finding, call, missing, where, reason }) => {
    const id = finding === null ? "  " : `  ${shortId(finding)}  `
    const lead = " ".repeat(id.length)
    return [
      ...page.paragraph(joined(call, missing), { lead: id, leadTone: "accent", maxLines: 3 }),
      ...page.paragraph(where, { lead, tone: "dim" }),
      ...(reason === null ? [] : page.paragraph(`The judge: ${reason}`, { lead, tone: "dim", maxLines: 3 })),
    ]
  }),
]

/** `findings` are the judge's own that quote the rule. */
export const renderRuleInFull = (
  page: Page,
  rule: RuleView,
  findings: ReadonlyArray<FindingView>,
): ReadonlyArray<string> => {
  const { label, place, record, uncounted, check, equivalents, offer, evidence } = ruleWords(rule)
  const row = (name: string, text: string | null, tone?: Tone): ReadonlyArray<string> =>
    text === null ? [] : page.paragraph(text, { ...field(name), tone })
  const fix = fixOfRule(rule)
  const [newest] = rule.findings
  const id = shortId(rule.id)
  const steps = [
    newest && `See a conversation: ${hint(`show ${shortId(newest)}`)}.`,
    check !== null && `If the check misreads the rule, drop it: ${hint(`answer ${id} wrong`)}.`,
    rule.unchecked === "dropped" && `Bring its check back: ${hint(`answer ${id} undo`)}.`,
  ].filter((step) => typeof step === "string")
  return [
    ...page.paragraph(`${label}: ${record}`, { lead: `${rule.id}  `, leadTone: "accent", tone: "bold" }),
    ...page.paragraph(rule.text),
    "",
    ...row("In", place),
    ...row("Project", shortPath(rule.project)),
    ...row("Check", check),
    ...equivalents.flatMap((sentence) => row("", sentence, "dim")),
    ...row("Note", uncounted),
    ...(fix ? ["", page.paint("bold", "Fix"), ...renderItsFix(page, fix)] : row("Fix", offer)),
    ...evidence.flatMap((group) => renderSlips(page, group)),
    ...(findings.length > 0 ? ["", page.paint("bold", `${counted(findings.length, "finding")} by the judge`)] : []),
    ...findings.flatMap((finding) => renderFindingInBrief(page, finding, false)),
    ...(steps.length > 0 ? [""] : []),
    ...steps.flatMap((step) => page.paragraph(step, { tone: "dim" })),
  ]
}
