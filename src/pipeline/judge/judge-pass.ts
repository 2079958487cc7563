import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Semaphore from "effect/Semaphore"
import { readHistory } from "../../projections/history.ts"
import { FAILURE_CAUSES } from "../../projections/judge/causes.ts"
import { catchUpMembers } from "../../projections/judge/queue.ts"
import type { Store } from "../../projections/store.ts"
import type { Lease } from "../supervise/lease.ts"
import { makePlanner, type Reach } from "./planner.ts"
import { runTask, type TaskOutcome } from "./run-task.ts"

/** With this many failures in a row, the fault is the model's and not any one session's. */
const FAILURES_TO_GIVE_UP = 4

export class JudgeFailed extends Schema.TaggedError<JudgeFailed>()("JudgeFailed", { message: Schema.String }) {}

export interface JudgeOutcome {
  readonly answered: number
  readonly failed: number
  /** Requests in the exchange folder that have no reply yet. */
  readonly waiting: number
  readonly stoppedBy: "off" | "budget" | null
}

type Failure = Extract<TaskOutcome, { readonly kind: "failed" }>

const failedWith = ({ why, detail }: Failure): JudgeFailed =>
  new JudgeFailed({ message: detail ? `${FAILURE_CAUSES[why]}: ${detail}` : FAILURE_CAUSES[why] })

/** Reads what is unread, a few requests at a time, until the work or the budget runs out. */
export const judgePass = Effect.fnUntraced(function* (
  lease: Lease,
  reach: Reach,
  onProgress: (answered: number) => Effect.Effect<void, never, Store> = () => Effect.void,
) {
  const history = yield* readHistory
  if (history.judge.catchUp === null) {
    yield* lease.append({ events: [{ _tag: "CatchUpFrozen", members: catchUpMembers(history) }], sync: true })
  }

  const plan = makePlanner(reach)
  const budget = Semaphore.makeUnsafe(1)
  const tried = new Set<string>()
  const outcomes: Array<TaskOutcome> = []
  const count = (kind: TaskOutcome["kind"]): number => outcomes.filter((outcome) => outcome.kind === kind).length
  let stoppedBy: JudgeOutcome["stoppedBy"] = null
  let failuresInARow: Array<Failure> = []

  while (stoppedBy === null) {
    const { settled, tasks } = yield* plan
    for (const event of settled) yield* lease.append({ events: [event] })
    const wave = tasks.filter(({ request }) => !tried.has(request.hash)).slice(0, history.settings["judge.concurrency"])
    if (wave.length === 0 && settled.length === 0) break

    const results = yield* Effect.forEach(
      wave,
      (task) => Effect.map(runTask(lease, budget, task), (outcome) => ({ task, outcome })),
      { concurrency: "unbounded" },
    )
    for (const { task, outcome } of results) {
      outcomes.push(outcome)
      // Settling the others may leave room for a request that did not fit beside their reservations.
      if (outcome.kind !== "over_budget") tried.add(task.request.hash)
      if (outcome.kind === "answered") failuresInARow = []
      if (outcome.kind === "failed") failuresInARow.push(outcome)
    }
    const failures = results.flatMap(({ outcome }) => (outcome.kind === "failed" ? outcome : []))
    const fatal = failures.find(({ isFatal }) => isFatal) ?? failuresInARow[FAILURES_TO_GIVE_UP - 1]
    if (fatal) return yield* failedWith(fatal)
    if (results.some(({ outcome }) => outcome.kind === "off")) stoppedBy = "off"
    else if (results.length > 0 && results.every(({ outcome }) => outcome.kind === "over_budget")) stoppedBy = "budget"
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
