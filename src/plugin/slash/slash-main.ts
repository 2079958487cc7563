// The hook runs `cli.cjs slash NAME`. That starts `cli.cjs slash JSON`, with the whole command, to do the work.
import * as NodeRuntime from "@effect/platform-node/NodeRuntime"
import * as NodeServices from "@effect/platform-node/NodeServices"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { text } from "../../events/json.ts"
import { jsonFields, readStdin } from "../../events/platform/files.ts"
import { isDisabled } from "../hooks/hook-call.ts"
import { inertJson } from "../views/plain.ts"
import { answerSlashCommand, SlashCommand } from "./answer.ts"
import { answerOfChild, inTime, WORKING_TIME_MS } from "./in-time.ts"

const argument = process.argv[3] ?? ""

const asHook = Effect.gen(function* () {
  const input = jsonFields(readStdin())
  const command = yield* Schema.decodeUnknownEffect(SlashCommand)({
    name: argument,
    args: (text(input.command_args) ?? "").trim().toLowerCase(),
    cwd: text(input.cwd) ?? process.cwd(),
    deadline: Date.now() - process.uptime() * 1000 + WORKING_TIME_MS,
  })
  // Blocking the command's expansion shows the text to the user, and keeps it from the model.
  const reply = inertJson({ decision: "block", reason: yield* inTime(command, answerOfChild(command)) })
  // The pipe from a child that is still at work would keep this process alive.
  process.stdout.write(`${reply}\n`, () => process.exit(0))
})

const asChild = Effect.flatMap(Schema.decodeUnknownEffect(Schema.fromJsonString(SlashCommand))(argument), (command) =>
  answerSlashCommand(command, (answer) => Console.log(JSON.stringify({ answer }))),
)

if (!isDisabled()) NodeRuntime.runMain(argument.startsWith("{") ? asChild : Effect.provide(asHook, NodeServices.layer))
