import * as NodeRuntime from "@effect/platform-node/NodeRuntime"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { storeHome } from "../../events/store-paths.ts"
import { openStore } from "../../pipeline/open-store.ts"
import { Store } from "../../projections/store/store.ts"
import { WorkOrder } from "./launcher.ts"
import { work } from "./work.ts"

Schema.decodeUnknownEffect(Schema.fromJsonString(WorkOrder))(process.argv[2]).pipe(
  Effect.tap(() => Store.use((store) => store.upgrade)),
  Effect.flatMap(work),
  Effect.provide(openStore(storeHome())),
  NodeRuntime.runMain,
)
