import { counted, day, grouped } from "../../views/words.ts"
import type { Report, ReportFinding, ReportFix, ReportRebuild } from "../report-data.ts"
import { button, disclosure, el, facts, section } from "./dom.ts"
import { quotation } from "./finding-card.ts"
import { drawOutcome, fixDetails, fixStatus } from "./fixes.ts"
import { pagedList } from "./paged-list.ts"

const LEADS_SHOWN = 3
const FIXES_A_PAGE = 8

/** A fix with those of its findings that this report holds. */
export interface Answered {
  readonly fix: ReportFix
  readonly findings: ReadonlyArray<ReportFinding>
}

export type ShowFindings = (fix: ReportFix) => void

const seeFindings = ({ fix, findings }: Answered, show: ShowFindings): HTMLElement =>
  button(
    { class: "link" },
    () => show(fix),
    `See the ${findings.length === 1 ? "finding" : counted(findings.length, "finding")}`,
  )

/** A reaction says more than the request before it, and the latest says most. */
const mostTelling = ({ findings }: Answered): ReportFinding | undefined =>
  findings
    .filter(({ words }) => words !== null)
    .sort((a, b) => Number(b.isReaction) - Number(a.isReaction) || b.at - a.at)[0]

/** The page opens with the developer's own words: on what repeats, then on what they had to object to. */
export const leads = (answered: ReadonlyArray<Answered>, show: ShowFindings): HTMLElement | false => {
  const candidates = answered.flatMap((entry) => {
    const told = entry.fix.isOwn && !entry.fix.isInEffect && mostTelling(entry)
    return told ? { entry, told, weight: entry.fix.isRepeat ? 2 : Number(told.isReaction) } : []
  })
  const cards = candidates
    .sort((a, b) => b.weight - a.weight)
    .slice(0, LEADS_SHOWN)
    .map(({ entry, told }) =>
      el(
        "article",
        { class: "card lead" },
        quotation(told.words ?? ""),
        el("p", { class: "note", dir: "auto" }, told.headline),
        el("h3", {}, el("span", { class: "what" }, "Fix"), el("bdi", {}, entry.fix.title)),
        facts(el("strong", {}, entry.fix.howOften), entry.fix.project),
        seeFindings(entry, show),
      ),
    )
  return cards.length > 0 && section("leads", "What to fix first", el("div", { class: "leads" }, ...cards))
}

export const fixes = (answered: ReadonlyArray<Answered>, show: ShowFindings): HTMLElement | false => {
  const card = (entry: Answered): HTMLElement => {
    const { fix, findings } = entry
    const hasFindings = findings.length > 0
    return el(
      "article",
      { class: "card fix", id: `fix-${fix.id}`, tabindex: "-1" },
      el("h3", {}, el("bdi", {}, fix.title), fixStatus(fix)),
      facts(
        fix.type,
        fix.project,
        hasFindings && !fix.isInEffect && fix.howOften,
        hasFindings && seeFindings(entry, show),
      ),
      drawOutcome(fix),
      disclosure([el("span", { class: "what" }, "The change")], () => fixDetails(fix)),
    )
  }
  const group = (title: string, entries: ReadonlyArray<Answered>): ReadonlyArray<HTMLElement> => {
    const list = pagedList(FIXES_A_PAGE, card)
    list.show(entries)
    return entries.length > 0 ? [el("p", { class: "group" }, title), list.element] : []
  }
  const inEffect = answered.filter(({ fix }) => fix.isInEffect)
  const waiting = answered.filter(({ fix }) => !fix.isInEffect)
  return (
    answered.length > 0 &&
    section(
      "fixes",
      "Fixes",
      el("div", { class: "list" }, ...group("In effect", inEffect), ...group("Not yet in effect", waiting)),
    )
  )
}

export const rebuilds = ({ rebuilds: { summary, largest }, projects }: Report): HTMLElement => {
  const withProject = projects.length !== 1 || largest.some(({ project }) => project !== projects[0])
  const row = ({ at, project, cause, tokens }: ReportRebuild): HTMLElement =>
    el(
      "tr",
      {},
      el("td", {}, at > 0 && day(at)),
      withProject && el("td", {}, el("bdi", {}, project)),
      el("td", {}, cause),
      el("td", {}, grouped(tokens)),
    )
  const headings = ["Day", ...(withProject ? ["Project"] : []), "Came after", "Tokens"]
  const table = (): HTMLElement =>
    el(
      "table",
      {},
      el("thead", {}, el("tr", {}, ...headings.map((heading) => el("th", { scope: "col" }, heading)))),
      el("tbody", {}, ...largest.map(row)),
    )
  return section(
    "rebuilds",
    "Cache rebuilds",
    el(
      "div",
      { class: "card" },
      el("p", {}, summary),
      el("p", { class: "note" }, "A statistic, not a finding: a rebuild costs tokens, and is nobody's mistake."),
      largest.length > 0 && disclosure([el("span", { class: "what" }, "The largest")], () => [table()]),
    ),
  )
}
