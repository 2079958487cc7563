import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { EventLog } from "../../events/log/event-log.ts"
import { errorMessage } from "../../events/platform/disk.ts"
import { readJudgeState } from "../../projections/jobs/judge-state.ts"
import { listFindings } from "../../projections/queries/findings.ts"
import { readInsights } from "../../projections/queries/insights.ts"
import { readStatus } from "../../projections/queries/store-facts.ts"
import { Store } from "../../projections/store/store.ts"
import { queryOf } from "../actions/query.ts"
import { refuse } from "../actions/refusal.ts"
import { switchJudge } from "../actions/switch-judge.ts"
import { withStore } from "../actions/with-store.ts"
import { gatherReport } from "../report/gather-report.ts"
import { renderSaved, saveReport } from "../report/save-report.ts"
import { renderInsights } from "../terminal/insights.ts"
import { renderJudgeStatus } from "../terminal/judge.ts"
import { makePage, SESSION_WIDTH } from "../terminal/page.ts"
import { readJudgeView } from "../views/judge.ts"
import { inert } from "../views/plain.ts"
import { isJudgeOff, type SlashCommand } from "./slash-command.ts"

export const REBUILDING = "vibesenpai is rebuilding its views in the background. Try again in a moment."

const PROBLEMS_SHOWN = 5
const page = makePage(SESSION_WIDTH, false)

const insights = Effect.fnUntraced(function* ({ args, cwd }: SlashCommand) {
  const words = args.split(/\s+/).filter((word) => word !== "" && word !== "text")
  if (words.some((word) => word !== "all" && word !== "--all"))
    return yield* refuse(
      "Use /vibesenpai:insights. Add `all` for all projects, or `text` for text in place of the pane.",
    )
  if ((yield* readStatus).jobs.history.finishedAt === null && (yield* listFindings).length === 0) {
    return ["The first read of your history is under way. Try again in a moment."]
  }
  const found = yield* readInsights(yield* queryOf({ all: words.length > 0 }, cwd))
  return renderInsights(page, found, { limit: PROBLEMS_SHOWN })
})

const report = Effect.fnUntraced(function* ({ args, cwd, deadline }: SlashCommand) {
  if (!["", "all", "--all"].includes(args)) {
    return yield* refuse(
      "Use /vibesenpai:report, or add `all` for all projects. `/vibesenpai:report --help` lists more filters.",
    )
  }
  return renderSaved(page, yield* saveReport(gatherReport({ all: args !== "", cwd, deadline })))
})

const judge = Effect.fnUntraced(function* ({ args, deadline }: SlashCommand) {
  const command = "/vibesenpai:judge"
  if (args === "" || args === "status") return renderJudgeStatus(page, yield* readJudgeView)
  if (args === "off") return page.paragraph(yield* switchJudge("off"))
  if (!/^on(?: +--include-missed)?$/.test(args))
    return yield* refuse(`Use ${command} on, ${command} off, or ${command} alone for its status.`)
  // Turning it on counts as having read its notice, so that must not happen once nobody waits for the answer.
  yield* readJudgeState
  if ((yield* Clock.currentTimeMillis) >= deadline) return [REBUILDING]
  return page.paragraph(yield* switchJudge(args === "on" ? "on" : "on_with_missed"))
})

type Answering = (command: SlashCommand) => Effect.Effect<ReadonlyArray<string>, Error, Store | EventLog>
const ANSWERS: Readonly<Partial<Record<SlashCommand["name"], Answering>>> = { insights, report }

/**
 * Works out a slash command's answer from stored results, and gives it to `tell` before the views are saved. It calls
 * no model, and a failure is an answer too.
 */
export const answerSlashCommand = (
  command: SlashCommand,
  tell: (answer: string) => Effect.Effect<void>,
): Effect.Effect<void> => {
  // Until an earlier release's log is rewritten, each try would have to clean its text again. `off` must not wait for that.
  const upgrade = isJudgeOff(command) ? Effect.void : Store.use((store) => Effect.ignore(store.upgrade))
  return upgrade.pipe(
    Effect.andThen((ANSWERS[command.name] ?? judge)({ ...command, args: command.args.toLowerCase() })),
    Effect.flatMap((lines) => tell(lines.join("\n").trim())),
    withStore,
    Effect.catch((error) => tell(inert(errorMessage(error)))),
    Effect.catchDefect((defect) => tell(inert(errorMessage(defect)))),
  )
}
