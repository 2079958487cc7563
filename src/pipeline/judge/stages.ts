import * as Effect from "effect/Effect"
import type { Recipe, RecordDescribed, RequestPrepared } from "../../events/judge-events.ts"
import type { EventLog, LogError } from "../../events/log/event-log.ts"
import type { Store } from "../../projections/store/store.ts"
import type { ModelRequest } from "../model/model.ts"
import { compileStage } from "./compile/stage.ts"
import { confirmStage } from "./confirm/stage.ts"
import { describeStage } from "./describe/stage.ts"
import { groupStage } from "./group/stage.ts"
import { labelStage } from "./label/stage.ts"
import { type AnyStage, PROMPT_VERSIONS } from "./stage.ts"

/** These are small and read once, so they go before the sessions can use up the budget. No other stage needs them. */
export const OPENING_STAGES: ReadonlyArray<AnyStage> = [compileStage]

/** In order of urgency: what has been paid for becomes a finding before more is read. */
export const STAGES: ReadonlyArray<AnyStage> = [labelStage, describeStage]

/** These wait until a pass can do no more of the others, which never depend on them. */
export const CLOSING_STAGES: ReadonlyArray<AnyStage> = [groupStage, confirmStage]

/** The text is given only when it is, word for word, what was sent. */
export type Rebuilt =
  | ({ readonly outcome: "matches" } & Omit<ModelRequest, "hash">)
  | { readonly outcome: "differs" | "unavailable"; readonly cause: string }

const whyDifferent = ({ prompts, stage }: Recipe): string => {
  if (prompts !== PROMPT_VERSIONS[stage])
    return `it was written with version ${prompts} of the prompts, and this release has version ${PROMPT_VERSIONS[stage]}`
  return `${stage === "describe" ? "its transcript has changed, or " : ""}this build words it differently`
}

/** Builds a past request again from its recipe, and checks it against the logged hash. */
export const rebuildRequest = (
  { request, recipe }: RequestPrepared,
  records: ReadonlyMap<string, RecordDescribed>,
): Effect.Effect<Rebuilt, LogError, Store | EventLog> => {
  const rebuilt = [...OPENING_STAGES, ...STAGES, ...CLOSING_STAGES]
    .map((stage) => stage.rebuild(recipe, records))
    .find((own) => own !== undefined)
  if (!rebuilt) return Effect.succeed({ outcome: "unavailable", cause: `there is no stage "${recipe.stage}"` })
  return rebuilt.pipe(
    Effect.map(
      ({ hash, ...text }): Rebuilt =>
        hash === request ? { outcome: "matches", ...text } : { outcome: "differs", cause: whyDifferent(recipe) },
    ),
    Effect.catchTag("TranscriptUnavailable", ({ message }) =>
      Effect.succeed<Rebuilt>({ outcome: "unavailable", cause: message }),
    ),
  )
}
