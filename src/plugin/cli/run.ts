import * as NodeRuntime from "@effect/platform-node/NodeRuntime"
import * as Cause from "effect/Cause"
import * as CliConfig from "effect/cli/CliConfig"
import * as CliError from "effect/cli/CliError"
import * as CliOutput from "effect/cli/CliOutput"
import * as Command from "effect/cli/Command"
import * as GlobalFlag from "effect/cli/GlobalFlag"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { errorCode, errorMessage } from "../../events/platform/disk.ts"
import { hint } from "../hints/hint.ts"
import { wrapWords } from "../terminal/layout.ts"
import { terminalPage } from "../terminal/page.ts"
import { VERSION } from "../version.ts"
import { inert } from "../views/plain.ts"
import { write } from "./output.ts"
import { usagePresenter } from "./usage.ts"

const report = (cause: Cause.Cause<unknown>): Effect.Effect<void> => {
  const error = Cause.squash(cause)
  if (Cause.hasInterruptsOnly(cause) || CliError.isCliError(error)) return Effect.void
  const message = Cause.hasDies(cause)
    ? `Unexpected fault: ${errorMessage(error)}. Run ${hint("doctor")}.`
    : errorMessage(error)
  // Only for a person: a script or a log wants the cause on one line.
  const width = process.stderr.isTTY ? terminalPage(process.stderr).width : Number.POSITIVE_INFINITY
  const lines = inert(`vibesenpai: ${message}`)
    .split("\n")
    .flatMap((line) => wrapWords(line, width))
  return write(`${lines.join("\n")}\n`, process.stderr)
}

export const runCli = <Name extends string, Input, Shared, E>(
  root: Command.Command<Name, Input, Shared, E, Command.Environment>,
  services: Layer.Layer<Command.Environment>,
): void => {
  // A reader such as `head` may stop listening before the end.
  process.stdout.on("error", (error) => process.exit(errorCode(error) === "EPIPE" ? 0 : 1))
  Command.run(root, { version: VERSION }).pipe(
    Effect.tapCause(report),
    Effect.provideService(CliOutput.Presenter, usagePresenter),
    Effect.provide(Layer.merge(services, CliConfig.layer({ builtIns: [GlobalFlag.Help, GlobalFlag.Version] }))),
    NodeRuntime.runMain({ disableErrorReporting: true }),
  )
}
