import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import { readEveryProjection } from "../../../projections/all.ts"
import { coverageOf } from "../../../projections/coverage.ts"
import { readHistory } from "../../../projections/history.ts"
import { Store } from "../../../projections/store.ts"
import { counted } from "../../text/words.ts"
import { jsonFlag } from "../flags.ts"
import { printJson, say } from "../output.ts"
import { withStore } from "../with-store.ts"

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
