import type * as Layer from "effect/Layer"
import type { EventLog } from "../events/log/event-log.ts"
import { writeSuccessor } from "../events/log/successor.ts"
import { Store } from "../projections/store/store.ts"
import { oldTextRedactor } from "./redaction/old-text.ts"

/** The store as everything but a hook opens it: able to finish an interrupted erasure. */
export const openStore = (home: string, asOf?: number): Layer.Layer<Store | EventLog> =>
  Store.layer(home, { asOf, redactor: oldTextRedactor, finishErasure: writeSuccessor })
