import * as Effect from "effect/Effect"
import type { Event } from "../../events/event.ts"
import { readRuleCauses } from "../audit/causes.ts"
import { replayedModel } from "../audit/replayed-model.ts"
import type { Cause } from "../findings/cause.ts"
import { hitsProjection } from "../findings/hits.ts"
import type { Finding } from "../findings/merge.ts"
import { matters } from "../findings/minor.ts"
import type { Setup } from "../fixes/setup.ts"
import { readGroupCauses } from "../groups/causes.ts"
import { findSaidAgain } from "../prompts/said-again.ts"
import type { Catalog } from "../sessions/catalog.ts"
import type { Sessions } from "../sessions/sessions.ts"
import { type Query, Store } from "../store/store.ts"
import { wallCauses } from "../walls/causes.ts"

export interface CauseSources {
  readonly catalog: Catalog
  readonly sessions: Sessions
  readonly setup: Setup
  /** The logged findings, newest first. */
  readonly findings: ReadonlyArray<Finding>
}

interface CauseFinder {
  /** The events that it goes by, besides those of its sources. */
  readonly dependsOn: ReadonlyArray<Event["_tag"]>
  readonly find: (sources: CauseSources) => Query<ReadonlyArray<Cause>>
}

const walls: CauseFinder = {
  dependsOn: ["WallHit", "WallHitWithdrawn"],
  find: ({ sessions, setup }) =>
    Store.use((store) => Effect.map(store.read(hitsProjection), (hits) => wallCauses(hits, sessions, setup))),
}

const groups: CauseFinder = { dependsOn: ["FindingsGrouped"], find: ({ findings }) => readGroupCauses(findings) }

const rules: CauseFinder = {
  dependsOn: [...replayedModel.dependsOn, "BreaksWeighed"],
  find: ({ findings }) => readRuleCauses(findings),
}

/** Each is given only the logged findings that no earlier one has taken. */
const CAUSE_FINDERS: ReadonlyArray<CauseFinder> = [rules, groups, walls]

export const CAUSE_EVENTS: ReadonlyArray<Event["_tag"]> = CAUSE_FINDERS.flatMap(({ dependsOn }) => dependsOn)

export const readCauses = (sources: CauseSources): Query<ReadonlyArray<Cause>> =>
  Effect.gen(function* () {
    let earlier: ReadonlyArray<Cause> = []
    for (const { find } of CAUSE_FINDERS) {
      const taken = new Set(earlier.flatMap(({ findings }) => findings.map(({ id }) => id)))
      earlier = [
        ...earlier,
        ...(yield* find({ ...sources, findings: sources.findings.filter(({ id }) => !taken.has(id)) })),
      ]
    }
    // This comes last, since it leaves out what another cause already covers.
    // A minor finding covers nothing: what the developer had to say three times must not sink with it.
    return [...earlier, ...(yield* findSaidAgain({ ...sources, findings: sources.findings.filter(matters), earlier }))]
  })
