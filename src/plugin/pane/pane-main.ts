// What the pane's module runs: one request on stdin, one drawing on stdout. It is bundled apart from the rest of the
// CLI, whose other commands would add to the wait for each key.
import { readFileSync } from "node:fs"
import { isDeepStrictEqual } from "node:util"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
// Compiled schemas check a long history's snapshots several times faster.
import "effect/schema/SchemaJITCompiler/enable"
import { errorMessage } from "../../events/platform/disk.ts"
import { withStore } from "../actions/with-store.ts"
import { inert, inertJson } from "../views/plain.ts"
import { preparedPane } from "./prepared.ts"
import { PaneRequest } from "./request.ts"
import { servePane } from "./serve.ts"
import { START } from "./start.ts"

const reply = Effect.fnUntraced(function* ({ place, action }: PaneRequest) {
  // The agent may have changed folder, but a session belongs to the project that it started in.
  const folder = process.env.CLAUDE_PROJECT_DIR ?? process.cwd()
  const isOpening = action === undefined && isDeepStrictEqual(place, START)
  const prepared = isOpening ? yield* preparedPane(folder) : undefined
  return prepared ?? inertJson(yield* servePane(place, action, folder))
})

Schema.decodeEffect(Schema.fromJsonString(PaneRequest))(readFileSync(0, "utf8")).pipe(
  Effect.flatMap((request) => withStore(reply(request))),
  Effect.map((drawing) => process.stdout.write(drawing)),
  Effect.catchCause((cause) =>
    Effect.sync(() => {
      process.stderr.write(inert(errorMessage(Cause.squash(cause))))
      process.exitCode = 1
    }),
  ),
  Effect.runFork,
)
