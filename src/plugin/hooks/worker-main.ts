import { constants, setPriority } from "node:os"
import * as NodeRuntime from "@effect/platform-node/NodeRuntime"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { storeHome } from "../../events/store-paths.ts"
import { openStore } from "../../projections/open-store.ts"
import { work } from "./work.ts"
import { WorkOrder } from "./work-order.ts"

Effect.try(() => setPriority(constants.priority.PRIORITY_BELOW_NORMAL)).pipe(
  Effect.ignore,
  Effect.andThen(Schema.decodeUnknownEffect(Schema.fromJsonString(WorkOrder))(process.argv[2])),
  Effect.flatMap(work),
  Effect.provide(openStore(storeHome())),
  NodeRuntime.runMain,
)
