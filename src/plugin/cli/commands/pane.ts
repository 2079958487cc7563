import { readFileSync } from "node:fs"
import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { PaneRequest } from "../../pane/request.ts"
import { servePane } from "../../pane/serve.ts"
import { answerSlashCommand } from "../../slash/answer.ts"
import { inertJson } from "../../text/plain.ts"
import { refuse, write } from "../output.ts"
import { withStore } from "../with-store.ts"

/** The pane's way in: one request on stdin, one reply on stdout. Both change from release to release. */
export const pane = Command.make(
  "pane",
  {},
  Effect.fnUntraced(function* () {
    const request = yield* Schema.decodeEffect(Schema.fromJsonString(PaneRequest))(
      process.stdin.isTTY ? "" : readFileSync(0, "utf8"),
    ).pipe(
      Effect.catch(() => refuse("This command serves the pane. Open that with /vibesenpai:insights in Claude Code.")),
    )
    const reply =
      request._tag === "Tell"
        ? yield* answerSlashCommand("insights", request.args, process.cwd())
        : inertJson(yield* withStore(servePane(request.place, request.action, process.cwd())))
    yield* write(`${reply}\n`)
  }),
).pipe(Command.unlisted)
