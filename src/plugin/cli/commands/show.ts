import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import { conversationOf } from "../../../projections/findings/conversation.ts"
import { readHistory } from "../../../projections/history.ts"
import { oneFindingView } from "../../../projections/insights.ts"
import { threadEntries } from "../../../projections/thread-entries.ts"
import { idArgument, jsonFlag } from "../flags.ts"
import { print, printJson } from "../output.ts"
import { byId, queryOf } from "../query.ts"
import { renderFindingInFull } from "../render/finding.ts"
import { withStore } from "../with-store.ts"

export const show = Command.make("show", { id: idArgument, json: jsonFlag }, ({ id, json }) =>
  withStore(
    Effect.gen(function* () {
      const history = yield* readHistory
      const finding = yield* byId(history.findings, id, "finding", "insights --all")
      const view = oneFindingView(history, finding, yield* queryOf(history, {}))
      const cwd = history.catalog.threads.get(finding.thread)?.cwd ?? ""
      const conversation = conversationOf(finding, yield* threadEntries(finding.thread, "every"), cwd)
      yield* json
        ? printJson({ ...view, conversation })
        : print((page) => renderFindingInFull(page, view, conversation))
    }),
  ),
).pipe(Command.withDescription("Show one finding with its conversation"))
