import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { Gate } from "../../events/judge-events.ts"
import type { EventLog, LogError } from "../../events/log/event-log.ts"
import { Processes } from "../../events/platform/processes.ts"
import { payerOf } from "../../pipeline/claude-code/settings/payer.ts"
import { type BreakReport, readBreakReport } from "../../projections/audit/due-breaks.ts"
import { GATES } from "../../projections/jobs/causes.ts"
import { type JudgeState, readJudgeState } from "../../projections/jobs/judge-state.ts"
import { type JudgeAnswers, type JudgeReport, judgeAnswersOf, judgeReportOf } from "../../projections/jobs/report.ts"
import { listFindings } from "../../projections/queries/findings.ts"
import type { Store } from "../../projections/store/store.ts"
import { hint } from "../hints/hint.ts"
import { jobTrouble } from "./job-trouble.ts"
import { describeOtherRoute, otherRoutesOf } from "./other-routes.ts"
import { counted, grouped, shortId, shortPath, span } from "./words.ts"

const CAUSES_SHOWN = 5
const SESSIONS_NAMED = 3

const statusOf = Effect.fnUntraced(function* (state: JudgeState) {
  const now = yield* Clock.currentTimeMillis
  const { transport, description: billedTo, passRoute } = payerOf(state.settings)
  return {
    ...judgeReportOf(state, now, (yield* Processes).isRunning),
    breaks: yield* readBreakReport(state, now, "any_route"),
    answers: judgeAnswersOf(yield* listFindings, state.settings.preset),
    transport,
    model: state.settings["judge.model"],
    billedTo,
    otherRoutes: otherRoutesOf(state, now, passRoute),
  }
})

/** What `judge status --json` prints. */
export const readJudgeStatus = Effect.flatMap(readJudgeState, statusOf)

const describeMissed = (sessions: number): string =>
  `${counted(sessions, "session")} ran while the judge was off. Those turns stay unsent, unless you run ${hint("judge on --include-missed")}.`

const headingOf = ({ state, tokensNeeded, dailyTokens }: JudgeReport): string => {
  const needs = `a pass needs ${grouped(tokensNeeded)} tokens`
  return {
    off: `The judge is off. ${hint("judge on")} starts it.`,
    running: "The judge is on, and running.",
    held: "The judge is on hold.",
    failing: "The judge is on, but failing.",
    out_of_budget:
      tokensNeeded > dailyTokens
        ? `The judge is on, but cannot run: ${needs}, more than judge.dailyTokens allows.`
        : `The judge is on, but waits for tomorrow: ${needs}, more than is left today.`,
    awaiting_notice: `The judge is on, and starts once you have seen its notice, in your next session or from ${hint("judge on")}.`,
    idle: "The judge is on.",
  }[state]
}

const progressOf = ({ judged, unread, excluded, total }: JudgeReport["sessions"]): string =>
  [
    `${grouped(judged)} of ${counted(total, "session")}`,
    ...(unread > 0 ? [`${grouped(unread)} waiting`] : []),
    ...(excluded > 0 ? [`${grouped(excluded)} excluded`] : []),
  ].join("; ")

const answersOf = ({ shown, wrong, notAgent, hidden }: JudgeAnswers): string =>
  [
    `${grouped(wrong)} marked wrong of ${counted(shown, "finding")} shown`,
    ...(notAgent > 0 ? [`${grouped(notAgent)} not the agent's fault`] : []),
    ...(hidden > 0 ? [`${grouped(hidden)} hidden`] : []),
  ].join("; ")

const describeGrouping = ({ pending, setAside, failure }: JudgeReport["grouping"]): string =>
  [
    pending > 0 && `${counted(pending, "finding")} awaiting the third stage.`,
    setAside > 0 && `${counted(setAside, "finding")} could not be grouped: ${hint("judge on")} tries again.`,
    failure !== null && `The last request failed: ${failure.replace(/\.$/, "")}.`,
  ]
    .filter(Boolean)
    .join(" ")

const describeInstructions = ({ pending, setAside, failure }: JudgeReport["instructions"]): string =>
  [
    pending > 0 && `${counted(pending, "instruction file")} to read.`,
    setAside > 0 && `${counted(setAside, "instruction file")} could not be read: ${hint("judge on")} tries again.`,
    failure !== null && `The last request failed: ${failure.replace(/\.$/, "")}.`,
  ]
    .filter(Boolean)
    .join(" ")

const describeWeighing = ({ pending, setAside, failure }: BreakReport): string =>
  [
    pending > 0 && `${counted(pending, "possible break")} of your rules to weigh.`,
    setAside > 0 && `${counted(setAside, "possible break")} could not be weighed: ${hint("judge on")} tries again.`,
    failure !== null && `The last request failed: ${failure.replace(/\.$/, "")}.`,
  ]
    .filter(Boolean)
    .join(" ")

/** A line for each cause, since one fault often stops several sessions. */
const troublesOf = (troubled: JudgeReport["troubled"]): ReadonlyArray<string> => {
  const byCause = new Map<string, Array<string>>()
  for (const { sessionId, cause, setAside } of troubled) {
    const said = `${cause.replace(/\.$/, "")}.${setAside ? ` Set aside until ${hint("judge on")}.` : ""}`
    const ids = byCause.get(said) ?? []
    ids.push(shortId(sessionId))
    byCause.set(said, ids)
  }
  const lines = Array.from(byCause, ([said, ids]) => {
    const more = ids.length > SESSIONS_NAMED ? ` and ${grouped(ids.length - SESSIONS_NAMED)} more` : ""
    return `${ids.length === 1 ? "Session" : "Sessions"} ${ids.slice(0, SESSIONS_NAMED).join(", ")}${more}: ${said}`
  })
  const more = lines.length > CAUSES_SHOWN ? [`${hint("judge status --json")} lists the rest.`] : []
  return [...lines.slice(0, CAUSES_SHOWN), ...more]
}

export interface JudgeView {
  readonly heading: string
  readonly rows: ReadonlyArray<{ readonly name: string; readonly text: string }>
}

export const readJudgeView: Effect.Effect<JudgeView, LogError, Store | EventLog> = Effect.gen(function* () {
  const state = yield* readJudgeState
  const report = yield* statusOf(state)
  const now = yield* Clock.currentTimeMillis
  const health = state.status.jobs.judge
  const rejected = Gate.literals.flatMap((gate) =>
    report.rejected[gate] ? `${report.rejected[gate]} ${GATES[gate]}` : [],
  )
  const through = report.transport === "sdk" ? "the API" : "claude -p"
  const rows: ReadonlyArray<readonly [string, string | false | undefined]> = [
    ["Trouble", report.enabled && jobTrouble("judge", health, now, hint("judge on"))],
    ["Model", `${report.model} through ${through}, billed to ${report.billedTo}`],
    ["Today", `${grouped(report.tokensToday)} of ${grouped(report.dailyTokens)} tokens`],
    ["Read", report.sessions.total > 0 ? progressOf(report.sessions) : "no sessions have been scanned yet"],
    ...report.otherRoutes.map((other) => ["Route", describeOtherRoute(other)] as const),
    ["Missed", report.sessions.missed > 0 && describeMissed(report.sessions.missed)],
    ["Excluded", state.settings["judge.exclude"].map(shortPath).join(", ")],
    ["Pending", report.pendingRecords > 0 && `${counted(report.pendingRecords, "record")} awaiting the second stage`],
    ["Grouping", describeGrouping(report.grouping)],
    ["Rules", describeInstructions(report.instructions)],
    ["Breaks", describeWeighing(report.breaks)],
    ["Last run", health.finishedAt !== null && `${span(now - health.finishedAt)} ago`],
    ["Answers", report.answers.shown > 0 && answersOf(report.answers)],
    ["Rejected", rejected.join("; ")],
    ...troublesOf(report.troubled).map((line) => ["Unread", line] as const),
  ]
  return {
    heading: headingOf(report),
    rows: rows.flatMap(([name, text]) => (text ? { name, text } : [])),
  }
})
