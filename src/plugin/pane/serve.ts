import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { EventLog } from "../../events/log/event-log.ts"
import { Processes } from "../../events/platform/processes.ts"
import { logFilePath } from "../../events/store-paths.ts"
import { type History, readHistory } from "../../projections/history.ts"
import { isLookNews } from "../../projections/problems/attention.ts"
import { readConversation } from "../../projections/queries/read-conversation.ts"
import { statusProjection } from "../../projections/status/status.ts"
import { Store } from "../../projections/store/store.ts"
import { answerFinding } from "../actions/answer-finding.ts"
import { queryOf } from "../actions/query.ts"
import { switchJudge } from "../actions/switch-judge.ts"
import { judgeNotice } from "../views/notice.ts"
import type { Drawing } from "./reply.ts"
import type { Action, Place } from "./request.ts"
import { outcomeOf } from "./view/outcome.ts"
import { paneView } from "./view/pane-view.ts"
import { type Scene, sceneOf } from "./view/scene.ts"

/** Apply logs nothing: a fix is requested once the user has sent its request. */
const perform = (action: Action | undefined): Effect.Effect<unknown, Error, Store | EventLog> => {
  if (action?._tag === "Answer") return answerFinding(action.finding, action.answer)
  return action?._tag === "SwitchJudge" ? switchJudge(action.isOn ? "on" : "off", "/vibesenpai:judge") : Effect.void
}

const openedConversation = Effect.fnUntraced(function* (history: History, { opened }: Place) {
  const finding = opened?.type === "finding" ? history.findings.find(({ id }) => id === opened.id) : undefined
  return finding ? yield* readConversation(history, finding) : []
})

/** A store that cannot be written is still worth showing, so a look that cannot be logged is let go. */
const logLook = ({ history, place, project, problems }: Scene): Effect.Effect<void, never, Store> => {
  const shown = problems.flatMap(({ findings }) => findings)
  const isLooking = place.tab === "findings" && history.sessions.all.length > 0
  return isLooking && isLookNews(history.hits.viewedAt, shown, project)
    ? Effect.ignore(Store.use((store) => store.record({ _tag: "FindingsViewed", project })))
    : Effect.void
}

/** The pane as it stands in `folder`, just after `action`. It logs nothing. */
export const drawPane = Effect.fnUntraced(function* (
  place: Place,
  action: Action | undefined,
  folder: string,
): Effect.fn.Return<{ readonly scene: Scene; readonly drawing: Drawing }, Error, Store | EventLog> {
  const store = yield* Store
  // Taken first, so that whatever is logged from here on brings another refresh.
  const { cursor } = yield* store.viewed(statusProjection)
  const history = yield* readHistory
  const scene = sceneOf(history, {
    ...{ place, now: yield* Clock.currentTimeMillis, query: yield* queryOf({}, folder) },
    judgeNotice: judgeNotice(history.settings, "the switch below"),
    isRunning: (yield* Processes).isRunning,
  })
  const view = paneView(scene, yield* openedConversation(history, place))
  const log = { path: logFilePath(store.home, cursor.file), size: cursor.offset }
  return { scene, drawing: { ...(action && outcomeOf(scene, action)), view, lastLooks: [...scene.lastLooks], log } }
})

/** Does what the user pressed, if anything, and draws the result. It starts no job and calls no model. */
export const servePane = Effect.fnUntraced(function* (place: Place, action: Action | undefined, folder: string) {
  yield* perform(action)
  const { scene, drawing } = yield* drawPane(place, action, folder)
  yield* logLook(scene)
  return drawing
})
