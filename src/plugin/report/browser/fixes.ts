import type { Rate } from "../../../projections/fixes/fix.ts"
import { counted, grouped } from "../../views/words.ts"
import type { ReportFix } from "../report-data.ts"
import { copyable } from "./copy.ts"
import { disclosure, el } from "./dom.ts"

export const fixStatus = ({ status, isInEffect }: ReportFix): HTMLElement | false =>
  status !== null && el("span", { class: isInEffect ? "status good" : "status" }, status)

const perSession = ({ findings, sessions }: Rate): number => (sessions === 0 ? 0 : findings / sessions)

export const drawOutcome = ({ outcome, rates }: ReportFix): HTMLElement | false => {
  const highest = rates ? Math.max(perSession(rates.before), perSession(rates.since)) : 0
  const row = (name: string, rate: Rate): HTMLElement => {
    const count = `${grouped(rate.findings)} in ${counted(rate.sessions, "session")} read`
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
    disclosure(["Have Claude Code make the change"], () => [
      copyable("Send this in a session", request, "the request"),
    ]),
  )

export const fixDetails = (fix: ReportFix): ReadonlyArray<HTMLElement | false> => [
  copyable(fix.place, fix.change, "the fix"),
  fix.note !== null && el("p", {}, fix.note),
  fix.backtest !== null && el("p", {}, fix.backtest),
  fix.examples.length > 0 &&
    el("ul", { class: "examples" }, ...fix.examples.map((example) => el("li", {}, el("code", {}, example)))),
  fix.request !== null && requestFor(fix.request),
]
