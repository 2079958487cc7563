import type { SlipGroup, SlipWords } from "../../views/rule.ts"
import { shortId } from "../../views/words.ts"
import type { ReportFinding, ReportRule } from "../report-data.ts"
import { disclosure, el, facts, prose, rowTitle } from "./dom.ts"
import { conversationOf, evidenceCard } from "./finding-card.ts"
import { howToApply } from "./fixes.ts"
import { report } from "./report.ts"

export interface RuleContext {
  readonly withProject: boolean
  /** The page lacks a finding that has been answered, or that the preset hides. */
  readonly findingWithId: (id: string | null) => ReportFinding | undefined
}

const slipCard = ({ call, missing, where, reason }: SlipWords, finding: ReportFinding | undefined): HTMLElement =>
  el(
    "article",
    { class: "card occurrence" },
    facts(where),
    el("p", {}, el("code", { dir: "auto" }, call), missing && " ", missing && prose(missing)),
    reason !== null && el("p", { class: "note" }, "The judge: ", prose(reason)),
    finding && conversationOf(finding),
  )

const evidenceRow = (rule: ReportRule, { findingWithId }: RuleContext): HTMLElement => {
  const { id, check, equivalents, uncounted, evidence, findings } = rule
  const breaks = new Set<string | null>(evidence.flatMap(({ slips }) => slips.map(({ finding }) => finding)))
  const drawGroup = ({ title, slips }: SlipGroup): ReadonlyArray<HTMLElement> => [
    el("h4", { class: "what" }, title),
    ...slips.map((slip) => slipCard(slip, findingWithId(slip.finding))),
  ]
  const others = findings.flatMap((each) => (breaks.has(each) ? [] : (findingWithId(each) ?? [])))
  const hasEvidence = evidence.length + others.length > 0
  const title = check === null ? "Evidence" : hasEvidence ? "Check and evidence" : "Check"
  return disclosure([rowTitle(title)], () => [
    check !== null && el("p", {}, prose(check)),
    ...equivalents.map((sentence) => el("p", { class: "note" }, prose(sentence))),
    uncounted !== null && el("p", { class: "note" }, uncounted),
    ...evidence.flatMap(drawGroup),
    others.length > 0 && el("h4", { class: "what" }, evidence.length > 0 ? "Other findings" : "Findings"),
    ...others.map((finding) => evidenceCard(finding, "", false)),
    facts(el("code", {}, `${report.showCommand} ${shortId(id)}`)),
  ])
}

export const ruleCard = (rule: ReportRule, context: RuleContext): HTMLElement => {
  const { id, text, record, project, place, offer, proof, fix, check, evidence, findings } = rule
  const hasMore = check !== null || evidence.length > 0 || findings.some(context.findingWithId)
  return el(
    "article",
    { class: "card rule", id: `rule-${id}`, tabindex: "-1" },
    el("h3", {}, prose(text)),
    facts(el("strong", {}, prose(record)), context.withProject && project, place),
    offer !== null &&
      el("div", { class: "remedy" }, el("p", {}, prose(offer)), proof && el("p", { class: "backtest" }, prose(proof))),
    fix && howToApply(fix),
    hasMore && evidenceRow(rule, context),
  )
}
