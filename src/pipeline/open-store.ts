import type * as Layer from "effect/Layer"
import type { EventLog } from "../events/log/event-log.ts"
import { writeSuccessor } from "../events/log/successor.ts"
import type { Upcaster } from "../events/log/upcast.ts"
import { Store } from "../projections/store/store.ts"
import { toolUseOf } from "./claude-code/transcripts/tool-roles.ts"
import { redactKnowing } from "./redaction/old-text.ts"
import { redact } from "./redaction/redact.ts"

export const upcaster: Upcaster = { redact, knowing: redactKnowing, toolUseOf }

/** The store as everything but a hook opens it: able to finish an interrupted erasure. */
export const openStore = (home: string, asOf?: number): Layer.Layer<Store | EventLog> =>
  Store.layer(home, { asOf, upcaster, finishErasure: writeSuccessor })
