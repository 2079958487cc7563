import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Schema from "effect/Schema"
import * as Semaphore from "effect/Semaphore"
import { FailureCause } from "../../events/judge-events.ts"
import { describeFailure, isOfUnknownReach } from "../../projections/jobs/causes.ts"
import { localDay, tokensLeft } from "../../projections/jobs/due.ts"
import { readJudgeState } from "../../projections/jobs/judge-state.ts"
import { catchUpAsOf } from "../../projections/jobs/queue.ts"
import { briefHooks } from "../../projections/queries/brief-hooks.ts"
import { planLimitAt } from "../../projections/status/job-health.ts"
import { settingsOf } from "../../projections/status/settings.ts"
import { statusProjection } from "../../projections/status/status.ts"
import { Store } from "../../projections/store/store.ts"
import { Model } from "../model/model.ts"
import type { Lease } from "../supervise/lease.ts"
import { runPass } from "../supervise/run-pass.ts"
import type { Task } from "./plan.ts"
import { makePlanner, type Reach } from "./planner.ts"
import { runTask, type TaskOutcome } from "./run-task.ts"

/** With this many failures in a row, the fault is the model's and not any one session's. */
const FAILURES_TO_GIVE_UP = 4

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

/** The requests to make together next, or why there will be no more. */
const nextWave = Effect.fnUntraced(function* (lease: Lease, tasks: ReadonlyArray<Task>, isFirst: boolean) {
  const model = yield* Model
  const now = yield* Clock.currentTimeMillis
  const status = yield* (yield* Store).read(statusProjection)
  const settings = settingsOf(status)
  if (model.transport === "exchange") return tasks
  if (!settings["judge.enabled"]) return "off"
  const limit = planLimitAt(status.jobs.judge, now)
  if (limit) return yield* new JudgeFailed({ why: "overage", message: describeFailure("overage", limit.detail) })
  // A call that the deadline cut short would cost its whole reservation.
  const lastStart = (status.jobs.judge.holder?.deadline ?? 0) - settings["judge.timeoutSeconds"] * 1000
  if (!isFirst && now > lastStart) return "deadline"

  const affordable = tasks.filter(({ request }) => model.worstCase(request) <= tokensLeft(status, now))
  if (affordable.length > 0) return affordable.slice(0, settings["judge.concurrency"])
  const tokens = Math.min(...tasks.map(({ request }) => model.worstCase(request)))
  yield* lease.append({ events: [{ _tag: "BudgetReached", day: localDay(now), tokens }] })
  return "budget"
})

/** Reads what is unread, a few requests at a time, until the work, the budget or the time runs out. */
const judgePass = Effect.fnUntraced(function* (lease: Lease, reach: Reach, onProgress: OnProgress) {
  const state = yield* readJudgeState
  if (state.judge.catchUp === null) {
    const { members, since } = catchUpAsOf(state, yield* Clock.currentTimeMillis)
    yield* lease.append({ events: [{ _tag: "CatchUpFrozen", members, since }], sync: true })
  }

  // Bad reply files cost nothing, and say nothing about the others.
  const isExchange = (yield* Model).transport === "exchange"
  const plan = makePlanner(reach)
  const budget = Semaphore.makeUnsafe(1)
  const tried = new Set<string>()
  const setBack = new Set([...state.judge.threads.values()].flatMap((one) => (one.setbacks > 0 ? one.thread : [])))
  const outcomes: Array<TaskOutcome> = []
  const count = (kind: TaskOutcome["kind"]): number => outcomes.filter((outcome) => outcome.kind === kind).length
  let stoppedBy: JudgeOutcome["stoppedBy"] = null
  let failuresInARow: Array<Failure> = []

  while (stoppedBy === null) {
    const { settled, tasks } = yield* plan
    for (const event of settled) yield* lease.append({ events: [event] })
    if (settled.length > 0) continue
    const untried = tasks.filter(({ request }) => !tried.has(request.hash))
    if (untried.length === 0) break
    const wave = yield* nextWave(lease, untried, tried.size === 0)
    if (typeof wave === "string") {
      stoppedBy = wave
      break
    }

    const results = yield* Effect.forEach(
      wave,
      (task) => Effect.map(runTask(lease, budget, task), (outcome) => ({ task, outcome })),
      { concurrency: isExchange ? 1 : "unbounded" },
    )
    for (const { task, outcome } of results) {
      outcomes.push(outcome)
      // Settling the others may leave room for a request that did not fit beside their reservations.
      if (outcome.kind !== "put_off") tried.add(task.request.hash)
      if (outcome.kind === "answered") failuresInARow = []
      if (outcome.kind === "failed") failuresInARow.push(outcome)
    }
    // An error that comes back for the same sessions, while others are answered, is not the API's or the account's.
    const isItsOwn = ({ threads }: Task, { why }: Failure): boolean =>
      isOfUnknownReach(why) && count("answered") > 0 && threads.every((thread) => setBack.has(thread))
    const failures = results.flatMap(({ task, outcome }) =>
      outcome.kind === "failed" && !isItsOwn(task, outcome) ? outcome : [],
    )
    const fatal = failures.find(({ isFatal }) => isFatal) ?? (!isExchange && failuresInARow[FAILURES_TO_GIVE_UP - 1])
    if (fatal) return yield* failedWith(fatal)
    if (results.some(({ outcome }) => outcome.kind === "answered")) yield* onProgress(count("answered"))
  }

  const [failure] = failuresInARow
  if (failure && count("answered") === 0) return yield* failedWith(failure)
  return {
    answered: count("answered"),
    failed: count("failed"),
    waiting: count("waiting"),
    stoppedBy,
  } satisfies JudgeOutcome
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
  const pass = judgePass(lease, reach, onProgress).pipe(
    Effect.provideService(Model, model),
    Effect.ensuring(briefHooks),
  )
  return yield* runPass("judge", lease, pass, isInconclusive)
})
