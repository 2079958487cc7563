import "../require-node.ts"
import { writeSync } from "node:fs"
import * as Effect from "effect/Effect"
import { readStdin } from "../../events/platform/files.ts"
import { storeHome } from "../../events/store-paths.ts"
import { Store } from "../../projections/store/store.ts"
import { IN_SESSION } from "../hints/session.ts"
import { asciiJson } from "../views/plain.ts"
import { hookCallOf, isDisabled } from "./hook-call.ts"
import { onHook } from "./on-hook.ts"
import { worktreeRules } from "./worktree-rules.ts"

Object.assign(process.env, IN_SESSION)

const hook = process.argv[2]

const answer = (output: object | undefined): unknown => output && writeSync(1, `${asciiJson(output)}\n`)

if (!isDisabled() && hook === "WorktreeRules") answer(worktreeRules(readStdin()))

if (!isDisabled() && (hook === "SessionStart" || hook === "Stop")) {
  const sent = readStdin()
  const rules = hook === "SessionStart" ? worktreeRules(sent) : undefined
  onHook(hookCallOf(hook, sent, process.env)).pipe(
    // Plain stdout would go to the model. A synchronous hook's `systemMessage` is shown to the user alone.
    Effect.map((lines) => answer(lines.length > 0 ? { ...rules, systemMessage: lines.join("\n") } : rules)),
    Effect.provide(Store.layer(storeHome(), { upcaster: "none" })),
    Effect.runFork,
  )
}
