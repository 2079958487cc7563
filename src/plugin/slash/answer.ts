import * as Effect from "effect/Effect"
import type { EventLog } from "../../events/log/event-log.ts"
import { errorMessage } from "../../events/platform/disk.ts"
import { listFindings } from "../../projections/queries/findings.ts"
import { readInsights } from "../../projections/queries/insights.ts"
import { readStatus } from "../../projections/queries/store-facts.ts"
import type { Store } from "../../projections/store/store.ts"
import { queryOf } from "../actions/query.ts"
import { refuse } from "../actions/refusal.ts"
import { switchJudge } from "../actions/switch-judge.ts"
import { withStore } from "../actions/with-store.ts"
import { gatherReport } from "../report/gather-report.ts"
import { renderSaved, saveReport } from "../report/save-report.ts"
import { renderInsights } from "../terminal/insights.ts"
import { renderJudgeStatus } from "../terminal/judge.ts"
import { makePage } from "../terminal/page.ts"
import { readJudgeView } from "../views/judge.ts"
import { inert } from "../views/plain.ts"

const FINDINGS_SHOWN = 5
const page = makePage(74, false)

const insights = Effect.fnUntraced(function* (args: string, cwd: string) {
  const words = args.split(/\s+/).filter((word) => word !== "" && word !== "text")
  if (words.some((word) => word !== "all" && word !== "--all"))
    return yield* refuse(
      "Use /vibesenpai:insights. Add `all` for all projects, or `text` for text in place of the pane.",
    )
  if ((yield* readStatus).jobs.history.finishedAt === null && (yield* listFindings).length === 0) {
    return ["The first read of your history is under way. Try again in a moment."]
  }
  const found = yield* readInsights(yield* queryOf({ all: words.length > 0 }, cwd))
  const more = found.findings.length - FINDINGS_SHOWN
  return [
    ...renderInsights(page, found, { limit: FINDINGS_SHOWN }),
    ...(more > 0 ? [`${more} more: /vibesenpai:report has them all.`] : []),
  ]
})

/** Claude Code ends the hook after five seconds, and would then hand the command to the model. */
const READING_TIME_MS = 3000

const report = Effect.fnUntraced(function* (args: string, cwd: string) {
  if (!["", "all", "--all"].includes(args)) {
    return yield* refuse(
      "Use /vibesenpai:report, or add `all` for all projects. `vibesenpai report` in a shell takes more filters.",
    )
  }
  const deadline = performance.timeOrigin + READING_TIME_MS
  return renderSaved(page, yield* saveReport(gatherReport({ all: args !== "", cwd, deadline })))
})

const judge = Effect.fnUntraced(function* (args: string) {
  const command = "/vibesenpai:judge"
  if (args === "on" || args === "off") return page.paragraph(yield* switchJudge(args, command))
  if (/^on +--include-missed$/.test(args)) return page.paragraph(yield* switchJudge("on_with_missed", command))
  if (args !== "" && args !== "status")
    return yield* refuse(`Use ${command} on, ${command} off, or ${command} alone for its status.`)
  return renderJudgeStatus(page, yield* readJudgeView(command))
})

export const SLASH_COMMANDS = ["insights", "report", "judge"] as const
export type SlashCommand = (typeof SLASH_COMMANDS)[number]

type Answering = (args: string, cwd: string) => Effect.Effect<ReadonlyArray<string>, Error, Store | EventLog>
const ANSWERS: Readonly<Record<SlashCommand, Answering>> = {
  insights,
  report,
  judge,
}

/** A slash command's answer as text, from stored results. It calls no model, and a failure is an answer too. */
export const answerSlashCommand = (name: SlashCommand, args: string, cwd: string): Effect.Effect<string> =>
  withStore(ANSWERS[name](args.trim().toLowerCase(), cwd)).pipe(
    Effect.map((lines) => lines.join("\n").trim()),
    Effect.catch((error) => Effect.succeed(inert(errorMessage(error)))),
    Effect.catchDefect((defect) => Effect.succeed(inert(errorMessage(defect)))),
  )
