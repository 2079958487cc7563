// The hook runs `cli.cjs slash`, and the pane's module `cli.cjs slash unhurried`, with the command on stdin. Either
// starts `cli.cjs slash JSON` to do the work.
import * as NodeRuntime from "@effect/platform-node/NodeRuntime"
import * as NodeServices from "@effect/platform-node/NodeServices"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { text } from "../../events/json.ts"
import { jsonFields, readStdin } from "../../events/platform/files.ts"
import { IN_SESSION } from "../hints/session.ts"
import { isDisabled } from "../hooks/hook-call.ts"
import { asciiJson } from "../views/plain.ts"
import { answerSlashCommand } from "./answer.ts"
import { answerOfChild, inTime, UNHURRIED_TIME_MS, WORKING_TIME_MS } from "./in-time.ts"
import { SlashCommand } from "./slash-command.ts"
import { answerOfCli, cliArguments } from "./through-cli.ts"

const argument = process.argv[3] ?? ""

const asHook = Effect.gen(function* () {
  const input = jsonFields(readStdin())
  const command = yield* Schema.decodeUnknownEffect(SlashCommand)({
    name: text(input.command_name)?.replace(/^vibesenpai:/, ""),
    args: (text(input.command_args) ?? "").trim(),
    cwd: text(input.cwd) ?? process.cwd(),
    deadline: Date.now() - process.uptime() * 1000 + (argument === "unhurried" ? UNHURRIED_TIME_MS : WORKING_TIME_MS),
  })
  // Blocking the command's expansion shows the text to the user, and keeps it from the model.
  const reply = asciiJson({ decision: "block", reason: yield* inTime(command, answerOfChild(command)) })
  // The pipe from a child that is still at work would keep this process alive.
  process.stdout.write(`${reply}\n`, () => process.exit(0))
})

const tell = (answer: string): Effect.Effect<void> => Console.log(JSON.stringify({ answer }))

const asChild = Effect.gen(function* () {
  const command = yield* Schema.decodeUnknownEffect(Schema.fromJsonString(SlashCommand))(argument)
  const args = cliArguments(command)
  yield* args ? Effect.flatMap(answerOfCli(args, command.cwd), tell) : answerSlashCommand(command, tell)
})

Object.assign(process.env, IN_SESSION)
if (!isDisabled())
  NodeRuntime.runMain(
    Effect.provide(argument.startsWith("{") ? asChild : asHook, NodeServices.layer),
    // What the runtime would print of a failure is no reply, and Claude Code would hand it to the model.
    { disableErrorReporting: true },
  )
