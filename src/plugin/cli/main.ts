import * as NodeRuntime from "@effect/platform-node/NodeRuntime"
import * as NodeServices from "@effect/platform-node/NodeServices"
import * as Cause from "effect/Cause"
import * as Console from "effect/Console"
import * as CliConfig from "effect/cli/CliConfig"
import * as CliError from "effect/cli/CliError"
import * as Command from "effect/cli/Command"
import * as GlobalFlag from "effect/cli/GlobalFlag"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { errorCode, errorMessage } from "../../events/log/disk.ts"
import { inert } from "../text/plain.ts"
import { VERSION } from "../version.ts"
import { root } from "./commands/root.ts"
import { write } from "./output.ts"

// A reader such as `head` may stop listening before the end.
process.stdout.on("error", (error) => process.exit(errorCode(error) === "EPIPE" ? 0 : 1))

const report = (cause: Cause.Cause<unknown>): Effect.Effect<void> => {
  const error = Cause.squash(cause)
  if (Cause.hasInterruptsOnly(cause) || CliError.isCliError(error)) return Effect.void
  const message = Cause.hasDies(cause)
    ? `Unexpected fault: ${errorMessage(error)}. Run \`vibesenpai doctor\`.`
    : errorMessage(error)
  return write(`vibesenpai: ${inert(message)}\n`, process.stderr)
}

// With --json, stdout holds only JSON, so the usage shown for a mistyped flag goes to stderr.
const usageConsole = process.argv.includes("--json") ? new console.Console(process.stderr) : console

Command.run(root, { version: VERSION }).pipe(
  Effect.tapCause(report),
  Effect.provideService(Console.Console, usageConsole),
  Effect.provide(Layer.merge(NodeServices.layer, CliConfig.layer({ builtIns: [GlobalFlag.Help, GlobalFlag.Version] }))),
  NodeRuntime.runMain({ disableErrorReporting: true }),
)
