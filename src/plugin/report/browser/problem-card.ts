import { counted, day, grouped, joined, shortId } from "../../views/words.ts"
import type { ReportFinding, ReportFix } from "../report-data.ts"
import { disclosure, el, facts, prose, rowTitle } from "./dom.ts"
import { evidenceCard, quotation } from "./finding-card.ts"
import { drawOutcome, howToApply, proofOf } from "./fixes.ts"
import type { RankedProblem } from "./listing.ts"
import { pagedList } from "./paged-list.ts"
import { report } from "./report.ts"

const EVIDENCE_A_PAGE = 5

/** A problem, with as much of its evidence as passes the filters. */
export interface Matched {
  readonly problem: RankedProblem
  readonly matching: ReadonlyArray<ReportFinding>
}

const remedyOf = ({ itsFix }: RankedProblem, fix: ReportFix | undefined): HTMLElement =>
  fix
    ? el("div", { class: "remedy" }, el("p", {}, prose(itsFix)), ...proofOf(fix), drawOutcome(fix))
    : el("p", { class: "remedy none" }, itsFix)

const evidenceRow = ({ problem, matching }: Matched, withProject: boolean): HTMLElement => {
  const { id, title, evidence, elsewhere } = problem
  const arePrompts = evidence.some(({ isFinding }) => !isFinding)
  const all = counted(evidence.length, arePrompts ? "prompt" : "finding")
  const count = joined(
    matching.length === evidence.length ? all : `${grouped(matching.length)} of ${all}, by the filters`,
    elsewhere > 0 && `${grouped(elsewhere)} more in other projects, left out of this report`,
  )
  const row = disclosure([rowTitle("Evidence"), count], () => {
    // A prompt is short and appears nowhere else, so none is held back from the page or from paper.
    const list = pagedList(arePrompts ? matching.length : EVIDENCE_A_PAGE, (finding: ReportFinding) =>
      evidenceCard(finding, title, withProject),
    )
    list.show(matching)
    return [list.element, facts(el("code", {}, `${report.showCommand} ${shortId(id)}`))]
  })
  row.classList.toggle("screen-only", !arePrompts)
  return row
}

export const problemCard = (matched: Matched, fix: ReportFix | undefined, withProject: boolean): HTMLElement => {
  const { id, rank, title, label, where, recurrence, cost, lastAt, words, evidence, elsewhere } = matched.problem
  const when = lastAt > 0 && `${evidence.length + elsewhere > 1 ? "last on " : ""}${day(lastAt)}`
  return el(
    "article",
    { class: "card problem", id: `problem-${id}`, tabindex: "-1" },
    el(
      "header",
      {},
      el("h3", {}, el("span", { class: "rank" }, `${rank} `), prose(title)),
      facts(
        el("strong", {}, recurrence),
        cost && el("strong", {}, cost),
        label,
        (withProject || elsewhere > 0) && where,
        when,
      ),
    ),
    words !== null && quotation(words),
    remedyOf(matched.problem, fix),
    fix && howToApply(fix),
    evidenceRow(matched, withProject),
  )
}
