import type { Rate } from "../../../projections/fixes/fix.ts"
import { minorShare } from "../../views/minor.ts"
import { counted, grouped } from "../../views/words.ts"
import type { ReportFix } from "../report-data.ts"
import { copyable } from "./copy.ts"
import { disclosure, el, prose, rowTitle } from "./dom.ts"

export const fixStatus = ({ status, isInEffect }: ReportFix): HTMLElement | false =>
  status !== null && el("span", { class: isInEffect ? "status good" : "status" }, status)

const perSession = ({ findings, sessions }: Rate): number => (sessions === 0 ? 0 : findings / sessions)

export const drawOutcome = ({ outcome, rates }: ReportFix): HTMLElement | false => {
  const highest = rates ? Math.max(perSession(rates.before), perSession(rates.since)) : 0
  const row = (name: string, rate: Rate): HTMLElement => {
    const count = `${grouped(rate.findings)}${minorShare(rate.minor ?? 0, rate.findings)} in ${counted(rate.sessions, "session")} read`
    const track = el("span", { class: "track" }, el("span", { class: "bar" }), el("span", { class: "count" }, count))
    track.style.setProperty("--share", String(perSession(rate) / (highest || 1)))
    return el("div", {}, el("span", { class: "label" }, name), track)
  }
  return (
    (outcome !== null || rates !== null) &&
    el(
      "div",
      { class: "outcome" },
      rates && el("div", { class: "bars" }, row("Before", rates.before), row("Since", rates.since)),
      outcome && el("p", {}, outcome),
    )
  )
}

const requestFor = (request: string): HTMLElement =>
  el(
    "div",
    { class: "request" },
    disclosure(["Or have Claude Code make the change"], () => [
      copyable("Send this in a session", request, "the request"),
    ]),
  )

/** What to weigh before applying it. */
export const proofOf = ({ backtest, note }: ReportFix): ReadonlyArray<HTMLElement | false> => [
  backtest !== null && el("p", { class: "backtest" }, backtest),
  note !== null && el("p", { class: "note" }, prose(note)),
]

const examplesOf = ({ examples }: ReportFix): HTMLElement =>
  el(
    "div",
    { class: "examples" },
    el("p", {}, "It would also have stopped:"),
    el("ul", {}, ...examples.map((example) => el("li", {}, el("code", {}, example)))),
  )

export const fixDetails = (fix: ReportFix): ReadonlyArray<HTMLElement | false> => [
  fix.replaces !== null && el("p", {}, "It takes the place of your line ", el("q", { dir: "auto" }, fix.replaces)),
  copyable(fix.place, fix.change, "the fix"),
  fix.examples.length > 0 && examplesOf(fix),
  fix.command !== null && copyable("Or run this, which shows the change and asks first", fix.command, "the command"),
  fix.request !== null && requestFor(fix.request),
]

export const howToApply = (fix: ReportFix): HTMLElement =>
  disclosure([rowTitle(fix.status === null || fix.command !== null ? "How to apply it" : "The change")], () =>
    fixDetails(fix),
  )
