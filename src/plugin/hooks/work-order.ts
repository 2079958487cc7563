import * as Schema from "effect/Schema"
import { HookName, HookSnag } from "../../events/control-events.ts"
import { RouteEvent } from "../../events/route-events.ts"

/** What a hook asks of the worker that it starts. */
export const WorkOrder = Schema.Struct({
  hook: HookName,
  /** The passes that the hook launched. With neither, the hook could not read the status and the worker decides. */
  history: Schema.optional(Schema.String),
  judge: Schema.optional(Schema.String),
  transcript: Schema.optional(Schema.String),
  /** For the worker to log, when the hook could not. */
  snag: Schema.optional(HookSnag),
  routeSeen: Schema.optional(RouteEvent.cases.RouteSeen),
})
export type WorkOrder = typeof WorkOrder.Type
