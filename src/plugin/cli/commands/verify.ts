import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import { type LogProblem, type Verification, verifyLog } from "../../../events/log/verify.ts"
import { logStart } from "../../../projections/store/logged-events.ts"
import { refuse } from "../../actions/refusal.ts"
import { withStore } from "../../actions/with-store.ts"
import { hint } from "../../hints/hint.ts"
import type { Page } from "../../terminal/page.ts"
import { oneLine } from "../../views/plain.ts"
import { counted } from "../../views/words.ts"
import { jsonFlag } from "../flags.ts"
import { print, printJson } from "../output.ts"

const PROBLEMS: Readonly<Record<LogProblem["problem"], string>> = {
  damaged: "torn or damaged; what was written there does not count",
  repeated: "repeats an earlier line",
  out_of_order: "not in the order in which they were written",
  missing_before: "a commit is missing before it",
}

const render = (page: Page, result: Verification): ReadonlyArray<string> => [
  oneLine(result.path),
  ...[
    `${counted(result.commits, "commit")} with ${counted(result.events, "event")}.`,
    result.lostClaims > 0 &&
      `${counted(result.lostClaims, "commit")} lost a race to another writer, which is ordinary.`,
    result.unknownEvents > 0 && `${counted(result.unknownEvents, "event")} unknown to this release, and kept.`,
    result.unfinishedBytes > 0 &&
      "The last line is unfinished: a write is under way, or was cut off before it counted.",
    ...result.problems.map(
      ({ line, through, problem }) =>
        `${through ? `Lines ${line} to ${through}` : `Line ${line}`}: ${PROBLEMS[problem]}.`,
    ),
    result.problems.length === 0 && "No damage.",
  ].flatMap((line) => (line ? page.paragraph(line) : [])),
]

export const verify = Command.make("verify", { json: jsonFlag }, ({ json }) =>
  withStore(
    Effect.gen(function* () {
      const result = yield* verifyLog(yield* logStart)
      yield* json ? printJson({ ok: result.problems.length === 0, ...result }) : print((page) => render(page, result))
      if (result.problems.length === 0) return
      const found = counted(result.problems.length, "problem")
      return yield* refuse(
        `The log has ${found}. The rest of it still opens: ${hint("replay")} rebuilds the views from it.`,
      )
    }),
  ),
).pipe(Command.withDescription("Check the log, and name any damaged line"))
