import * as Clock from "effect/Clock"
import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { payerOf } from "../../../pipeline/claude-code/settings/payer.ts"
import { loadTask, makePlanner } from "../../../pipeline/judge/planner.ts"
import { CLOSING_STAGES, OPENING_STAGES, STAGES } from "../../../pipeline/judge/stages.ts"
import { wholeText } from "../../../pipeline/model/model.ts"
import { readJudgeState } from "../../../projections/jobs/judge-state.ts"
import { type SwitchPosition, switchJudge } from "../../actions/switch-judge.ts"
import { withStore } from "../../actions/with-store.ts"
import { renderJudgeStatus } from "../../terminal/judge.ts"
import { readJudgeStatus, readJudgeView } from "../../views/judge.ts"
import { describeOtherRoute, otherRoutesOf } from "../../views/other-routes.ts"
import { inert } from "../../views/plain.ts"
import { counted, grouped } from "../../views/words.ts"
import { jsonFlag, switchFlag } from "../flags.ts"
import { aside, print, printJson, say, write } from "../output.ts"
import { run, scanIfNever } from "./judge-run.ts"

const showStatus = Effect.fnUntraced(function* (json: boolean) {
  if (json) return yield* printJson(yield* readJudgeStatus)
  const view = yield* readJudgeView
  yield* print((page) => renderJudgeStatus(page, view))
})

const showPreview = Effect.fnUntraced(function* (json: boolean) {
  yield* scanIfNever
  const state = yield* readJudgeState
  const { settings } = state
  const route = payerOf(settings).passRoute
  const requests = yield* (yield* makePlanner({ turns: "everything", route }, [
    ...OPENING_STAGES,
    ...STAGES,
    ...CLOSING_STAGES,
  ])("afresh")).waiting.pipe(
    Stream.mapEffect(loadTask),
    Stream.flatMap((task) => (task ? Stream.succeed(task.request) : Stream.empty)),
    Stream.runCollect,
  )
  if (json) return yield* printJson({ requests })
  for (const [index, { hash, system, prompt, schema }] of requests.entries()) {
    const parts = [`######## Request ${index + 1} of ${requests.length}: ${hash}`, "#### System", system, "#### Schema"]
    yield* write(`${inert([...parts, JSON.stringify(schema), "#### Prompt", prompt].join("\n"))}\n\n`)
  }
  const characters = grouped(requests.reduce((sum, request) => sum + wholeText(request).length, 0))
  const later = "Later windows of long sessions, and the later stages, depend on the answers to these."
  const off = settings["judge.enabled"] ? "" : " The judge is off, so nothing will be."
  yield* aside(
    requests.length === 0
      ? "Nothing is waiting to be sent."
      : `${counted(requests.length, "request")} of ${characters} characters; nothing was sent.${off} ${later}`,
  )
  for (const other of otherRoutesOf(state, yield* Clock.currentTimeMillis, route))
    yield* aside(describeOtherRoute(other))
})

const switchTo = (position: SwitchPosition) => withStore(Effect.flatMap(switchJudge(position), say))

const includeMissed = switchFlag("include-missed", "Also read the turns that took place while it was off")

export const judge = Command.make("judge", {}, () => withStore(showStatus(false))).pipe(
  Command.withDescription("Control the model that reads conversations"),
  Command.withSubcommands([
    Command.make("on", { includeMissed }, ({ includeMissed }) =>
      switchTo(includeMissed ? "on_with_missed" : "on"),
    ).pipe(Command.withDescription("Turn it on, and lift a hold")),
    Command.make("off", {}, () => switchTo("off")).pipe(Command.withDescription("Turn it off; the free checks go on")),
    Command.make("status", { json: jsonFlag }, ({ json }) => withStore(showStatus(json))).pipe(
      Command.withDescription("Show its settings, spend and progress"),
    ),
    Command.make("preview", { json: jsonFlag }, ({ json }) => withStore(showPreview(json))).pipe(
      Command.withDescription("Print the exact text that would be sent next"),
    ),
    run,
  ]),
)
