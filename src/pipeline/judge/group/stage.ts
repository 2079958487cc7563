// The third stage: the model sorts a project's new findings by cause, and writes a rule for each cause that earns one.
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Stream from "effect/Stream"
import { hitsProjection } from "../../../projections/findings/hits.ts"
import { type Finding, mergedFindings } from "../../../projections/findings/merge.ts"
import { groupOf } from "../../../projections/jobs/grouping.ts"
import {
  isDueForGrouping,
  isLeftAlone,
  mayBeGrouped,
  maySendWithQuotes,
  ungroupedFindings,
} from "../../../projections/jobs/queue.ts"
import { groupedBy } from "../../../projections/memo.ts"
import { workedIn } from "../../../projections/sessions/sessions.ts"
import { Store } from "../../../projections/store/store.ts"
import type { Queue } from "../queue.ts"
import { defineStage, type Waiting } from "../stage.ts"
import { instructionsFor } from "./instructions.ts"
import { GROUPS, groupRequest } from "./prompt.ts"
import { type GroupBatch, readGroups } from "./read-answer.ts"
import { type EarlierGroup, groupRecipe } from "./recipe.ts"

/** `findings` are all of the model's in the project, and `fresh` those to be grouped. Both come newest first. */
const requestFor = Effect.fnUntraced(function* (
  queue: Queue,
  fresh: ReadonlyArray<Finding>,
  findings: ReadonlyArray<Finding>,
) {
  const { state, scope } = queue
  const newest = fresh.slice(0, 1)
  const instructions = (yield* Effect.forEach(newest, (finding) => instructionsFor(queue, finding))).flat()
  const seen = findings.filter(({ id }) => !state.grouping.ungrouped.has(id))
  const sendable = seen.filter((finding) => maySendWithQuotes(state, scope, finding))
  // A title or a rule may hold words of any finding that the model had seen by then.
  const showsWritten = sendable.length === seen.length
  const byGroup = groupedBy(
    sendable.filter(({ id }) => !isLeftAlone(state, id)),
    ({ id }) => groupOf(state.grouping, id) ?? id,
  )
  const earlier = Array.from(
    byGroup,
    ([group, members]): EarlierGroup => ({
      findings: members,
      written: showsWritten && typeof group !== "string" ? group : undefined,
    }),
  )
  const recipe = groupRecipe({ fresh, earlier, instructions })
  const hasWritten = recipe.groups.some(({ title, rule }) => title ?? rule)
  const sources = [
    ...newest,
    ...recipe.findings,
    ...(hasWritten ? seen : recipe.groups.flatMap((group) => group.findings)),
  ]
  const threads = [...new Set(sources.map(({ thread }) => thread))]
  return { recipe, threads, load: Effect.succeed({ recipe, threads }) } satisfies Waiting<GroupBatch>
})

/** An exchange ends its pass while replies are still to come, so there a project must wait for its own. */
const awaitsReplies = ({ state, scope, records, isUnread }: Queue): ((project: string) => boolean) => {
  const threads =
    scope.carrier === "exchange" ? [...records.map(({ thread }) => thread), ...scope.threads.filter(isUnread)] : []
  const sessions = threads.flatMap((thread) => state.sessions.ofThread.get(thread) ?? [])
  return (project) => sessions.some((session) => workedIn(session, project))
}

const waitingIn = Effect.fnUntraced(function* (queue: Queue) {
  const { state, scope } = queue
  const ungrouped = ungroupedFindings(state, scope)
  const awaiting = new Set(ungrouped.filter(mayBeGrouped).map(({ id }) => id))
  const due = new Set(ungrouped.filter(isDueForGrouping).map(({ id }) => id))
  if (due.size === 0) return Stream.empty
  const store = yield* Store
  const judged = mergedFindings(yield* store.read(hitsProjection), state.sessions).filter(
    ({ method }) => method === "model",
  )
  const isBusy = awaitsReplies(queue)
  return Stream.fromIterable(groupedBy(judged, ({ project }) => project)).pipe(
    Stream.flatMap(([project, findings]) => {
      const fresh = findings.filter((finding) => awaiting.has(finding.id) && maySendWithQuotes(state, scope, finding))
      return fresh.some(({ id }) => due.has(id)) && !isBusy(project)
        ? Stream.fromEffect(requestFor(queue, fresh, findings))
        : Stream.empty
    }),
  )
})

export const groupStage = defineStage<GroupBatch>({
  waiting: () => (queue) => Stream.unwrap(waitingIn(queue)),
  request: ({ recipe }) => groupRequest(recipe),
  read: (batch, answer, request) => Result.map(GROUPS.decode(answer), (said) => [readGroups(request, batch, said)]),
  rebuild: (recipe) => (recipe.stage === "group" ? Effect.succeed(groupRequest(recipe)) : undefined),
})
