import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Schema from "effect/Schema"
import * as Semaphore from "effect/Semaphore"
import * as Stream from "effect/Stream"
import { digest } from "../../events/ids.ts"
import { FailureCause } from "../../events/judge-events.ts"
import { describeFailure, isOfUnknownReach } from "../../projections/jobs/causes.ts"
import { localDay, tokensLeft } from "../../projections/jobs/due.ts"
import { type JudgeState, readJudgeState, refreshJudgeState } from "../../projections/jobs/judge-state.ts"
import { catchUpAsOf } from "../../projections/jobs/queue.ts"
import { planLimitAt } from "../../projections/status/job-health.ts"
import { statusProjection } from "../../projections/status/status.ts"
import { Store } from "../../projections/store/store.ts"
import { Model } from "../model/model.ts"
import type { Lease } from "../supervise/lease.ts"
import { runPass } from "../supervise/run-pass.ts"
import { loadTask, makePlanner, type Plan } from "./planner.ts"
import type { Reach } from "./queue.ts"
import { type Pass, runTask, type TaskOutcome } from "./run-task.ts"
import type { Task, Waiting } from "./stage.ts"

/** With this many failures in a row, the fault is the model's and not any one session's. */
const FAILURES_TO_GIVE_UP = 4
/** When this many requests are too large for what is left of the budget, a pass stops looking for a smaller one. */
const UNAFFORDABLE_TO_GIVE_UP = 200

export class JudgeFailed extends Schema.TaggedError<JudgeFailed>()("JudgeFailed", {
  why: FailureCause,
  message: Schema.String,
}) {}

export interface JudgeOutcome {
  readonly answered: number
  readonly failed: number
  /** Requests in the exchange folder that have no reply yet. */
  readonly waiting: number
  readonly stoppedBy: "off" | "budget" | "deadline" | null
}

type Failure = Extract<TaskOutcome, { readonly kind: "failed" }>
type OnProgress = (answered: number) => Effect.Effect<void, never, Store>

const failedWith = ({ why, detail }: Failure): JudgeFailed =>
  new JudgeFailed({ why, message: describeFailure(why, detail) })

const keyOf = ({ recipe }: Waiting<Task>): string => digest(JSON.stringify(recipe))

/**
 * The requests to make together next: all that wait for an exchange, and otherwise the first that can be afforded.
 * `costs` keeps what each would reserve, so that one which is too large is not built again for every wave.
 */
const nextWave = Effect.fnUntraced(function* (plan: Plan, tried: ReadonlySet<string>, costs: Map<string, number>) {
  const model = yield* Model
  const untried = Stream.filter(plan.waiting, (request) => !tried.has(keyOf(request)))
  const unaffordable: Array<number> = []
  if (model.transport === "exchange") return { wave: yield* Stream.runCollect(untried), unaffordable }

  const wave: Array<Waiting<Task>> = []
  const left = tokensLeft(plan.state.status, yield* Clock.currentTimeMillis)
  const consider = Effect.fnUntraced(function* (request: Waiting<Task>) {
    const known = costs.get(keyOf(request)) ?? 0
    const task = known > left ? undefined : yield* loadTask(request)
    const tokens = task ? model.worstCase(task.request) : known
    costs.set(keyOf(request), tokens)
    if (tokens > left) unaffordable.push(tokens)
    else wave.push(task ? { ...request, load: Effect.succeed(task) } : request)
    return wave.length < plan.state.settings["judge.concurrency"] && unaffordable.length < UNAFFORDABLE_TO_GIVE_UP
  })
  yield* Stream.runForEachWhile(untried, consider)
  return { wave, unaffordable }
})

/** Why a paid pass must make no more calls, whatever they would cost. */
const reasonToStop = Effect.fnUntraced(function* ({ status, settings }: JudgeState, isFirst: boolean) {
  const now = yield* Clock.currentTimeMillis
  if (!settings["judge.enabled"]) return "off"
  const limit = planLimitAt(status.jobs.judge, now)
  if (limit) return yield* new JudgeFailed({ why: "overage", message: describeFailure("overage", limit.detail) })
  // A call that the deadline cut short would cost its whole reservation.
  const lastStart = (status.jobs.judge.holder?.deadline ?? 0) - settings["judge.timeoutSeconds"] * 1000
  return !isFirst && now > lastStart ? "deadline" : null
})

/** Reads what is unread, a few requests at a time, until the work, the budget or the time runs out. */
const judgePass = Effect.fnUntraced(function* (lease: Lease, reach: Reach, onProgress: OnProgress) {
  let state = yield* readJudgeState
  if (state.judge.catchUp === null) {
    const { members, since } = catchUpAsOf(state, yield* Clock.currentTimeMillis)
    yield* lease.append({ events: [{ _tag: "CatchUpFrozen", members, since }], sync: true })
  }
  const currentState = Effect.gen(function* () {
    state = yield* refreshJudgeState(state)
    return state
  })
  const pass: Pass = { lease, budget: Semaphore.makeUnsafe(1), currentState }
  const run = Effect.fnUntraced(function* (request: Waiting<Task>) {
    const task = yield* loadTask(request)
    const outcome: TaskOutcome = task ? yield* runTask(pass, task) : { kind: "dropped" }
    return { request, outcome }
  })

  // Bad reply files cost nothing, and say nothing about the others.
  const isExchange = (yield* Model).transport === "exchange"
  const makePlan = makePlanner(reach)
  const tried = new Set<string>()
  const costs = new Map<string, number>()
  const setBack = new Set([...state.judge.threads.values()].flatMap((one) => (one.setbacks > 0 ? one.thread : [])))
  const counts = { answered: 0, failed: 0, waiting: 0, dropped: 0, put_off: 0 }
  let stoppedBy: JudgeOutcome["stoppedBy"] = null
  let failuresInARow: Array<Failure> = []
  let wasEmpty = false

  for (;;) {
    const plan: Plan = yield* makePlan(wasEmpty ? "afresh" : "if changed")
    const { wave, unaffordable } = yield* nextWave(plan, tried, costs)
    for (const event of plan.settled) yield* lease.append({ events: [event] })
    if (plan.settled.length > 0) continue
    const isEmpty = wave.length + unaffordable.length === 0
    // Time alone can make a session due, so the pass looks at all of them once more before it ends.
    if (isEmpty && wasEmpty) break
    wasEmpty = isEmpty
    if (isEmpty) continue
    stoppedBy = isExchange ? null : yield* reasonToStop(yield* currentState, tried.size === 0)
    if (stoppedBy === null && wave.length === 0) {
      const day = localDay(yield* Clock.currentTimeMillis)
      yield* lease.append({ events: [{ _tag: "BudgetReached", day, tokens: Math.min(...unaffordable) }] })
      stoppedBy = "budget"
    }
    if (stoppedBy !== null) break

    const results = yield* Effect.forEach(wave, run, { concurrency: isExchange ? 1 : "unbounded" })
    for (const { request, outcome } of results) {
      counts[outcome.kind] += 1
      // Settling the others may leave room for a request that did not fit beside their reservations.
      if (outcome.kind !== "put_off") tried.add(keyOf(request))
      if (outcome.kind === "answered") failuresInARow = []
      if (outcome.kind === "failed") failuresInARow.push(outcome)
    }
    // An error that comes back for the same sessions, while others are answered, is not the API's or the account's.
    const isItsOwn = ({ threads }: Waiting<Task>, { why }: Failure): boolean =>
      isOfUnknownReach(why) && counts.answered > 0 && threads.every((thread) => setBack.has(thread))
    const failures = results.flatMap(({ request, outcome }) =>
      outcome.kind === "failed" && !isItsOwn(request, outcome) ? outcome : [],
    )
    const fatal = failures.find(({ isFatal }) => isFatal) ?? (!isExchange && failuresInARow[FAILURES_TO_GIVE_UP - 1])
    if (fatal) return yield* failedWith(fatal)
    if (results.some(({ outcome }) => outcome.kind === "answered")) yield* onProgress(counts.answered)
  }

  const { answered, failed, waiting } = counts
  const [failure] = failuresInARow
  if (failure && answered === 0) return yield* failedWith(failure)
  return { answered, failed, waiting, stoppedBy } satisfies JudgeOutcome
})

/** One pass of the judge under its lease. */
export const runJudge = Effect.fnUntraced(function* (
  lease: Lease,
  model: Model["Service"],
  reach: Reach,
  onProgress: OnProgress = () => Effect.void,
) {
  const { failures } = (yield* (yield* Store).read(statusProjection)).jobs.judge
  // A pass that asked no model says nothing of its health: it neither starts a backoff nor lifts a hold.
  const isInconclusive = (exit: Exit.Exit<JudgeOutcome, unknown>): boolean =>
    model.transport === "exchange"
      ? Exit.isFailure(exit) || failures.length > 0
      : Exit.isSuccess(exit) && exit.value.stoppedBy !== null && exit.value.answered === 0
  const pass = judgePass(lease, reach, onProgress).pipe(Effect.provideService(Model, model))
  return yield* runPass("judge", lease, pass, isInconclusive)
})
