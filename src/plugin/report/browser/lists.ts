// The two sections that follow the filters: the problems, and every finding.

import { minorMark } from "../../views/minor.ts"
import { grouped } from "../../views/words.ts"
import type { ReportFinding } from "../report-data.ts"
import { controls, tally } from "./controls.ts"
import { el, section } from "./dom.ts"
import { type Filtered, isNarrowed, type Narrow, type Select } from "./filter.ts"
import { findingCard } from "./finding-card.ts"
import type { Listing } from "./listing.ts"
import { type PagedList, pagedList } from "./paged-list.ts"
import { type Matched, problemCard } from "./problem-card.ts"

const PROBLEMS_A_PAGE = 15
const FINDINGS_A_PAGE = 20

export type ListSection = Filtered & Pick<PagedList<unknown>, "unfold">

/** A problem's own counts and cost are those of all its evidence, whatever the filters. */
export const problemsSection = (listing: Listing, select: Select, narrow: Narrow): ListSection => {
  const { problems, mended, projects, fixOf } = listing
  const whole = problems.map((problem): Matched => ({ problem, matching: problem.evidence }))
  const list = pagedList(PROBLEMS_A_PAGE, (matched: Matched) =>
    problemCard(matched, fixOf(matched.problem), projects.length > 1),
  )
  const inputs = controls(listing, narrow)
  const count = tally("problem", problems, listing, narrow)
  const noMatch = el("p", { class: "empty" }, "No problem matches these filters.")
  const mendedLine = el("p", { class: "note mended" })
  const title = problems.length > 0 && problems.every(minorMark) ? "Minor problems" : "What to fix first"
  const ranked = problems.length > 0 ? [inputs.element, count.element, list.element, noMatch] : []
  return {
    element: section("problems", title, ...ranked, mended && mendedLine),
    unfold: list.unfold,
    update: (filter) => {
      const passing = new Set(select(filter))
      const narrowed = (matched: Matched): ReadonlyArray<Matched> => {
        const matching = matched.matching.filter((finding) => passing.has(finding))
        if (matching.length === 0) return []
        return [matching.length === matched.matching.length ? matched : { ...matched, matching }]
      }
      const shown = isNarrowed(filter) ? whole.flatMap(narrowed) : whole
      inputs.update(filter)
      count.update(filter, shown.length)
      list.show(shown)
      noMatch.hidden = shown.length > 0
      const slips = mended?.findings.filter((finding) => passing.has(finding)).length ?? 0
      const share = slips === mended?.findings.length ? "" : ` The filters keep ${grouped(slips)} of them.`
      mendedLine.textContent = `${mended?.summary}${share}`
    },
  }
}

/** `hasSearch`: the search box goes above the first list that has anything in it. */
export const findingsSection = (listing: Listing, select: Select, narrow: Narrow, hasSearch: boolean): ListSection => {
  const { findings, projects, problemOf, fixOf } = listing
  const list = pagedList(FINDINGS_A_PAGE, (finding: ReportFinding) =>
    findingCard(finding, { rank: problemOf(finding)?.rank, fix: fixOf(finding), withProject: projects.length > 1 }),
  )
  const inputs = hasSearch ? controls(listing, narrow) : undefined
  const count = tally("finding", findings, listing, narrow)
  const noMatch = el("p", { class: "empty" }, "No finding matches these filters.")
  return {
    element: section("findings", "Findings", inputs?.element, count.element, list.element, noMatch),
    unfold: list.unfold,
    update: (filter) => {
      const shown = select(filter).filter(({ isFinding }) => isFinding)
      inputs?.update(filter)
      count.update(filter, shown.length)
      list.show(shown)
      noMatch.hidden = shown.length > 0
    },
  }
}
