import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import { readHistory } from "../../../projections/history.ts"
import { readEveryProjection } from "../../../projections/queries/all.ts"
import { coverageOf } from "../../../projections/queries/coverage.ts"
import { Store } from "../../../projections/store/store.ts"
import { withStore } from "../../actions/with-store.ts"
import { counted } from "../../views/words.ts"
import { jsonFlag } from "../flags.ts"
import { printJson, say } from "../output.ts"

export const replay = Command.make("replay", { json: jsonFlag }, ({ json }) =>
  withStore(
    Effect.gen(function* () {
      yield* (yield* Store).discardSnapshots
      yield* readEveryProjection
      const history = yield* readHistory
      const { sessions, turns } = coverageOf(history, history.sessions.all)
      const findings = history.findings.length
      if (json) return yield* printJson({ sessions, turns, findings })
      const counts = [counted(sessions, "session"), counted(turns, "turn"), counted(findings, "finding")]
      yield* say(`Rebuilt every view from the log: ${counts.join(", ")}.`)
    }),
  ),
).pipe(Command.withDescription("Rebuild every view from the log alone"))
