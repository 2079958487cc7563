import { writeSync } from "node:fs"
import * as Effect from "effect/Effect"
import { storeHome } from "../../events/store-paths.ts"
import { text } from "../../pipeline/transcripts/json.ts"
import { Store } from "../../projections/store.ts"
import { isDisabled, readHookInput } from "./hook-input.ts"
import { onHook } from "./on-hook.ts"

const hook = process.argv[2]

if (!isDisabled() && (hook === "SessionStart" || hook === "Stop")) {
  const input = readHookInput()
  onHook({
    hook,
    transcript: text(input.transcript_path),
    isSeen: process.env.CLAUDE_CODE_SESSION_ATTENDED !== "0",
    wantsSummary: hook === "SessionStart" && input.source !== "compact",
    presetOverride: process.env.VIBESENPAI_PRESET,
  }).pipe(
    // Plain stdout would go to the model. A synchronous hook's `systemMessage` is shown to the user alone.
    Effect.map((lines) => lines.length > 0 && writeSync(1, `${JSON.stringify({ systemMessage: lines.join("\n") })}\n`)),
    Effect.provide(Store.layer(storeHome(), {})),
    Effect.runFork,
  )
}
