// The user's rules, as the page takes them.
import type { RuleView } from "../../projections/audit/rule-view.ts"
import { fixOfRule, ruleWords } from "../views/rule.ts"
import { describeNeeds, describeVerdict, isUrgent, type RuleList, ruleGroups } from "../views/rule-list.ts"
import type { ReportRule, ReportRules } from "./report-data.ts"
import { reportFix } from "./report-fix.ts"

const reportRule = (rule: RuleView, project: string): ReportRule => {
  const fix = fixOfRule(rule)
  return {
    ...ruleWords(rule),
    id: rule.id,
    text: rule.text,
    project,
    findings: rule.findings,
    fix: fix ? reportFix(fix, project) : null,
  }
}

/** `null` where there is no instruction file to speak of. */
export const reportRules = (list: RuleList, nameOf: (project: string) => string): ReportRules | null =>
  list.rules.length + list.unread.length + list.withoutRules.length === 0
    ? null
    : {
        verdict: describeVerdict(list),
        needs: describeNeeds(list, nameOf),
        groups: ruleGroups(list.rules).map(({ status, title, meaning, rules }) => ({
          title,
          meaning,
          isUrgent: isUrgent(status),
          rules: rules.map((rule) => reportRule(rule, nameOf(rule.project))),
        })),
      }
