import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import { errorMessage } from "../../../events/platform/disk.ts"
import { entries, makeFolder } from "../../../events/platform/files.ts"
import { absolutePath } from "../../../events/store-paths.ts"
import { readInsights } from "../../../projections/queries/insights.ts"
import { Refusal, refuse } from "../../actions/refusal.ts"
import { demoStorePath, withDemoStore, withKeptDemoStore } from "../../demo/demo-store.ts"
import { hint } from "../../hints/hint.ts"
import { renderInsights } from "../../terminal/insights.ts"
import { jsonFlag, textFlag } from "../flags.ts"
import { aside, print, printJson } from "../output.ts"
import { writeReport } from "./report.ts"

const LABEL = "SAMPLE: made-up sessions, not your history."
/** Few enough to leave on screen what was printed before them. */
const SHOWN_AS_A_TASTE = 3

const listSample = Effect.fnUntraced(function* (json: boolean, limit: number) {
  const insights = yield* readInsights({ preset: "standard" })
  if (json) return yield* printJson({ sample: true, ...insights })
  yield* print((page) => [
    page.paint("accent", LABEL),
    "",
    ...renderInsights(page, insights, { limit, isSample: true }),
    page.paint("accent", LABEL),
    ...(insights.problems.length > limit ? [page.paint("dim", `${hint("demo")} shows the rest of it.`)] : []),
  ])
})

export const showDemo = (json: boolean) => withDemoStore(listSample(json, SHOWN_AS_A_TASTE))

/** Only an empty folder will do, so that the sample can never mix with a real store or project. */
const keepIn = Effect.fnUntraced(function* <A, E, R>(folder: string, use: Effect.Effect<A, E, R>) {
  const held = yield* Effect.try({
    try: () => {
      makeFolder(folder, 0o777)
      return entries(folder)
    },
    catch: (error) => new Refusal({ message: `${errorMessage(error)}. Give --keep a new or empty folder.` }),
  })
  if (held.length > 0) return yield* refuse(`${folder} is not empty. Give --keep a new or empty folder.`)
  yield* withKeptDemoStore(folder, use)
  yield* aside(`The sample is kept. To try any command on it, set VIBESENPAI_HOME to ${demoStorePath(folder)}`)
})

const keep = textFlag("keep", "DIR", "Keep the sample's store and projects in this folder")

const report = textFlag("report", "FILE", "Write the sample's HTML report instead of listing it")

export const demo = Command.make("demo", { report, keep, json: jsonFlag }, ({ report, keep, json }) => {
  const show =
    report === undefined
      ? listSample(json, Number.POSITIVE_INFINITY)
      : writeReport({ all: true, preset: "standard" }, report, json)
  return keep === undefined ? withDemoStore(show) : keepIn(absolutePath(keep), show)
}).pipe(Command.withDescription("Show the problems in a made-up sample"))
