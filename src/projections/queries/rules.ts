// The user's own rules, each with its status, under the judge's verdicts and the user's answers.
import * as Effect from "effect/Effect"
import type { FindingId, ProblemId } from "../../events/ids.ts"
import { isoTime } from "../../events/time.ts"
import { type AuditedRule, isDropped, problemOfRule, readAudited, type Slip } from "../audit/audit.ts"
import { pathsToScope } from "../audit/offers.ts"
import { isSamePassage } from "../audit/quoted-rule.ts"
import { readReplayed } from "../audit/replayed-model.ts"
import {
  RULE_STATUSES,
  type RuleOffer,
  type RuleStatus,
  type RulesView,
  type RuleView,
  type SlipView,
  type WhyUnchecked,
} from "../audit/rule-view.ts"
import { inFull, isEvidence, newestFirst } from "../findings/listed.ts"
import { countMinor } from "../findings/minor.ts"
import { groupedBy } from "../memo.ts"
import type { Rule } from "../rules/rule.ts"
import type { Query } from "../store/store.ts"
import { askFindings, type Findings } from "./findings-model.ts"
import type { Subject } from "./fixes.ts"
import type { InsightsQuery } from "./insights.ts"
import { problemWithId } from "./problem.ts"
import { problemView } from "./problem-view.ts"

const STANDINGS: ReadonlyArray<SlipView["standing"]> = ["break", "awaiting", "lapse", "excepted", "misread", "trivial"]
const SLIPS_LISTED = 10

const slipView = ({ standing, id, sessionId, turn, at, call, missing, reason }: Slip): SlipView => ({
  standing,
  finding: standing === "break" ? id : null,
  sessionId,
  turn,
  at: isoTime(at),
  call,
  missing,
  reason,
})

const whyUnchecked = ({ rule, record }: AuditedRule, findings: Findings): WhyUnchecked | null => {
  if (isDropped(findings.answers, rule)) return "dropped"
  return record.is === "misread" ? "misread" : rule.noCheck
}

/** The wall whose fix is to change this very rule. */
const wallAgainst = ({ project, text }: Rule, { listed, load }: Findings): ProblemId | undefined =>
  listed(project).find((finding) => {
    const draft = finding.cause?.draft === "RuleChange" ? load(finding.cause.details).draft : undefined
    return draft?._tag === "RuleChange" && isEvidence(finding) && isSamePassage(draft.from, text)
  })?.problem

const fixOffer = (id: ProblemId | null, findings: Findings, query: InsightsQuery): RuleOffer | null => {
  const problem = id && problemWithId(findings, id, query)
  const fix = problem && problemView(problem, findings.load).fix
  return fix ? { type: "fix", fix } : null
}

const offerFor = (
  rule: Rule,
  { status, problem }: Pick<RuleView, "status" | "problem">,
  findings: Findings,
  query: InsightsQuery,
): RuleOffer | null => {
  if (status === "broken") return fixOffer(problem, findings, query)
  if (status === "stale")
    return fixOffer(wallAgainst(rule, findings) ?? null, findings, query) ?? { type: "change_line" }
  const paths = status === "idle" ? pathsToScope(rule) : []
  return paths.length > 0 ? { type: "scope", paths } : null
}

const ruleView = (audit: AuditedRule, findings: Findings, query: InsightsQuery): RuleView => {
  const { rule } = audit
  const isRecent = ({ at }: { readonly at: number }): boolean => at >= (query.since ?? 0)
  const why = whyUnchecked(audit, findings)
  const isChecked = why === null
  const stale = why === "dropped" ? [] : audit.stale
  const slips = why === "dropped" ? [] : audit.slips.filter(isRecent)

  const evidenceAmong = (ids: ReadonlyArray<FindingId>) =>
    ids.length === 0 ? [] : findings.withIds(ids, rule.project).filter((each) => isEvidence(each) && isRecent(each))
  const breaks = evidenceAmong(slips.flatMap(({ standing, id }) => (standing === "break" ? id : [])))
  const evidence = [...breaks, ...evidenceAmong(audit.quotedBy)].sort(newestFirst)
  const stands = new Set(breaks.map(({ id }) => id))
  const shown = groupedBy(
    slips.filter(({ standing, id }) => standing !== "break" || stands.has(id)),
    ({ standing }) => standing,
  )
  const [lapses, awaiting] = [shown.get("lapse")?.length ?? 0, shown.get("awaiting")?.length ?? 0]
  const chances = isChecked ? audit.chanceTimes.filter((at) => isRecent({ at })).length : 0

  const statuses: ReadonlyArray<readonly [RuleStatus, boolean]> = [
    ["stale", stale.length > 0],
    ["unchecked", !isChecked],
    ["broken", breaks.length > 0],
    ["pending", awaiting > 0],
    ["kept", chances > 0],
  ]
  const status = statuses.find(([, applies]) => applies)?.[0] ?? "idle"
  const ownProblem = status === "broken" ? problemOfRule(rule) : undefined
  const problem =
    ownProblem ?? (status === "stale" ? wallAgainst(rule, findings) : undefined) ?? evidence[0]?.problem ?? null
  return {
    id: rule.id,
    project: rule.project,
    text: rule.text,
    file: rule.file,
    line: rule.line,
    status,
    check: isChecked ? rule.check : null,
    chances,
    breaks: breaks.length,
    sessions: new Set((isChecked ? breaks : evidence).map(({ sessionId }) => sessionId)).size,
    findings: evidence.map(({ id }) => id),
    minorFindings: countMinor(evidence),
    lapses,
    awaiting,
    withdrawn: slips.length - breaks.length - lapses - awaiting,
    slips: STANDINGS.flatMap((standing) => (shown.get(standing) ?? []).slice(-SLIPS_LISTED).toReversed().map(slipView)),
    stale,
    unchecked: status === "unchecked" ? why : null,
    offer: offerFor(rule, { status, problem }, findings, query),
    problem,
  }
}

const hasFindingThatMatters = ({ findings, minorFindings }: RuleView): boolean => findings.length > minorFindings

/** Within a status, those with the most evidence come first, and the rest stay in the order of their files. */
const inListOrder = (a: RuleView, b: RuleView): number =>
  RULE_STATUSES.indexOf(a.status) - RULE_STATUSES.indexOf(b.status) ||
  Number(hasFindingThatMatters(b)) - Number(hasFindingThatMatters(a)) ||
  b.sessions - a.sessions ||
  b.findings.length - a.findings.length ||
  b.awaiting - a.awaiting ||
  b.chances - a.chances

/** `since` limits the chances and findings that count. Every rule is listed whatever the kind or preset. */
export const readRules = (query: InsightsQuery): Query<RulesView> =>
  Effect.gen(function* () {
    const { rules, unread } = yield* readReplayed(query.project)
    const audits = yield* readAudited(rules)
    const views =
      audits.length === 0
        ? []
        : yield* askFindings((findings) => audits.map((audit) => ruleView(audit, findings, query)))
    return { project: query.project ?? null, rules: views.sort(inListOrder), unread }
  })

/** The rules whose id starts with what was typed, in any project. */
export const rulesTyped = (typed: string): Query<ReadonlyArray<AuditedRule>> => {
  const start = typed.trim().toLowerCase()
  return Effect.flatMap(readReplayed(undefined), ({ rules }) =>
    readAudited(rules.filter(({ rule }) => start !== "" && rule.id.startsWith(start))),
  )
}

export const readRule = (audit: AuditedRule, query: InsightsQuery): Query<RuleView> =>
  askFindings((findings) => ruleView(audit, findings, query))

/** What `explain` starts from for a rule. */
export const readRuleSubject = (audit: AuditedRule, query: InsightsQuery): Query<Subject> =>
  askFindings((findings) => {
    const view = ruleView(audit, findings, query)
    return {
      subject: "rule",
      rule: { audit, view },
      fix: view.offer?.type === "fix" ? view.offer.fix : null,
      findings: findings.withIds(view.findings).map((each) => inFull(each, findings.load)),
    }
  })
