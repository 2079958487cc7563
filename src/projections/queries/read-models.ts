import * as Effect from "effect/Effect"
import { EventLog } from "../../events/log/event-log.ts"
import { answersProjection } from "../findings/answers.ts"
import { hitsProjection } from "../findings/hits.ts"
import { setupProjection } from "../fixes/setup.ts"
import { judgeProgressProjection } from "../jobs/progress.ts"
import { catalogProjection } from "../sessions/catalog.ts"
import { statusProjection } from "../status/status.ts"
import { ask, isCurrent, outdatingEvents, type ReadModel } from "../store/read-model.ts"
import type { SnapshotName } from "../store/snapshots.ts"
import { type Query, Store } from "../store/store.ts"
import { findingsModel } from "./findings-model.ts"
import { pendingWorkModel, talliesModel } from "./hook-models.ts"
import { projectsModel } from "./store-facts.ts"

/** Every read model. Writers keep those listed here current, so that readers seldom have to build one. */
const READ_MODELS: ReadonlyArray<ReadModel<unknown>> = [projectsModel, findingsModel, talliesModel, pendingWorkModel]

const refresh = (models: ReadonlyArray<ReadModel<unknown>>): Query<void> =>
  Effect.andThen(
    Effect.forEach(models, (model) => ask(model, () => undefined)),
    Store.use((store) => store.saveSnapshots),
  )

/** Builds each model that is missing or out of date, whoever made it so. */
export const refreshReadModels: Query<void> = refresh(READ_MODELS)

/** Builds only the models that this process's own commits have outdated. */
export const refreshOutdated: Query<void> = Store.use(({ eventsWritten }) =>
  refresh(READ_MODELS.filter((model) => [...eventsWritten].some((tag) => outdatingEvents(model).has(tag)))),
)

/** About a second's work. */
const PROMPT_REPLAY_BYTES = 16_000_000

/** False when the views must first be rebuilt from so much of the log that a caller with seconds to spare should not wait. */
export const canAnswerPromptly: Query<boolean> = Effect.gen(function* () {
  const store = yield* Store
  const log = yield* EventLog
  const start = yield* log.start
  const isNear = Effect.fnUntraced(function* (name: SnapshotName) {
    const snapshot = yield* store.loadSnapshot(name)
    return ((yield* log.bytesAfter(snapshot?.cursor ?? start)) ?? 0) <= PROMPT_REPLAY_BYTES
  })
  if (((yield* log.bytesAfter(start)) ?? 0) <= PROMPT_REPLAY_BYTES) return true
  // Even checking a model reads the status, so that comes first.
  if (!(yield* isNear(statusProjection)) || !(yield* isNear(answersProjection))) return false
  if (!(yield* isNear(catalogProjection)) || !(yield* isNear(judgeProgressProjection))) return false
  return (yield* isCurrent(findingsModel)) || ((yield* isNear(hitsProjection)) && (yield* isNear(setupProjection)))
})
