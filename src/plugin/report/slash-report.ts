import * as Effect from "effect/Effect"
import { refuse } from "../actions/refusal.ts"
import type { Page } from "../terminal/page.ts"
import { gatherReport } from "./gather-report.ts"
import { saveReport } from "./save-report.ts"
import { renderSaved } from "./saved-text.ts"

/** Claude Code ends the hook after five seconds, and would then hand the command to the model. */
const READING_TIME_MS = 3000

export const answerReport = Effect.fnUntraced(function* (page: Page, args: string, cwd: string) {
  if (!["", "all", "--all"].includes(args)) {
    return yield* refuse(
      "Use /vibesenpai:report, or add `all` for all projects. `vibesenpai report` in a shell takes more filters.",
    )
  }
  const deadline = performance.timeOrigin + READING_TIME_MS
  return renderSaved(page, yield* saveReport(gatherReport({ all: args !== "", cwd, deadline })))
})
