import * as Effect from "effect/Effect"
import { NOTICE_SHOWN } from "../../events/control-events.ts"
import type { Event } from "../../events/event.ts"
import { clearancesProjection } from "../../projections/jobs/clearances.ts"
import { settingsOf } from "../../projections/status/settings.ts"
import { statusProjection } from "../../projections/status/status.ts"
import { Store } from "../../projections/store/store.ts"
import { hint } from "../hints/hint.ts"
import { judgeNotice } from "../views/notice.ts"

export type SwitchPosition = "off" | "on" | "on_with_missed"

const eventsFor = (position: SwitchPosition): ReadonlyArray<Event> => {
  const switched: Event = { _tag: "SettingChanged", key: "judge.enabled", value: position !== "off" }
  if (position === "off") return [switched]
  const resumed: ReadonlyArray<Event> = [switched, { _tag: "JobResumed", job: "judge" }, NOTICE_SHOWN]
  return position === "on" ? resumed : [...resumed, { _tag: "MissedTurnsReleased" }]
}

/** Turns the judge on or off, and gives what to tell the user. On also lifts a hold, and shows the notice. */
export const switchJudge = Effect.fnUntraced(function* (position: SwitchPosition) {
  const store = yield* Store
  yield* store.record(...eventsFor(position))
  if (position === "off") {
    return (
      "The judge is off: a running pass stops before its next call. The free checks go on. " +
      "What happens from now on stays unsent, also when you turn it on again."
    )
  }
  const notice = judgeNotice(settingsOf(yield* store.read(statusProjection)), hint("judge off"))
  if (position === "on_with_missed")
    return `The judge is on. It will also read what happened while it was off. ${notice}`
  const wasEverOff = (yield* store.read(clearancesProjection)).offPeriods.length > 0
  const missed = ` What happened while it was off stays unsent, unless you run ${hint("judge on --include-missed")}.`
  return `The judge is on. ${notice}${wasEverOff ? missed : ""}`
})
