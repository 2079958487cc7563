// Runs other programs.
//   To its end:    const { exitCode, stdout, stderr } = yield* runProgram("node", ["--version"], "10 seconds")
//   Line by line:  const { writeLine, nextLine } = yield* startChild(command, args, { cwd, env })
// `runProgram` uses the spawner of @effect/platform-node, which the CLI provides. Any exit code is a success.

import { spawn } from "node:child_process"
import { once } from "node:events"
import { createInterface } from "node:readline"
import { text } from "node:stream/consumers"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as ChildProcess from "effect/process/ChildProcess"
import * as Schema from "effect/Schema"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { errorMessage } from "./disk.ts"
import type { Variables } from "./environment.ts"

export type { ChildProcessSpawner as Spawner } from "effect/process/ChildProcessSpawner"

/** It could not be started, was killed or took too long. */
export class ProgramFailed extends Schema.TaggedError<ProgramFailed>()("ProgramFailed", { detail: Schema.String }) {}

export const programFailed = (error: unknown): ProgramFailed => new ProgramFailed({ detail: errorMessage(error) })

const textOf = <E>(output: Stream.Stream<Uint8Array, E>): Effect.Effect<string, E> =>
  Stream.mkString(Stream.decodeText(output))

export const runProgram = (command: string, args: ReadonlyArray<string>, limit: Duration.Input) =>
  ChildProcess.make(command, args, { stdin: "ignore", forceKillAfter: "2 seconds" }).pipe(
    Effect.flatMap(({ exitCode, stdout, stderr }) =>
      Effect.all({ exitCode, stdout: textOf(stdout), stderr: textOf(stderr) }, { concurrency: "unbounded" }),
    ),
    Effect.scoped,
    Effect.mapError((error) => programFailed(error.cause ?? error)),
    Effect.timeoutOrElse({ duration: limit, orElse: () => Effect.fail(programFailed("it did not end in time")) }),
  )

export interface Child {
  readonly writeLine: (line: string) => Effect.Effect<void>
  /** `undefined` once it has closed its output. */
  readonly nextLine: Effect.Effect<string | undefined>
  /** All that it wrote there, once it has ended. */
  readonly stderr: Effect.Effect<string>
}

/** On Windows a detached child would open a console, and Node's job object ends what is left when the pass exits. */
const HAS_GROUPS = process.platform !== "win32"

/**
 * A program to trade lines with. Its whole process group ends with the scope, since a program is often a wrapper.
 * This is not on Effect's spawner, which would queue a line: here nothing comes between a caller's check and its write.
 */
export const startChild = Effect.fnUntraced(function* (
  command: string,
  args: ReadonlyArray<string>,
  where: { cwd: string; env: Variables },
): Effect.fn.Return<Child, ProgramFailed, Scope.Scope> {
  const child = yield* Effect.acquireRelease(
    Effect.tryPromise({
      try: async () => {
        const started = spawn(command, args, { ...where, detached: HAS_GROUPS, windowsHide: true })
        await once(started, "spawn")
        return started
      },
      catch: programFailed,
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
