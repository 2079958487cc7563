import { REPORT_ELEMENT, type Report, type ReportFinding } from "../report-data.ts"
import { charts } from "./charts.ts"
import { controls, NO_FILTER } from "./controls.ts"
import { el, openAll, section } from "./dom.ts"
import { type Filter, makeSelect, type Narrow } from "./filter.ts"
import { findingCard } from "./finding-card.ts"
import { findingList } from "./finding-list.ts"
import { fixes, rebuilds, repeats, type ShowFindings } from "./sections.ts"

const report: Report = JSON.parse(document.getElementById(REPORT_ELEMENT)?.textContent ?? "")

const answered = new Map(report.fixes.map((fix) => [fix.id, { fix, findings: [] as ReportFinding[] }]))
for (const finding of report.findings) answered.get(finding.fix ?? "")?.findings.push(finding)

let filter: Filter = {}
const narrow: Narrow = (change) => {
  filter = { ...filter, ...change }
  for (const part of [overview, inputs, list]) part.update(filter)
}

const select = makeSelect(report)
const overview = charts(report, select, narrow)
const inputs = controls(report, select, narrow)
const list = findingList(select, (finding) =>
  findingCard(finding, answered.get(finding.fix ?? "")?.fix, report.projects.length > 1),
)
narrow(NO_FILTER)

const hasFindings = report.findings.length > 0
const findings = section("findings", "Findings", inputs.element, list.element)
findings.tabIndex = -1

const showFindings: ShowFindings = ({ id }) => {
  narrow({ ...NO_FILTER, fix: id })
  findings.focus({ preventScroll: true })
  findings.scrollIntoView()
}

const sections = [
  repeats([...answered.values()], showFindings),
  hasFindings && section("overview", "Overview", overview.element),
  hasFindings && findings,
  fixes([...answered.values()], showFindings),
  rebuilds(report),
].filter((drawn) => drawn !== false)

const links = sections
  .filter(({ id }) => id !== "repeats" && id !== "overview")
  .map(({ id, firstElementChild }) => el("a", { href: `#${id}` }, firstElementChild?.textContent))
if (links.length > 1) document.querySelector("nav")?.append(...links)
document.querySelector("main")?.replaceChildren(...sections)

// Paper has no buttons, so all that they would reveal is laid out first. Disclosures go two deep.
addEventListener("beforeprint", () => {
  const undo = [list.showAll(), openAll(), openAll()]
  const restore = (): void => {
    for (const step of undo) step()
  }
  addEventListener("afterprint", restore, { once: true })
})
