// What the pane's module runs: one request on stdin, one drawing on stdout. It is bundled apart from the rest of the
// CLI, whose other commands would add to the wait for each key.

import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { errorMessage } from "../../events/platform/disk.ts"
import { readStdin } from "../../events/platform/files.ts"
import { openStoreLeavingModels } from "../../pipeline/open-store.ts"
import { withStore } from "../actions/with-store.ts"
import { IN_SESSION } from "../hints/session.ts"
import { inert, inertJson } from "../views/plain.ts"
import { isAnswering } from "./answering.ts"
import { PaneRequest } from "./request.ts"
import { servePane } from "./serve.ts"

Object.assign(process.env, IN_SESSION)

// The agent may have changed folder, but a session belongs to the project that it started in.
const folder = process.env.CLAUDE_PROJECT_DIR ?? process.cwd()

Schema.decodeEffect(Schema.fromJsonString(PaneRequest))(readStdin()).pipe(
  Effect.flatMap((request) =>
    withStore(servePane(request, folder), isAnswering(request.action) ? { open: openStoreLeavingModels } : {}),
  ),
  Effect.map((drawing) => process.stdout.write(inertJson(drawing))),
  Effect.catchCause((cause) =>
    Effect.sync(() => {
      process.stderr.write(inert(errorMessage(Cause.squash(cause))))
      process.exitCode = 1
    }),
  ),
  Effect.runFork,
)
