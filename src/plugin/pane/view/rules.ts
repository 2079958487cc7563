// The Rules tab: those that call for something to be done, and a row for each other status.
import type { RuleView } from "../../../projections/audit/rule-view.ts"
import { fixOfRule, ruleWords } from "../../views/rule.ts"
import {
  describeNeeds,
  describeVerdict,
  isUrgent,
  projectNamesIn,
  type RuleGroup,
  type RuleList,
  ruleGroups,
} from "../../views/rule-list.ts"
import { joined } from "../../views/words.ts"
import type { Card, Screen } from "../reply.ts"
import type { Opened } from "../request.ts"
import { heading, line, spaced } from "./blocks.ts"
import type { PaneContext } from "./context.ts"
import { firstRun } from "./empty.ts"
import { APPLY, backTo, paged, scopeButtons, scopeName, scopeNote } from "./lists.ts"

export const openRule = ({ id }: RuleView): Opened => ({ type: "rule", id })

const ruleCard = ({ project }: PaneContext, rule: RuleView, nameOf: (project: string) => string): Card => {
  const { record, place, offer } = ruleWords(rule)
  const fix = fixOfRule(rule)
  return {
    type: "card",
    key: `rule ${rule.id}`,
    go: { opened: openRule(rule) },
    apply: { action: { _tag: "Apply", fix: fix?.id } },
    lines: [
      line(rule.text, isUrgent(rule.status) ? "bold" : "plain", { maxLines: 3 }),
      ...(offer === null ? [] : [line(offer, fix ? "good" : "plain", { lead: "  ", maxLines: 2 })]),
      line(joined(record, project === undefined && nameOf(rule.project), place), "dim", {
        lead: "  ",
        maxLines: 2,
      }),
    ],
  }
}

const groupCard = ({ status, title, meaning }: RuleGroup): Card => ({
  type: "card",
  key: `rules ${status}`,
  go: { opened: { type: "rules", id: status } },
  lines: [line(meaning, "dim", { mark: title, maxLines: 2 })],
})

export const rulesScreen = (context: PaneContext, list: RuleList): Screen => {
  if (!context.projects.hasSessions) return { id: "first run", body: firstRun(context), buttons: [] }
  const groups = ruleGroups(list.rules)
  const urgent = groups.flatMap((group) => (isUrgent(group.status) ? group.rules.map((rule) => ({ rule, group })) : []))
  const { items, page, range, buttons } = paged(urgent, context.place.page)
  const nameOf = projectNamesIn(list)
  return {
    id: `rules ${context.project} ${page}`,
    body: spaced([
      [line(describeVerdict(list), "bold"), line(joined(scopeName(context), range), "dim"), ...scopeNote(context)],
      describeNeeds(list).map((need) => line(need)),
      ...items.map(({ rule, group }, index) => [
        ...(items[index - 1]?.group === group ? [] : [heading(group.title)]),
        ruleCard(context, rule, nameOf),
      ]),
      groups.filter(({ status }) => !isUrgent(status)).map(groupCard),
    ]),
    buttons: [...(items.some(({ rule }) => fixOfRule(rule)) ? [APPLY] : []), ...scopeButtons(context), ...buttons],
  }
}

/** The rules of one status that the tab only counts. */
export const ruleGroupScreen = (context: PaneContext, list: RuleList, opened: Opened): Screen | undefined => {
  const group = ruleGroups(list.rules).find(({ status }) => status === opened.id)
  if (!group) return undefined
  const nameOf = projectNamesIn(list)
  const { items, page, range, buttons } = paged(group.rules, opened.page ?? 0)
  return {
    id: `rules ${context.project} ${group.status} ${page}`,
    from: `rules ${group.status}`,
    body: spaced([
      [line(group.title, "bold"), line(joined(group.meaning, range), "dim")],
      ...items.map((rule) => [ruleCard(context, rule, nameOf)]),
    ]),
    buttons: [
      backTo(null),
      ...buttons.map((button) => ({ ...button, go: { opened: { ...opened, page: button.go?.page } } })),
    ],
  }
}
