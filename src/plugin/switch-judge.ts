import * as Effect from "effect/Effect"
import type { Event } from "../events/event.ts"
import { briefHooks } from "../projections/brief-hooks.ts"
import { settingsOf } from "../projections/settings.ts"
import { statusProjection } from "../projections/status.ts"
import { Store } from "../projections/store.ts"
import { judgeNotice } from "./text/notice.ts"

/** Turns the judge on or off, and gives what to tell the user. On also lifts a hold, and shows the notice. */
export const switchJudge = Effect.fnUntraced(function* (isOn: boolean, command: string) {
  const store = yield* Store
  const resumed: ReadonlyArray<Event> = isOn ? [{ _tag: "JobResumed", job: "judge" }, { _tag: "NoticeShown" }] : []
  yield* store.record({ _tag: "SettingChanged", key: "judge.enabled", value: isOn }, ...resumed)
  yield* briefHooks
  return isOn
    ? `The judge is on. ${judgeNotice(settingsOf(yield* store.read(statusProjection)), `\`${command} off\``)}`
    : "The judge is off: a running pass stops before its next call. The free checks go on. " +
        "Sessions from now on are read if you turn it on again, unless their project is in judge.exclude."
})
