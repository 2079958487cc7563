import * as Effect from "effect/Effect"
import { hitsProjection } from "../../src/projections/findings/hits.ts"
import { readJudgeState } from "../../src/projections/jobs/judge-state.ts"
import { listFindings, readFindings } from "../../src/projections/queries/findings.ts"
import { readSetup } from "../../src/projections/queries/store-facts.ts"
import { Store } from "../../src/projections/store/store.ts"

/** All that tests look at in a store. */
export const storeState = Effect.gen(function* () {
  return {
    ...(yield* readJudgeState),
    hits: yield* (yield* Store).read(hitsProjection),
    setup: yield* readSetup,
    findings: yield* readFindings((yield* listFindings).map(({ id }) => id)),
  }
})
