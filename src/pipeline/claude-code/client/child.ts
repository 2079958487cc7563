import { spawn } from "node:child_process"
import { once } from "node:events"
import { createInterface } from "node:readline"
import { text } from "node:stream/consumers"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { errorMessage } from "../../../events/platform/disk.ts"
import { ModelFailed } from "../../model/model.ts"
import type { Executable } from "./executable.ts"

interface Launch {
  readonly cwd: string
  readonly env: NodeJS.ProcessEnv
}

export interface Child {
  readonly writeLine: (line: string) => Effect.Effect<void>
  /** `undefined` once it has closed its output. */
  readonly nextLine: Effect.Effect<string | undefined>
  /** All that it wrote there, once it has ended. */
  readonly stderr: Effect.Effect<string>
}

/** On Windows a detached child would open a console, and Node's job object ends what is left when the pass exits. */
const HAS_GROUPS = process.platform !== "win32"

const notStarted = (error: unknown): ModelFailed =>
  new ModelFailed({ why: "setup", detail: errorMessage(error), tokens: 0 })

/** A program to trade lines with. Its whole process group ends with the scope, since `claude` is often a wrapper. */
export const startChild = Effect.fnUntraced(function* (
  { command, args }: Executable,
  launch: Launch,
): Effect.fn.Return<Child, ModelFailed, Scope.Scope> {
  const child = yield* Effect.acquireRelease(
    Effect.tryPromise({
      try: async () => {
        const started = spawn(command, args, { ...launch, detached: HAS_GROUPS, windowsHide: true })
        await once(started, "spawn")
        return started
      },
      catch: notStarted,
    }),
    ({ pid }) => Effect.ignore(Effect.try(() => pid !== undefined && process.kill(HAS_GROUPS ? -pid : pid, "SIGKILL"))),
  )
  // A child that has ended cannot be written to. The end of its output says so.
  child.stdin.on("error", () => undefined)
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]()
  const stderr = text(child.stderr).catch(errorMessage)
  return {
    writeLine: (line) => Effect.sync(() => void child.stdin.write(`${line}\n`)),
    nextLine: Effect.promise(() =>
      lines.next().then(
        (next) => (next.done ? undefined : next.value),
        () => undefined,
      ),
    ),
    stderr: Effect.promise(() => stderr),
  }
})
