import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import { storeHome } from "../../../events/store-paths.ts"
import { openStore } from "../../../pipeline/open-store.ts"
import { refuse } from "../../actions/refusal.ts"
import type { Check } from "../../doctor/check.ts"
import { examine } from "../../doctor/examine.ts"
import type { Page, Tone } from "../../terminal/page.ts"
import { VERSION } from "../../version.ts"
import { counted } from "../../views/words.ts"
import { jsonFlag } from "../flags.ts"
import { print, printJson } from "../output.ts"

const TONES: Readonly<Record<Check["status"], Tone>> = { ok: "good", warning: "accent", problem: "bad" }

const render = (page: Page, { name, status, detail, advice }: Check): ReadonlyArray<string> => {
  const lead = `${status.padEnd(9)}${name.padEnd(11)}`
  return [
    ...page.paragraph(detail, { lead, leadTone: TONES[status] }),
    ...(advice === null ? [] : page.paragraph(advice, { lead: "→ ".padStart(lead.length), tone: "bold" })),
  ]
}

export const doctor = Command.make(
  "doctor",
  { json: jsonFlag },
  Effect.fnUntraced(function* ({ json }) {
    // Not `withStore`, which saves snapshots: a second run must find what the first did.
    const checks = yield* Effect.provide(examine, openStore(storeHome()))
    const problems = checks.filter(({ status }) => status === "problem").length
    yield* json
      ? printJson({ ok: problems === 0, version: VERSION, checks })
      : print((page) => checks.flatMap((check) => render(page, check)))
    if (problems > 0) return yield* refuse(`${counted(problems, "problem")} found, each with what to do about it.`)
  }),
).pipe(Command.withDescription("Check the set-up, and say how to mend it"))
