import { writeSync } from "node:fs"
import * as Effect from "effect/Effect"
import { storeHome } from "../../events/store-paths.ts"
import { redact } from "../../pipeline/redaction/redact.ts"
import { Store } from "../../projections/store.ts"
import { hookCallOf } from "./hook-call.ts"
import { isDisabled, readStdin } from "./hook-input.ts"
import { onHook } from "./on-hook.ts"

/** A hook has no time to search the whole log for secrets, and shows nothing from it but why a pass failed. */
const redactor = { redact, knowing: () => redact }

const hook = process.argv[2]

if (!isDisabled() && (hook === "SessionStart" || hook === "Stop")) {
  onHook(hookCallOf(hook, readStdin(), process.env)).pipe(
    // Plain stdout would go to the model. A synchronous hook's `systemMessage` is shown to the user alone.
    Effect.map((lines) => lines.length > 0 && writeSync(1, `${JSON.stringify({ systemMessage: lines.join("\n") })}\n`)),
    Effect.provide(Store.layer(storeHome(), { redactor })),
    Effect.runFork,
  )
}
