import * as NodeServices from "@effect/platform-node/NodeServices"
import { root } from "./commands/root.ts"
import { runCli } from "./run.ts"

runCli(root, NodeServices.layer)
