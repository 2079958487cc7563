import * as Effect from "effect/Effect"
import type { Recipe, RecordDescribed, RequestPrepared } from "../../events/judge-events.ts"
import type { EventLog, LogError } from "../../events/log/event-log.ts"
import type { Store } from "../../projections/store/store.ts"
import { describeRequest } from "./describe/prompt.ts"
import { labelRequest } from "./label/prompt.ts"
import { TranscriptUnavailable, withThreadSource } from "./packet/thread-source.ts"
import { buildWindow } from "./packet/window.ts"
import { type ModelRequest, PROMPTS_VERSION } from "./request.ts"

/** The text is given only when it is, word for word, what was sent. */
export type Rebuilt =
  | ({ readonly outcome: "matches" } & Omit<ModelRequest, "hash">)
  | { readonly outcome: "differs" | "unavailable"; readonly cause: string }

const build = Effect.fnUntraced(function* (recipe: Recipe, records: ReadonlyMap<string, RecordDescribed>) {
  if (recipe.stage === "describe") {
    const windows = yield* Effect.forEach(recipe.windows, (window) =>
      withThreadSource(window.thread, (source) => buildWindow(source, window)),
    )
    return describeRequest(windows)
  }
  const shown = recipe.records.flatMap((record) => records.get(record) ?? [])
  if (shown.length === recipe.records.length) return labelRequest(shown)
  return yield* new TranscriptUnavailable({ message: "a record that it showed is no longer in the log" })
})

const whyDifferent = ({ prompts, stage }: Recipe): string => {
  if (prompts !== PROMPTS_VERSION)
    return `it was written with version ${prompts} of the prompts, and this release has version ${PROMPTS_VERSION}`
  return `${stage === "describe" ? "its transcript has changed, or " : ""}this build words it differently`
}

/** Builds a past request again from its recipe, and checks it against the logged hash. */
export const rebuildRequest = (
  { request, recipe }: RequestPrepared,
  records: ReadonlyMap<string, RecordDescribed>,
): Effect.Effect<Rebuilt, LogError, Store | EventLog> =>
  build(recipe, records).pipe(
    Effect.map(
      ({ hash, ...text }): Rebuilt =>
        hash === request ? { outcome: "matches", ...text } : { outcome: "differs", cause: whyDifferent(recipe) },
    ),
    Effect.catchTag("TranscriptUnavailable", ({ message }) =>
      Effect.succeed<Rebuilt>({ outcome: "unavailable", cause: message }),
    ),
  )
