import * as Effect from "effect/Effect"
import type { EventLog } from "../../events/log/event-log.ts"
import { storeHome } from "../../events/store-paths.ts"
import { openStore } from "../../pipeline/open-store.ts"
import type { Store } from "../../projections/store/store.ts"

/** Runs a command against the user's store. */
export const withStore = <A, E, R>(
  command: Effect.Effect<A, E, R>,
  { home = storeHome(), asOf }: { readonly home?: string; readonly asOf?: number | undefined } = {},
): Effect.Effect<A, E, Exclude<R, Store | EventLog>> => Effect.provide(command, openStore(home, asOf))
