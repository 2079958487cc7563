import * as Effect from "effect/Effect"
import type { LogError } from "../../events/log/event-log.ts"
import { readHistory } from "../history.ts"
import { judgedTurnsProjection } from "../jobs/judged-turns.ts"
import { Store } from "../store/store.ts"
import { briefHooks } from "./brief-hooks.ts"

/** Brings every projection up to date. */
export const readEveryProjection: Effect.Effect<void, LogError, Store> = Store.use((store) =>
  Effect.all([readHistory, store.read(judgedTurnsProjection), briefHooks], { discard: true }),
)
