// A read model is what queries need, worked out from the folds once and saved in parts, so that a query loads only
// the parts that it uses. To add one, define it beside its pure functions and list it in queries/read-models.ts.
import * as Effect from "effect/Effect"
import type { Event } from "../../events/event.ts"
import { EventLog } from "../../events/log/event-log.ts"
import { tagOf } from "../../events/select-events.ts"
import { statusProjection } from "../status/status.ts"
import { type Load, type OpenModel, openModel, PartUnreadable, packModel, type Save } from "./model-file.ts"
import { type SnapshotName, writeCache } from "./snapshots.ts"
import { type Query, Store } from "./store.ts"

export interface ReadModel<Root> extends SnapshotName {
  /** Every event that can change it. It is built again once one of these is logged. */
  readonly dependsOn: ReadonlyArray<Event["_tag"]>
  /** Gives plain JSON that depends on the log alone. What only some queries need goes through `save`. */
  readonly build: (save: Save) => Query<Root>
}

/** An erasure outdates every model. */
export const outdatingEvents = ({ dependsOn }: ReadModel<unknown>): ReadonlySet<string> =>
  new Set([...dependsOn, "LogSealed"])

/** Past this much log, building a model again is surer and no slower than looking for a reason to. */
const MAX_TAIL_BYTES = 2_000_000

/** The model as it was last built, if nothing that it depends on has been logged since. */
const unchanged = <Root>(model: ReadModel<Root>): Query<OpenModel<Root> | undefined> =>
  Effect.gen(function* () {
    const store = yield* Store
    const log = yield* EventLog
    // Reading the status also finishes an interrupted erasure.
    const { cursor: end } = yield* store.viewed(statusProjection)
    const tags = outdatingEvents(model)
    const isUnchanged = Effect.fnUntraced(function* ({ cursor }: OpenModel<Root>) {
      if (cursor.file !== end.file) return false
      if (cursor.offset === end.offset && cursor.last?.id === end.last?.id) return true
      const behind = yield* log.bytesAfter(cursor)
      if (behind === undefined || behind > MAX_TAIL_BYTES) return false
      let isOutdated = false
      yield* log.read(cursor, (line) => {
        isOutdated ||= line.outcome === "won" && line.commit.events().some((event) => tags.has(tagOf(event)))
      })
      return !isOutdated
    })
    // The map is keyed by the model that each was opened for.
    let opened = store.models.get(model) as OpenModel<Root> | undefined
    if (!opened || !(yield* isUnchanged(opened))) {
      // Another process may have built it since.
      opened = store.trustsSnapshots() ? openModel<Root>(store.home, model) : undefined
      if (!opened || !(yield* isUnchanged(opened))) return undefined
    }
    store.models.set(model, { ...opened, cursor: end })
    return opened
  }).pipe(Effect.catchTag("LogMoved", () => Effect.undefined))

const rebuilt = <Root>(model: ReadModel<Root>): Query<OpenModel<Root>> =>
  Effect.gen(function* () {
    const store = yield* Store
    // Taken first, so that whatever is logged during the build is in the tail that the next reader checks.
    const { cursor } = yield* store.viewed(statusProjection)
    const { save, finish } = packModel()
    const { opened, path, bytes } = finish(store.home, model, cursor, yield* model.build(save))
    if (store.isLive) yield* writeCache(store.home, path, cursor, bytes)
    store.models.set(model, opened)
    return opened
  })

/** Answers from the model as of now. `question` may run twice, and `load` works only while it runs. */
export const ask = <Root, A>(model: ReadModel<Root>, question: (root: Root, load: Load) => A): Query<A> =>
  Effect.flatMap(unchanged(model), (opened) => {
    try {
      if (opened) return Effect.succeed(opened.ask(question))
    } catch (error) {
      if (!(error instanceof PartUnreadable)) throw error
    }
    return Effect.map(rebuilt(model), (fresh) => fresh.ask(question))
  })
