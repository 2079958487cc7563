import type { Gate } from "../../events/judge-events.ts"
import { isoTime } from "../coverage.ts"
import type { History } from "../history.ts"
import { isHeld } from "../job-health.ts"
import { spentOn } from "../status.ts"
import { FAILURE_CAUSES } from "./causes.ts"
import { localDay } from "./due.ts"
import { isSetAside, pendingRecords, unreadThreads } from "./queue.ts"

/** What `judge status --json` prints, beside how the model is reached. */
export interface JudgeReport {
  readonly enabled: boolean
  readonly state: "off" | "running" | "held" | "failing" | "idle"
  readonly tokensToday: number
  readonly dailyTokens: number
  /** `unread` counts sessions with turns still to be sent; `total` also counts those that never will be. */
  readonly sessions: { readonly judged: number; readonly unread: number; readonly total: number }
  readonly pendingRecords: number
  readonly lastFinishedAt: string | null
  readonly failure: { readonly cause: string; readonly paidFailures: number; readonly retryAt: string | null } | null
  /** Sessions that could not be read. None of them counts as "nothing found". */
  readonly troubled: ReadonlyArray<{ readonly sessionId: string; readonly cause: string; readonly setAside: boolean }>
  readonly rejected: Readonly<Partial<Record<Gate, number>>>
  /** How the user's own answers went, over all model findings. */
  readonly answers: {
    readonly shown: number
    readonly wrong: number
    readonly notAgent: number
    readonly hidden: number
  }
}

export const judgeReportOf = (history: History, now: number): JudgeReport => {
  const { status, settings, judge, sessions } = history
  const health = status.jobs.judge
  const failure = health.failures.at(-1)
  const read = sessions.all.filter(({ turns }) => turns > 0)
  const findings = history.findings.filter(({ method }) => method === "model")
  const answered = (answer: string): number => findings.filter((finding) => finding.answer === answer).length
  const working = health.holder ? "running" : isHeld(health) ? "held" : failure ? "failing" : "idle"
  return {
    enabled: settings["judge.enabled"],
    state: settings["judge.enabled"] ? working : "off",
    tokensToday: spentOn(status, localDay(now)),
    dailyTokens: settings["judge.dailyTokens"],
    sessions: {
      judged: read.filter(({ threads }) => threads.some((thread) => judge.threads.get(thread)?.judgedAt != null))
        .length,
      unread: new Set(unreadThreads(history, now).map(({ session }) => session)).size,
      total: read.length,
    },
    pendingRecords: pendingRecords(history).length,
    lastFinishedAt: isoTime(health.finishedAt ?? 0),
    failure: failure
      ? { cause: failure.cause, paidFailures: health.paidFailures, retryAt: isoTime(health.retryAt ?? 0) }
      : null,
    troubled: [...judge.threads.values()].flatMap(({ thread, strikes, failure: last, unavailable }) => {
      // A fault of the whole job is reported once, as its failure.
      const isOwn = last !== null && (strikes > 0 || !failure)
      const cause =
        unavailable?.cause ?? (isOwn ? [FAILURE_CAUSES[last.cause], last.detail].filter(Boolean).join(": ") : undefined)
      const sessionId = sessions.ofThread.get(thread)?.id
      return cause && sessionId ? [{ sessionId, cause, setAside: isSetAside(history, thread) }] : []
    }),
    rejected: Object.fromEntries(judge.rejected),
    answers: {
      shown: findings.length,
      wrong: answered("wrong"),
      notAgent: answered("not-agent"),
      hidden: answered("hide"),
    },
  }
}
