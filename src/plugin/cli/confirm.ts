import { createInterface } from "node:readline"
import * as Effect from "effect/Effect"
import { type Refusal, refuse } from "../actions/refusal.ts"
import { isInSession } from "../hints/session.ts"
import { inert } from "../views/plain.ts"
import { write } from "./output.ts"

/** The first line of stdin; `undefined` if it ends without one. */
const firstLine: Effect.Effect<string | undefined> = Effect.acquireUseRelease(
  Effect.sync(() => createInterface({ input: process.stdin, terminal: false })),
  (lines) =>
    Effect.callback<string | undefined>((resume) => {
      lines.once("line", (line) => resume(Effect.succeed(line)))
      for (const end of ["close", "error"]) lines.once(end, () => resume(Effect.undefined))
    }),
  (lines) => Effect.sync(() => lines.close()),
)

/** Asks on stderr and reads the answer from stdin, a terminal or a pipe. It succeeds only on a yes, or with `--yes`. */
export const confirm = Effect.fnUntraced(function* (question: string, yes: boolean): Effect.fn.Return<void, Refusal> {
  if (yes) return
  if (isInSession()) return yield* refuse("Nothing is changed yet. To go ahead, send the same command with --yes.")
  yield* write(`${inert(question)} [y/N] `, process.stderr)
  const answer = yield* firstLine
  // Only a terminal echoes the line break.
  if (answer === undefined || !process.stdin.isTTY) yield* write("\n", process.stderr)
  if (answer === undefined)
    return yield* refuse("No answer came, so nothing was changed. To go ahead unasked, add --yes.")
  if (!/^y(?:es)?$/i.test(answer.trim())) return yield* refuse("Nothing was changed.")
})
