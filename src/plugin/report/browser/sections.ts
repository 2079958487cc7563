import { counted, day, grouped } from "../../text/words.ts"
import type { Report, ReportFinding, ReportFix, ReportRebuild } from "../report-data.ts"
import { button, disclosure, el, facts, section } from "./dom.ts"
import { quotation } from "./finding-card.ts"
import { fixDetails, fixStatus, outcomeOf } from "./fixes.ts"

const REPEATS_SHOWN = 3
const FIXES_SHOWN = 8

/** A fix with those of its findings that this report holds. */
export interface Answered {
  readonly fix: ReportFix
  readonly findings: ReadonlyArray<ReportFinding>
}

export type ShowFindings = (fix: ReportFix) => void

const howOften = ({ findings }: Answered): string =>
  findings.length === 1
    ? "Once"
    : `${counted(findings.length, "time")} in ${counted(new Set(findings.map(({ session }) => session)).size, "session")}`

export const repeats = (answered: ReadonlyArray<Answered>, show: ShowFindings): HTMLElement | false => {
  const leading = answered.filter(({ fix, findings }) => fix.isOwn && !fix.isInEffect && findings.length > 1)
  const card = (repeat: Answered): HTMLElement => {
    const [latest] = repeat.findings.filter(({ words }) => words !== null).sort((a, b) => b.at - a.at)
    return el(
      "article",
      { class: "card repeat" },
      latest?.words && quotation(latest.words),
      facts(el("strong", {}, howOften(repeat)), repeat.fix.project),
      el("h3", {}, el("span", { class: "what" }, "Fix"), el("bdi", {}, repeat.fix.title)),
      button({ class: "link" }, () => show(repeat.fix), `See the ${counted(repeat.findings.length, "finding")}`),
    )
  }
  return (
    leading.length > 0 &&
    section(
      "repeats",
      "What keeps coming back",
      el("div", { class: "repeats" }, ...leading.slice(0, REPEATS_SHOWN).map(card)),
    )
  )
}

export const fixes = (answered: ReadonlyArray<Answered>, show: ShowFindings): HTMLElement | false => {
  const card = (entry: Answered): HTMLElement => {
    const { fix, findings } = entry
    const link = findings.length > 0 && button({ class: "link" }, () => show(fix), howOften(entry))
    return el(
      "article",
      { class: "card fix", id: `fix-${fix.id}` },
      el("h3", {}, el("bdi", {}, fix.title), fixStatus(fix)),
      facts(fix.type, fix.project, link),
      outcomeOf(fix),
      disclosure([el("span", { class: "what" }, "The change")], () => fixDetails(fix)),
    )
  }
  const group = (title: string, entries: ReadonlyArray<Answered>): ReadonlyArray<HTMLElement | false> => {
    const rest = entries.slice(FIXES_SHOWN)
    return [
      entries.length > 0 && el("p", { class: "group" }, title),
      ...entries.slice(0, FIXES_SHOWN).map(card),
      rest.length > 0 && disclosure([`${grouped(rest.length)} more`], () => rest.map(card)),
    ]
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
