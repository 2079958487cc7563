import { REPORT_ELEMENT, type Report, type ReportFinding } from "../report-data.ts"
import { charts } from "./charts.ts"
import { controls, NO_FILTER } from "./controls.ts"
import { el, openAll, section, whilePrinting } from "./dom.ts"
import { type Filter, makeSelect, type Narrow } from "./filter.ts"
import { findingCard } from "./finding-card.ts"
import { pagedList } from "./paged-list.ts"
import { fixes, leads, rebuilds, type ShowFindings } from "./sections.ts"

const FINDINGS_A_PAGE = 20

const report: Report = JSON.parse(document.getElementById(REPORT_ELEMENT)?.textContent ?? "")

const answered = new Map(report.fixes.map((fix) => [fix.id, { fix, findings: [] as ReportFinding[] }]))
for (const finding of report.findings) answered.get(finding.fix ?? "")?.findings.push(finding)

let filter: Filter = {}
const narrow: Narrow = (change) => {
  filter = { ...filter, ...change }
  for (const part of [overview, inputs]) part.update(filter)
  const matching = select(filter)
  list.show(matching)
  noMatch.hidden = matching.length > 0
}

const select = makeSelect(report)
const overview = charts(report, select, narrow)
const inputs = controls(report, select, narrow)
const noMatch = el("p", { class: "empty" }, "No finding matches these filters.")
const list = pagedList(FINDINGS_A_PAGE, (finding: ReportFinding) =>
  findingCard(finding, answered.get(finding.fix ?? "")?.fix, report.projects.length > 1),
)
narrow(NO_FILTER)

const hasFindings = report.findings.length > 0
const findings = section("findings", "Findings", inputs.element, list.element, noMatch)
findings.tabIndex = -1

const showFindings: ShowFindings = ({ id }) => {
  narrow({ ...NO_FILTER, fix: id })
  findings.focus({ preventScroll: true })
  findings.scrollIntoView()
}

const sections = [
  leads([...answered.values()], showFindings),
  hasFindings &&
    section(
      "overview",
      "Overview",
      overview.element,
      el("p", { class: "note hint" }, "Press a bar to filter the findings."),
    ),
  hasFindings && findings,
  fixes([...answered.values()], showFindings),
  rebuilds(report),
].filter((drawn) => drawn !== false)

const links = sections
  .filter(({ id }) => id !== "leads" && id !== "overview")
  .map(({ id, firstElementChild }) => el("a", { href: `#${id}` }, firstElementChild?.textContent))
if (links.length > 1) document.querySelector("nav")?.append(...links)
document.querySelector("main")?.replaceChildren(...sections)

// After the lists, which first add the cards that they were holding back.
whilePrinting(openAll)
