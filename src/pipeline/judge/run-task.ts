import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type * as Semaphore from "effect/Semaphore"
import type { Event } from "../../events/event.ts"
import type { FailureCause } from "../../events/judge-events.ts"
import { MAX_COMMIT_BYTES } from "../../events/log/envelope.ts"
import type { LogError } from "../../events/log/event-log.ts"
import { newId } from "../../events/log/event-log.ts"
import { localDay, tokensLeft } from "../../projections/jobs/due.ts"
import type { JudgeState } from "../../projections/jobs/judge-state.ts"
import { planLimitAt } from "../../projections/status/job-health.ts"
import { Store } from "../../projections/store/store.ts"
import { CallWatch, Model, ModelFailed, wholeText } from "../model/model.ts"
import { excerpt } from "../redaction/excerpt.ts"
import { hideHomeNames, redact } from "../redaction/redact.ts"
import type { Lease } from "../supervise/lease.ts"
import type { Task } from "./stage.ts"

const ANSWER_KEPT = 40_000
/** For the envelope, and the events that go with an answer. */
const SPARE_BYTES = 4000
const DETAIL_KEPT = 240
const EXCHANGE_SECONDS = 60

/** These may fail any request, so they end the pass. The rest may be the fault of the sessions in one request. */
const FAILS_EVERY_REQUEST: ReadonlyArray<FailureCause> = [
  "login",
  "billing",
  "rate_limit",
  "unavailable",
  "setup",
  "rejected",
  "overage",
]

export type TaskOutcome =
  /**
   * `dropped`: since it was planned, one of its sessions was excluded, or its transcript changed.
   * `put_off`: the judge was turned off or met a plan's limit, or the calls beside it left too little budget.
   */
  | { readonly kind: "answered" | "waiting" | "dropped" | "put_off" }
  | { readonly kind: "failed"; readonly why: FailureCause; readonly detail: string; readonly isFatal: boolean }

/** What the calls of one pass share. */
export interface Pass {
  readonly lease: Lease
  /** Lets one reservation be decided at a time. */
  readonly budget: Semaphore.Semaphore
  /** Reads the log to its end each time. */
  readonly currentState: Effect.Effect<JudgeState, LogError, Store>
}

const roomBeside = (events: ReadonlyArray<Event>): number =>
  MAX_COMMIT_BYTES - SPARE_BYTES - Buffer.byteLength(JSON.stringify(events))

const hasExcluded = (state: JudgeState, { threads }: Task): boolean =>
  threads.some((thread) => {
    const session = state.sessions.ofThread.get(thread)
    return !session || state.excluded.has(session)
  })

const maySpend = ({ settings, status }: JudgeState, now: number): boolean =>
  settings["judge.enabled"] && !planLimitAt(status.jobs.judge, now)

/** Checks all that may have changed since a call was planned, and makes its reservation durable. */
const reserve = Effect.fnUntraced(function* ({ lease, currentState }: Pass, task: Task, prepared: Event) {
  const model = yield* Model
  const state = yield* currentState
  if (hasExcluded(state, task)) return "dropped"
  const tokens = model.worstCase(task.request)
  if (model.transport === "exchange")
    return yield* Effect.as(lease.append({ events: [prepared] }), {
      reservation: undefined,
      day: undefined,
      seconds: EXCHANGE_SECONDS,
    })
  const now = yield* Clock.currentTimeMillis
  if (!maySpend(state, now) || tokens > tokensLeft(state.status, now)) return "put_off"
  const reservation = newId()
  const reserved: Event = {
    _tag: "TokensReserved",
    reservation,
    request: task.request.hash,
    tokens,
    day: localDay(now),
  }
  yield* lease.append({ events: [prepared, reserved], sync: true })
  return { reservation, day: localDay(now), seconds: state.settings["judge.timeoutSeconds"] }
})

/**
 * Asks the model, unless the call is withdrawn while the transport gets ready. That can take any time, if the process
 * is suspended, so the transport has all of it checked once more as its last step. A reservation is for one `day`.
 */
const askUnlessWithdrawn = Effect.fnUntraced(function* (
  { lease, currentState }: Pass,
  task: Task,
  day: string | undefined,
  seconds: number,
) {
  const store = yield* Store
  const isWanted = Effect.gen(function* () {
    const state = yield* currentState
    yield* lease.confirm
    const now = yield* Clock.currentTimeMillis
    return maySpend(state, now) && !hasExcluded(state, task) && localDay(now) === day
  }).pipe(
    Effect.provideService(Store, store),
    Effect.orElseSucceed(() => false),
  )
  let isWithdrawn = false
  const watch: CallWatch = {
    lastCheck: Effect.gen(function* () {
      isWithdrawn = !(yield* isWanted)
      if (isWithdrawn) return yield* new ModelFailed({ why: "setup", detail: "the call was withdrawn", tokens: 0 })
    }),
    // If the log cannot be written, the entry that follows the call fails too, and ends the pass.
    onPlanLimit: (limit) =>
      Effect.ignore(lease.append({ events: [{ _tag: "PlanLimitReached", job: "judge", ...limit }], sync: true })),
  }
  const timedOut = () => Effect.fail(new ModelFailed({ why: "timeout", detail: `no answer in ${seconds} s` }))
  yield* lease.confirm
  const asked = yield* (yield* Model)
    .ask(task.request)
    .pipe(
      Effect.provideService(CallWatch, watch),
      Effect.timeoutOrElse({ duration: seconds * 1000, orElse: timedOut }),
      Effect.result,
    )
  return { asked, isWithdrawn }
})

/** Makes one request and logs all that came of it. */
export const runTask = Effect.fnUntraced(function* (pass: Pass, task: Task) {
  const { lease, budget } = pass
  const model = yield* Model
  const { request, recipe, threads, subjects } = task
  const about = { request: request.hash, threads }
  const { transport, name } = model
  const prepared: Event = {
    _tag: "RequestPrepared",
    ...about,
    recipe,
    transport,
    model: name,
    characters: wholeText(request).length,
  }

  const fail = Effect.fnUntraced(function* (why: FailureCause, said: string, before: ReadonlyArray<Event> = []) {
    const isBadReply = transport === "exchange" && why === "malformed"
    const detail = excerpt(
      (isBadReply ? `${request.hash}.reply.json: ${said}` : said).replace(/\s+/g, " "),
      DETAIL_KEPT,
    )
    const isFatal = FAILS_EVERY_REQUEST.includes(why)
    const stage = recipe.stage === "describe" || recipe.stage === "label" ? undefined : recipe.stage
    // A bad reply file is mended in place, so its request must stay as it is.
    const strike = !isFatal && !isBadReply && stage === undefined
    yield* lease.append({
      events: [...before, { _tag: "RequestFailed", ...about, cause: why, detail, strike, subjects, stage }],
      sync: true,
    })
    const failed: TaskOutcome = { kind: "failed", why, detail, isFatal }
    return failed
  })
  const outcome = (kind: Exclude<TaskOutcome["kind"], "failed">): TaskOutcome => ({ kind })

  if (hideHomeNames(redact(request.prompt)) !== request.prompt) return yield* fail("unredacted", "")
  const offer = yield* Effect.result(model.offer(request))
  if (Result.isFailure(offer)) return yield* fail(offer.failure.why, offer.failure.detail)
  if (offer.success === "offered") yield* lease.append({ events: [prepared] })
  if (offer.success !== "ready") return outcome("waiting")

  const reserved = yield* budget.withPermit(reserve(pass, task, prepared))
  if (typeof reserved === "string") return outcome(reserved)
  const { reservation, day, seconds } = reserved
  const settled = (tokens: number | undefined): ReadonlyArray<Event> =>
    reservation === undefined || tokens === undefined ? [] : [{ _tag: "TokensSettled", reservation, tokens }]

  const { asked, isWithdrawn } = yield* askUnlessWithdrawn(pass, task, day, seconds)
  if (Result.isFailure(asked) && isWithdrawn)
    return yield* Effect.as(lease.append({ events: settled(asked.failure.tokens) }), outcome("put_off"))
  if (Result.isFailure(asked))
    return yield* fail(asked.failure.why, asked.failure.detail, settled(asked.failure.tokens))

  const { text, tokens } = asked.success
  const answered = (beside: ReadonlyArray<Event>): ReadonlyArray<Event> => {
    // Escaped as JSON, a character takes six bytes at most.
    const answer = excerpt(text, Math.min(ANSWER_KEPT, Math.floor(roomBeside(beside) / 6)))
    return [...settled(tokens), { _tag: "ModelAnswered", ...about, answer }, ...beside]
  }
  const read = task.read(text)
  if (Result.isFailure(read)) return yield* fail("malformed", read.failure, answered([]))
  if (roomBeside(read.success) < 0) return yield* fail("malformed", "it quoted more than can be stored", answered([]))
  // One commit, so that no crash leaves an answer paid for and its turns still unread.
  yield* lease.append({ events: answered(read.success), sync: true })
  return outcome("answered")
})
