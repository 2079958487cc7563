import * as Clock from "effect/Clock"
import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import { NOTICE_SHOWN } from "../../../events/control-events.ts"
import type { FailureCause } from "../../../events/judge-events.ts"
import { absolutePath } from "../../../events/store-paths.ts"
import { payerOf } from "../../../pipeline/claude-code/settings/payer.ts"
import { ChooseModel } from "../../../pipeline/judge/choose-model.ts"
import { type JudgeOutcome, runJudge } from "../../../pipeline/judge/judge-pass.ts"
import { exchangeModel } from "../../../pipeline/model/exchange.ts"
import { claimWhenFree } from "../../../pipeline/supervise/run-pass.ts"
import { tokensLeft } from "../../../projections/jobs/due.ts"
import { type JudgeState, readJudgeState } from "../../../projections/jobs/judge-state.ts"
import { listFindings } from "../../../projections/queries/findings.ts"
import { isHeld } from "../../../projections/status/job-health.ts"
import { statusProjection } from "../../../projections/status/status.ts"
import { Store } from "../../../projections/store/store.ts"
import { refuse } from "../../actions/refusal.ts"
import { withStore } from "../../actions/with-store.ts"
import { hint } from "../../hints/hint.ts"
import { judgeNotice } from "../../views/notice.ts"
import { describeOtherRoute, otherRoutesOf } from "../../views/other-routes.ts"
import { counted, grouped } from "../../views/words.ts"
import { jsonFlag, textFlag } from "../flags.ts"
import { aside, printJson, say } from "../output.ts"
import { scanNow } from "./scan.ts"

/** The catch-up is frozen from what has been scanned, so there must have been a scan. */
export const scanIfNever = Effect.gen(function* () {
  if ((yield* (yield* Store).read(statusProjection)).jobs.history.finishedAt === null) yield* scanNow([])
})

const clearToSpend = Effect.fnUntraced(function* ({ status, settings }: JudgeState) {
  if (!settings["judge.enabled"]) return yield* refuse(`The judge is off. Turn it on with ${hint("judge on")}.`)
  if (isHeld(status.jobs.judge)) {
    const cause = status.jobs.judge.failures.at(-1)?.cause
    return yield* refuse(`The judge is on hold after three paid failures (${cause}). Lift it with ${hint("judge on")}.`)
  }
  const [left, needed] = [tokensLeft(status, yield* Clock.currentTimeMillis), settings["judge.minimumTokens"]]
  if (left < needed) {
    const advice = `Wait until tomorrow, or raise judge.dailyTokens with ${hint("config set")}.`
    return yield* refuse(
      `Only ${grouped(left)} of today's tokens are left, and a pass needs ${grouped(needed)}. ${advice}`,
    )
  }
})

/** Who pays depends on the shell's environment, so it is said every time. */
const announce = Effect.fnUntraced(function* ({ status, settings }: JudgeState) {
  if (status.noticeShown)
    return yield* aside(`Asking ${settings["judge.model"]}, billed to ${payerOf(settings).description}.`)
  yield* aside(judgeNotice(settings, hint("judge off")))
  yield* (yield* Store).record(NOTICE_SHOWN)
})

const describe = ({ answered, failed, waiting, stoppedBy }: JudgeOutcome, findings: number, folder?: string): string =>
  [
    answered + failed + waiting === 0 && stoppedBy === null && "Nothing is waiting to be read.",
    answered > 0 && `Read ${counted(answered, "answer")}, giving ${counted(findings, "new finding")}.`,
    failed > 0 && `${counted(failed, "request")} failed: ${hint("judge status")} says why.`,
    waiting > 0 &&
      `${counted(waiting, "request")} in ${folder} ${waiting === 1 ? "awaits" : "await"} a <hash>.reply.json; then run this again.`,
    stoppedBy === "deadline" && "It stopped at a pass's time limit: run it again for the rest.",
    stoppedBy === "off" && "It stopped because the judge was turned off.",
    stoppedBy === "budget" &&
      `It stopped because the next request could pass today's limit: ${hint("judge status")} says how much it needs.`,
  ]
    .filter(Boolean)
    .join(" ")

const MEND_IT = "Mend that, and run this again."
const TRY_AGAIN = "Run this again, or set another judge.model."
const NEXT_STEPS: Readonly<Record<FailureCause, string>> = {
  login: "Check the key, or sign in with /login in Claude Code, and run this again.",
  billing: "Check the account's credit and limits, and run this again.",
  rate_limit: "Run this again later.",
  unavailable: "Check the connection, or run this again later.",
  timeout: "Run this again, or raise judge.timeoutSeconds.",
  unredacted: "Run this again: a session that fails twice is set aside.",
  overage: `Run this again once the limit has reset. If you have changed account or plan, run ${hint("judge on")} first.`,
  content: "Run this again: a session that fails twice is set aside.",
  setup: MEND_IT,
  refusal: TRY_AGAIN,
  cut_off: TRY_AGAIN,
  malformed: TRY_AGAIN,
  rejected: TRY_AGAIN,
}

/** The model's own findings, and the breaks that stand on its word. */
const readJudgedIds = Effect.map(listFindings, (all) => all.flatMap(({ id, method }) => (method === "free" ? [] : id)))

const runNow = Effect.fnUntraced(function* (exchange: string | undefined, json: boolean) {
  yield* scanIfNever
  const before = yield* readJudgeState
  // It would freeze an empty catch-up, and no past session could ever be read.
  if (before.sessions.all.length === 0) return yield* refuse(`No sessions have been read. Run ${hint("scan")} first.`)
  if (exchange === "") return yield* refuse("Give --exchange a folder for the requests and replies.")
  if (exchange === undefined) yield* clearToSpend(before)
  const folder = exchange === undefined ? undefined : absolutePath(exchange)

  const lease = yield* claimWhenFree("judge", aside("Waiting for the pass that is already running…"))
  const current = yield* readJudgeState
  if (folder === undefined) {
    // The pass that was waited for may have spent the budget, or put the judge on hold.
    const release = Effect.ignore(lease.append({ events: [{ _tag: "PassInterrupted", job: "judge" }] }))
    yield* Effect.onError(clearToSpend(current), () => release)
    yield* announce(current)
  }
  const known = new Set(yield* readJudgedIds)
  const payer = payerOf(current.settings)
  const model = folder === undefined ? (yield* ChooseModel)(current.settings, payer) : exchangeModel(folder)
  const route = folder === undefined ? payer.passRoute : "exchange"
  const progress = (answered: number) => (folder ? Effect.void : aside(`${counted(answered, "request")} answered…`))
  const outcome = yield* runJudge(lease, model, { turns: "everything", route }, progress).pipe(
    Effect.catchTag("JudgeFailed", ({ why, message }) => {
      const step = folder === undefined ? NEXT_STEPS[why] : MEND_IT
      return refuse(`The judge failed: ${message.replace(/[.\s]+$/, "")}. Nothing was lost. ${step}`)
    }),
  )
  const after = yield* readJudgeState
  const findings = (yield* readJudgedIds).filter((id) => !known.has(id)).length
  const elsewhere = route === "exchange" ? [] : otherRoutesOf(after, yield* Clock.currentTimeMillis, route)
  if (json) return yield* printJson({ ...outcome, findings })
  yield* say([describe(outcome, findings, folder), ...elsewhere.map(describeOtherRoute)].join(" "))
})

const exchange = textFlag("exchange", "DIR", "Call no model: trade requests and replies as files")

export const run = Command.make("run", { exchange, json: jsonFlag }, ({ exchange, json }) =>
  withStore(runNow(exchange, json)),
).pipe(Command.withDescription("Run one pass now, due or not"))
