import { writeSync } from "node:fs"
import * as Effect from "effect/Effect"
import { storeHome } from "../../events/store-paths.ts"
import { Store } from "../../projections/store.ts"
import { hookCallOf } from "./hook-call.ts"
import { isDisabled, readStdin } from "./hook-input.ts"
import { onHook } from "./on-hook.ts"

const hook = process.argv[2]

if (!isDisabled() && (hook === "SessionStart" || hook === "Stop")) {
  onHook(hookCallOf(hook, readStdin(), process.env)).pipe(
    // Plain stdout would go to the model. A synchronous hook's `systemMessage` is shown to the user alone.
    Effect.map((lines) => lines.length > 0 && writeSync(1, `${JSON.stringify({ systemMessage: lines.join("\n") })}\n`)),
    Effect.provide(Store.layer(storeHome(), {})),
    Effect.runFork,
  )
}
