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
import type { AnyStage, Task, Waiting } from "./stage.ts"
import { CLOSING_STAGES, OPENING_STAGES, STAGES } from "./stages.ts"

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

interface Done {
  readonly request: Waiting<Task>
  readonly outcome: TaskOutcome
}

/** What the stages of one pass share. */
interface Run extends Pass {
  readonly reach: Reach
  readonly tried: Set<string>
  readonly counts: Record<TaskOutcome["kind"], number>
  readonly onProgress: OnProgress
}

const runRequest = Effect.fnUntraced(function* (pass: Pass, request: Waiting<Task>) {
  const task = yield* loadTask(request)
  const outcome: TaskOutcome = task ? yield* runTask(pass, task) : { kind: "dropped" }
  return { request, outcome } satisfies Done
})

/**
 * Makes the requests of some stages, a few at a time, until the work, the budget or the time runs out, or `mayGoOn`
 * says no after a wave. `shortfall` is what the smallest request that could not be afforded would have reserved.
 */
const runStages = Effect.fnUntraced(function* (
  run: Run,
  stages: ReadonlyArray<AnyStage>,
  mayGoOn: (wave: ReadonlyArray<Done>) => Effect.Effect<boolean, JudgeFailed>,
) {
  const { lease, tried, counts } = run
  const isExchange = (yield* Model).transport === "exchange"
  const makePlan = makePlanner(run.reach, stages)
  const costs = new Map<string, number>()
  const ended = (stoppedBy: JudgeOutcome["stoppedBy"], shortfall?: number) => ({ stoppedBy, shortfall })
  let wasEmpty = false

  for (;;) {
    const plan: Plan = yield* makePlan(wasEmpty ? "afresh" : "if changed")
    const { wave, unaffordable } = yield* nextWave(plan, tried, costs)
    for (const event of plan.settled) yield* lease.append({ events: [event] })
    if (plan.settled.length > 0) continue
    const isEmpty = wave.length + unaffordable.length === 0
    // Time alone can make a session due, so the pass looks at all of them once more before it ends.
    if (isEmpty && wasEmpty) return ended(null)
    wasEmpty = isEmpty
    if (isEmpty) continue
    const reason = isExchange ? null : yield* reasonToStop(yield* run.currentState, tried.size === 0)
    if (reason !== null) return ended(reason)
    if (wave.length === 0) return ended("budget", Math.min(...unaffordable))

    const results = yield* Effect.forEach(wave, (request) => runRequest(run, request), {
      concurrency: isExchange ? 1 : "unbounded",
    })
    for (const { request, outcome } of results) {
      counts[outcome.kind] += 1
      // Settling the others may leave room for a request that did not fit beside their reservations.
      if (outcome.kind !== "put_off") tried.add(keyOf(request))
    }
    if (!(yield* mayGoOn(results))) return ended(null)
    if (results.some(({ outcome }) => outcome.kind === "answered")) yield* run.onProgress(counts.answered)
  }
})

/** The failures since the last answer, given those from before a wave. */
const failuresAfter = (before: ReadonlyArray<Failure>, wave: ReadonlyArray<Done>): ReadonlyArray<Failure> => {
  const lastAnswer = wave.findLastIndex(({ outcome }) => outcome.kind === "answered")
  const since = wave.slice(lastAnswer + 1).flatMap(({ outcome }) => (outcome.kind === "failed" ? outcome : []))
  return lastAnswer < 0 ? [...before, ...since] : since
}

/** Turns what is unread into findings. A fault of the model or the account fails the pass. */
const readSessions = Effect.fnUntraced(function* (run: Run, { judge }: JudgeState) {
  // Bad reply files cost nothing, and say nothing about the others.
  const isExchange = (yield* Model).transport === "exchange"
  const setBack = new Set([...judge.threads.values()].flatMap((one) => (one.setbacks > 0 ? one.thread : [])))
  const answeredBefore = run.counts.answered
  // An error that comes back for the same sessions, while others are answered, is not the API's or the account's.
  const isItsOwn = ({ threads, subjects = threads }: Waiting<Task>, { why }: Failure): boolean =>
    isOfUnknownReach(why) && run.counts.answered > answeredBefore && subjects.every((thread) => setBack.has(thread))
  let inARow: ReadonlyArray<Failure> = []
  const ending = yield* runStages(run, STAGES, (wave) => {
    inARow = failuresAfter(inARow, wave)
    const failures = wave.flatMap(({ request, outcome }) =>
      outcome.kind === "failed" && !isItsOwn(request, outcome) ? outcome : [],
    )
    const fatal = failures.find(({ isFatal }) => isFatal) ?? (!isExchange && inARow[FAILURES_TO_GIVE_UP - 1])
    return fatal ? Effect.fail(failedWith(fatal)) : Effect.succeed(true)
  })
  return { ...ending, failure: run.counts.answered === answeredBefore ? inARow[0] : undefined }
})

/** The findings stand without these stages, so a fault only ends them. */
const runOptional = Effect.fnUntraced(function* (run: Run, stages: ReadonlyArray<AnyStage>) {
  const isExchange = (yield* Model).transport === "exchange"
  let inARow: ReadonlyArray<Failure> = []
  const running = runStages(run, stages, (wave) => {
    inARow = failuresAfter(inARow, wave)
    // More timeouts would use up the time that the pass has for its other stages.
    const isFatal = wave.some(
      ({ outcome }) => outcome.kind === "failed" && (outcome.isFatal || outcome.why === "timeout"),
    )
    return Effect.succeed(!isFatal && (isExchange || inARow.length < FAILURES_TO_GIVE_UP))
  })
  // A plan's limit is in the log by now, and keeps the next pass from calling.
  return yield* Effect.catchTag(running, "JudgeFailed", () => Effect.undefined)
})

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
  const counts = { answered: 0, failed: 0, waiting: 0, dropped: 0, put_off: 0 }
  const run: Run = { lease, budget: Semaphore.makeUnsafe(1), currentState, reach, tried: new Set(), counts, onProgress }

  const opening = yield* runOptional(run, OPENING_STAGES)
  const reading = yield* readSessions(run, state)
  // A closing request is small, and may fit in a budget that has no room left for reading.
  const mayClose = !reading.failure && (reading.stoppedBy === null || reading.stoppedBy === "budget")
  const closing = mayClose ? yield* runOptional(run, CLOSING_STAGES) : undefined
  const tokens = reading.shortfall ?? closing?.shortfall ?? opening?.shortfall
  if (tokens !== undefined)
    yield* lease.append({ events: [{ _tag: "BudgetReached", day: localDay(yield* Clock.currentTimeMillis), tokens }] })
  if (reading.failure) return yield* failedWith(reading.failure)
  const { answered, failed, waiting } = counts
  return {
    answered,
    failed,
    waiting,
    stoppedBy: reading.stoppedBy ?? closing?.stoppedBy ?? opening?.stoppedBy ?? null,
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
  // A pass that asked no model, or only failed to group, says nothing of its health:
  // it neither starts a backoff nor lifts a hold.
  const isInconclusive = (exit: Exit.Exit<JudgeOutcome, unknown>): boolean =>
    model.transport === "exchange"
      ? Exit.isFailure(exit) || failures.length > 0
      : Exit.isSuccess(exit) && exit.value.answered === 0 && (exit.value.stoppedBy !== null || exit.value.failed > 0)
  const pass = judgePass(lease, reach, onProgress).pipe(Effect.provideService(Model, model))
  return yield* runPass("judge", lease, pass, isInconclusive)
})
