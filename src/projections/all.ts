import * as Effect from "effect/Effect"
import type { LogError } from "../events/log/event-log.ts"
import { catalogProjection } from "./catalog.ts"
import { hitsProjection } from "./findings/hits.ts"
import { statusProjection } from "./status.ts"
import { Store } from "./store.ts"

/** Brings every projection up to date. */
export const readEveryProjection: Effect.Effect<void, LogError, Store> = Store.use((store) =>
  Effect.all([store.read(statusProjection), store.read(catalogProjection), store.read(hitsProjection)], {
    discard: true,
  }),
)
