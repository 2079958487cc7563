import { spawn } from "node:child_process"
import { text } from "node:stream/consumers"
import * as Effect from "effect/Effect"
import { errorMessage } from "../../../events/log/disk.ts"
import type { Executable } from "../../claude-executable.ts"
import { ModelFailed } from "./model.ts"

interface Launch {
  readonly cwd: string
  readonly env: NodeJS.ProcessEnv
  readonly input: string
}

/** On Windows a detached child would open a console, and Node's job object ends what is left when the pass exits. */
const HAS_GROUPS = process.platform !== "win32"

/** What a program printed. Its whole process group ends with it, since `claude` is often a wrapper around another. */
export const runChild = ({ command, args }: Executable, { input, ...options }: Launch) =>
  Effect.callback<{ readonly stdout: string; readonly stderr: string }, ModelFailed>((resume) => {
    const child = spawn(command, args, { ...options, detached: HAS_GROUPS, windowsHide: true })
    const end = Effect.try(
      () => child.pid !== undefined && process.kill(HAS_GROUPS ? -child.pid : child.pid, "SIGKILL"),
    )
    const failed = (error: unknown): void => {
      const tokens = child.pid === undefined ? 0 : undefined
      resume(Effect.fail(new ModelFailed({ why: "setup", detail: errorMessage(error), tokens })))
    }
    child.on("error", failed)
    if (child.pid === undefined) return
    child.stdin.on("error", () => undefined).end(input)
    Promise.all([text(child.stdout), text(child.stderr)]).then(
      ([stdout, stderr]) => resume(Effect.succeed({ stdout, stderr })),
      failed,
    )
    return Effect.ignore(end)
  })
