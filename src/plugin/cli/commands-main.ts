import { root } from "./commands/root.ts"
import { runCli } from "./run.ts"

runCli(root)
