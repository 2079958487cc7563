import { minorMark } from "../../views/minor.ts"
import type { Report } from "../report-data.ts"
import { charts } from "./charts.ts"
import { el, section } from "./dom.ts"
import { type Filter, makeSelect, type Narrow } from "./filter.ts"
import type { Listing } from "./listing.ts"
import { findingsSection, type ListSection, problemsSection } from "./lists.ts"
import { rulesSection } from "./rules.ts"
import { otherFixes, rebuilds } from "./sections.ts"

export interface Page {
  readonly sections: ReadonlyArray<HTMLElement>
  readonly lists: ReadonlyArray<ListSection>
  readonly update: (filter: Filter) => void
}

/** The sections for one preset's list. One that would be empty is left out. */
export const pageOf = (report: Report, listing: Listing, narrow: Narrow): Page => {
  const select = makeSelect(listing)
  const problems = problemsSection(listing, select, narrow)
  const overview = charts(listing, report.sessions, select, narrow)
  const rules = report.rules === null ? [] : [rulesSection(report.rules, listing, narrow)]
  const isFirstList = listing.problems.length === 0 && !report.rules?.groups.length
  const findings = findingsSection(listing, select, narrow, isFirstList)
  const counting = listing.findings.some(minorMark) ? "The bars count minor findings too. " : ""
  const hint = el("p", { class: "note hint" }, `${counting}Press a bar to filter the problems and findings.`)
  const hasFindings = listing.findings.length > 0
  return {
    sections: [
      (listing.problems.length > 0 || listing.mended !== null) && problems.element,
      ...rules.map(({ element }) => element),
      listing.otherFixes.length > 0 && otherFixes(listing.otherFixes),
      hasFindings && section("overview", "Overview", overview.element, hint),
      hasFindings && findings.element,
      report.rebuilds !== null && rebuilds(report.rebuilds, report.covers),
    ].filter((drawn) => drawn !== false),
    lists: [problems, ...rules, findings],
    update: (filter) => {
      for (const part of [problems, ...rules, overview, findings]) part.update(filter)
    },
  }
}
