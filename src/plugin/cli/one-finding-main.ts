import * as NodeStdio from "@effect/platform-node/NodeStdio"
import * as Command from "effect/cli/Command"
import * as FileSystem from "effect/FileSystem"
import * as Layer from "effect/Layer"
import * as Path from "effect/Path"
import { ChildProcessSpawner } from "effect/process/ChildProcessSpawner"
import { Terminal } from "effect/Terminal"
import { answer } from "./commands/answer.ts"
import { show } from "./commands/show.ts"
import { runCli } from "./run.ts"

// Effect's CLI asks for all of these. Only the arguments are used here, so Node's versions of the rest are not loaded.
const services = Layer.mergeAll(
  NodeStdio.layer,
  Path.layer,
  FileSystem.layerNoop({}),
  Layer.mock(Terminal, { "~effect/Terminal": "~effect/Terminal" }),
  Layer.mock(ChildProcessSpawner, {}),
)

runCli(Command.make("vibesenpai").pipe(Command.withSubcommands([show, answer])), services)
