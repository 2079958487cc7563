import * as NodeRuntime from "@effect/platform-node/NodeRuntime"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { storeHome } from "../../events/store-paths.ts"
import { openStore } from "../../pipeline/open-store.ts"
import { Store } from "../../projections/store/store.ts"
import { preparePane } from "../pane/prepared.ts"
import { WorkOrder } from "./launcher.ts"
import { work } from "./work.ts"

const project = process.env.CLAUDE_PROJECT_DIR

Schema.decodeUnknownEffect(Schema.fromJsonString(WorkOrder))(process.argv[2]).pipe(
  Effect.tap(() => Store.use((store) => store.upgrade)),
  Effect.flatMap(work),
  Effect.andThen(project === undefined ? Effect.void : preparePane(project)),
  Effect.provide(openStore(storeHome())),
  NodeRuntime.runMain,
)
