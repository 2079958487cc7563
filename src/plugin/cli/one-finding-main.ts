import * as Command from "effect/cli/Command"
import { answer } from "./commands/answer.ts"
import { show } from "./commands/show.ts"
import { runCli } from "./run.ts"

runCli(Command.make("vibesenpai").pipe(Command.withSubcommands([show, answer])))
