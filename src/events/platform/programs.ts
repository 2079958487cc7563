// Runs other programs, on Effect's own spawner, which the CLI and the worker provide.
//   const { exitCode, stdout, stderr } = yield* runProgram("node", ["--version"], "10 seconds")
// It fails if the program cannot be started, is killed or takes too long. Any exit code is a success.

import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as ChildProcess from "effect/process/ChildProcess"
import * as Stream from "effect/Stream"

const textOf = <E>(output: Stream.Stream<Uint8Array, E>): Effect.Effect<string, E> =>
  Stream.mkString(Stream.decodeText(output))

export const runProgram = (command: string, args: ReadonlyArray<string>, limit: Duration.Input) =>
  Effect.gen(function* () {
    const { exitCode, stdout, stderr } = yield* ChildProcess.make(command, args, { stdin: "ignore" })
    return yield* Effect.all({ exitCode, stdout: textOf(stdout), stderr: textOf(stderr) }, { concurrency: "unbounded" })
  }).pipe(Effect.scoped, Effect.timeout(limit))
