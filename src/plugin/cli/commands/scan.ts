import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import { exists } from "../../../events/platform/files.ts"
import { absolutePath } from "../../../events/store-paths.ts"
import { tidyUpWrites } from "../../../pipeline/apply/write-turns.ts"
import { defaultSource } from "../../../pipeline/claude-code/transcripts/discover.ts"
import { historyPass } from "../../../pipeline/history/history-pass.ts"
import { claimWhenFree, runPass } from "../../../pipeline/supervise/run-pass.ts"
import { readCoverage } from "../../../projections/queries/coverage.ts"
import { readTally } from "../../../projections/queries/hook-models.ts"
import { settingsOf } from "../../../projections/status/settings.ts"
import { statusProjection } from "../../../projections/status/status.ts"
import { Store } from "../../../projections/store/store.ts"
import { presetOf } from "../../actions/query.ts"
import { refuse } from "../../actions/refusal.ts"
import { withStore } from "../../actions/with-store.ts"
import { keepGuards } from "../../guard/keep-guards.ts"
import { hint } from "../../hints/hint.ts"
import { builtScript } from "../../scripts.ts"
import { renderNoHistory, renderProblems } from "../../terminal/coverage.ts"
import { periodOf } from "../../views/coverage.ts"
import { describeProblemCount } from "../../views/problem.ts"
import { counted } from "../../views/words.ts"
import { jsonFlag } from "../flags.ts"
import { aside, print, printJson } from "../output.ts"
import { scanProgress } from "../progress.ts"

/** The history pass in the foreground. With no sources given, it reads Claude Code's own and those in the settings. */
export const scanNow = Effect.fnUntraced(function* (typed: ReadonlyArray<string>) {
  // An unset shell variable would otherwise mean the current folder.
  if (typed.includes("")) return yield* refuse("--source is empty. Give it a folder of Claude Code transcripts.")
  const given = typed.map(absolutePath)
  const missing = given.find((source) => !exists(source))
  if (missing)
    return yield* refuse(`There is nothing at ${missing}. Give --source a folder of Claude Code transcripts.`)
  const settings = settingsOf(yield* (yield* Store).read(statusProjection))
  const sources = given.length > 0 ? given : [defaultSource(), ...settings.sources]

  yield* (yield* Store).upgrade
  yield* tidyUpWrites
  const lease = yield* claimWhenFree("history", aside("Waiting for the scan that is already running…"))
  const progress = scanProgress()
  const pass = historyPass(lease, { sources, workerScript: builtScript("reader.cjs"), onProgress: progress.show }).pipe(
    Effect.tap(() => keepGuards),
  )
  return {
    sources,
    ...(yield* runPass("history", lease, pass).pipe(Effect.ensuring(Effect.sync(progress.clear)))),
  }
})

const source = Flag.String("source").pipe(
  Flag.withDescription("A folder of transcripts; may be repeated"),
  Flag.withMetavar("DIR"),
  Flag.atLeast(0),
)

export const scan = Command.make("scan", { source, json: jsonFlag }, ({ source, json }) =>
  withStore(
    Effect.gen(function* () {
      const scanned = yield* scanNow(source)
      const preset = yield* presetOf()
      const coverage = yield* readCoverage
      const { problems, minor, findings } = yield* readTally(preset)
      if (json) return yield* printJson({ ...scanned, problems, findings, coverage })
      const read = scanned.filesRead === 0 ? "Nothing new." : `Read ${counted(scanned.filesRead, "transcript")}.`
      const total = describeProblemCount({ problems, minor }, coverage.sessions) + periodOf(coverage)
      yield* print((page) => [
        ...(scanned.transcripts === 0
          ? renderNoHistory(page, scanned.sources)
          : [...page.paragraph(`${read} ${total}.`), page.paint("dim", `See more with ${hint("insights")}.`)]),
        ...renderProblems(page, coverage),
      ])
    }),
  ),
).pipe(Command.withDescription("Read new sessions and run the free checks"))
