import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { FindingId } from "../../events/ids.ts"
import type { EventLog } from "../../events/log/event-log.ts"
import { Processes } from "../../events/platform/processes.ts"
import { logFilePath } from "../../events/store-paths.ts"
import { readJudgeState } from "../../projections/jobs/judge-state.ts"
import { judgeReportOf } from "../../projections/jobs/report.ts"
import { isLookNews } from "../../projections/problems/last-looks.ts"
import { readCoverage } from "../../projections/queries/coverage.ts"
import { readConversation } from "../../projections/queries/findings.ts"
import { pendingWorkModel } from "../../projections/queries/hook-models.ts"
import { askOutline } from "../../projections/queries/outline.ts"
import { refreshReadModels } from "../../projections/queries/read-models.ts"
import { readProjects } from "../../projections/queries/store-facts.ts"
import { settingsOf } from "../../projections/status/settings.ts"
import { statusProjection } from "../../projections/status/status.ts"
import { ask } from "../../projections/store/read-model.ts"
import { type Query, Store } from "../../projections/store/store.ts"
import { recordAnswer, ungroupFinding } from "../actions/answer.ts"
import { listRules } from "../actions/list-rules.ts"
import { queryOf } from "../actions/query.ts"
import { switchJudge } from "../actions/switch-judge.ts"
import { judgeNotice } from "../views/notice.ts"
import type { Drawing } from "./reply.ts"
import type { Action, PaneRequest, Place } from "./request.ts"
import { START } from "./start.ts"
import { afterAction } from "./view/after-action.ts"
import { contextOf, type Health, type PaneInputs, scopeOf } from "./view/context.ts"
import { paneView } from "./view/pane-view.ts"

/** Apply logs nothing: a fix is requested once the user has sent its request. */
const perform = (action: Action | undefined): Effect.Effect<unknown, Error, Store | EventLog> => {
  if (action?._tag === "Answer") return recordAnswer(action.id, action.answer)
  if (action?._tag === "Recount") return refreshReadModels
  if (action?._tag === "Ungroup") return ungroupFinding(action.finding, action.undo ?? false)
  return action?._tag === "SwitchJudge" ? switchJudge(action.isOn ? "on" : "off") : Effect.void
}

const readHealth: Query<Health> = Effect.gen(function* () {
  const state = yield* readJudgeState
  return {
    coverage: yield* readCoverage,
    judge: judgeReportOf(state, yield* Clock.currentTimeMillis, (yield* Processes).isRunning),
    judgeNotice: judgeNotice(state.settings, "the switch below"),
  }
})

/** Does what the user pressed, if anything, and draws the pane as it then stands in `folder`. It starts no job. */
export const servePane = Effect.fnUntraced(function* (
  request: PaneRequest,
  folder: string,
): Effect.fn.Return<Drawing, Error, Store | EventLog> {
  const { action } = request
  const place: Place = { ...START, ...request.place }
  yield* perform(action)
  const store = yield* Store
  // Taken first, so that whatever is logged from here on brings another refresh.
  const { state: status, cursor } = yield* store.viewed(statusProjection)
  const query = yield* queryOf({}, folder)
  const settings = settingsOf(status)
  const inputs: PaneInputs = {
    place,
    now: yield* Clock.currentTimeMillis,
    query,
    status,
    settings,
    projects: yield* readProjects,
    isRunning: (yield* Processes).isRunning,
    conversation: place.opened?.finding ? yield* readConversation(FindingId.make(place.opened.finding)) : [],
    judgeWork:
      place.tab === "problems" && settings["judge.enabled"] ? yield* ask(pendingWorkModel, (work) => work) : undefined,
    health: place.tab === "health" ? yield* readHealth : undefined,
    rules: place.tab === "rules" ? yield* listRules({ ...query, ...scopeOf({ place, query }) }) : undefined,
  }
  const { drawing, isNewLook, project } = yield* askOutline(scopeOf(inputs), (findings, outline) => {
    const context = contextOf(inputs, findings, outline)
    const isLooking = place.tab === "problems" && inputs.projects.hasSessions
    return {
      drawing: {
        ...(action && afterAction(context, action)),
        view: paneView(context),
        lastLooks: [...context.lastLooks],
        log: { path: logFilePath(store.home, cursor.file), size: cursor.offset },
      },
      isNewLook:
        isLooking && isLookNews(findings.answers.viewedAt, findings.latestFinds(context.project), context.project),
      project: context.project,
    }
  })
  // A store that cannot be written is still worth showing, so a look that cannot be logged is let go.
  if (isNewLook) yield* Effect.ignore(store.record({ _tag: "FindingsViewed", project }))
  return drawing
})
