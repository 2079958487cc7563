import { Gate } from "../../../events/judge-events.ts"
import { payerOf } from "../../../pipeline/judge/payer.ts"
import type { History } from "../../../projections/history.ts"
import { GATES } from "../../../projections/judge/causes.ts"
import { judgeReportOf } from "../../../projections/judge/report.ts"
import { jobTrouble } from "../../text/job-trouble.ts"
import type { Page } from "../../text/page.ts"
import { counted, grouped, shortId, span } from "../../text/words.ts"
import { field } from "./insights.ts"

const TROUBLED_SHOWN = 5

/** `command` is how the reader would type `judge`: in a shell, or as a slash command. */
export const renderJudgeStatus = (
  page: Page,
  history: History,
  now: number,
  command: string,
): ReadonlyArray<string> => {
  const { enabled, state, sessions, answers, troubled, ...report } = judgeReportOf(history, now)
  const { settings, status } = history
  const { transport, description } = payerOf(settings)
  const trouble = jobTrouble("judge", status.jobs.judge, now, `\`${command} on\``)
  const rejected = Gate.literals.flatMap((gate) =>
    report.rejected[gate] ? `${report.rejected[gate]} ${GATES[gate]}` : [],
  )
  const { finishedAt } = status.jobs.judge
  const rows: ReadonlyArray<readonly [string, string | false | undefined]> = [
    [
      "Model",
      `${settings["judge.model"]} through ${transport === "sdk" ? "the API" : "claude -p"}, billed to ${description}`,
    ],
    ["Today", `${grouped(report.tokensToday)} of ${grouped(report.dailyTokens)} tokens`],
    [
      "Read",
      `${grouped(sessions.judged)} of ${counted(sessions.total, "session")}; ${grouped(sessions.unread)} waiting`,
    ],
    ["Pending", report.pendingRecords > 0 && `${counted(report.pendingRecords, "record")} awaiting the second stage`],
    ["Last run", finishedAt === null ? "never finished" : `${span(now - finishedAt)} ago`],
    [
      "Answers",
      answers.shown > 0 &&
        `${answers.wrong} marked wrong and ${answers.notAgent} not the agent's fault, of ${counted(answers.shown, "finding")} shown`,
    ],
    ["Rejected", rejected.join("; ")],
    ["Trouble", trouble],
    ...troubled.slice(0, TROUBLED_SHOWN).map(({ sessionId, cause, setAside }) => {
      const next = setAside ? ` It is set aside until \`${command} on\`.` : ""
      return ["Unread", `Session ${shortId(sessionId)}: ${cause.replace(/\.$/, "")}.${next}`] as const
    }),
    ["Unread", troubled.length > TROUBLED_SHOWN && `And ${troubled.length - TROUBLED_SHOWN} more.`],
  ]
  const heading = enabled
    ? `The judge is on${state === "running" ? ", and running" : ""}.`
    : `The judge is off. \`${command} on\` starts it.`
  return [
    ...page.paragraph(heading, { tone: "bold" }),
    ...rows.flatMap(([name, value]) => (value ? page.paragraph(value, field(name)) : [])),
  ]
}
