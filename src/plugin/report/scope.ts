// What a reader needs to know to weigh the page. It names no file, as a file may be another project's.

import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { Finding } from "../../projections/findings/merge.ts"
import { DIMENSIONS } from "../../projections/findings/presets.ts"
import { readJudgeState } from "../../projections/jobs/judge-state.ts"
import { scopeOf as judgeScopeOf, unreadThreads } from "../../projections/jobs/queue.ts"
import type { Coverage } from "../../projections/queries/coverage.ts"
import type { Session } from "../../projections/sessions/sessions.ts"
import { settingsOf } from "../../projections/status/settings.ts"
import type { Status } from "../../projections/status/status.ts"
import type { Filters } from "../actions/query.ts"
import { commandAnywhere, shellCommand } from "../hints/hint.ts"
import { describeJudgedShare } from "../views/coverage.ts"
import { counted, day, grouped } from "../views/words.ts"
import type { Missing } from "./report-data.ts"

const withoutSessions = (status: Status, hasOthers: boolean, { asOf }: Filters): Missing => {
  if (hasOthers || asOf !== undefined)
    return {
      what: "No session that has been read falls within this report's filters.",
      nextStep: "Write it without them",
      command: commandAnywhere("report --all"),
    }
  return status.jobs.history.finishedAt == null
    ? { what: "No session has been read yet.", nextStep: "Read your history first", command: commandAnywhere("scan") }
    : {
        what: "The last scan found no sessions.",
        nextStep: "Work with Claude Code and scan again, or name the folder of its transcripts",
        command: commandAnywhere("scan --source DIR"),
      }
}

const withoutJudge = (status: Status): Missing => ({
  what: "Only the free checks have looked. Broken rules, misread requests and false claims take the judge.",
  ...(settingsOf(status)["judge.enabled"]
    ? { nextStep: "See what it would read and spend", command: commandAnywhere("judge status") }
    : { nextStep: "Turn it on", command: commandAnywhere("judge on") }),
})

interface StoreFacts {
  readonly status: Status
  /** Whether any session has been read, in this report or not. */
  readonly hasSessions: boolean
}

/** The first thing that keeps the page from being the whole story. */
export const missingFrom = (
  coverage: Coverage,
  { status, hasSessions }: StoreFacts,
  filters: Filters,
): Missing | null => {
  if (coverage.sessions === 0) return withoutSessions(status, hasSessions, filters)
  if (coverage.judged === 0) return withoutJudge(status)
  if (coverage.pending === 0) return null
  return { what: describeJudgedShare(coverage), nextStep: "See what waits", command: commandAnywhere("judge status") }
}

/** Sessions with turns that the judge is still to read. The coverage counts one as judged from its first part on. */
export const countUnread = Effect.fnUntraced(function* (sessions: ReadonlyArray<Session>) {
  const state = yield* readJudgeState
  const threads = unreadThreads(state, judgeScopeOf(state, yield* Clock.currentTimeMillis, "any_route"))
  const unread = new Set(threads.map(({ session }) => session))
  return sessions.filter(({ id }) => unread.has(id)).length
})

interface Unfinished {
  readonly unread: number
  /** Conversations that there was no time to read. */
  readonly cutShort: number
}

/** With nothing judged, or a later stage pending, `missingFrom` says so instead. */
const describeJudging = (coverage: Coverage, unread: number): string | false => {
  if (coverage.judged === 0 || coverage.pending > 0) return false
  if (unread === 0) return describeJudgedShare(coverage)
  return `The judge has begun on ${grouped(coverage.judged)} of them, and has yet to read ${grouped(unread)}, wholly or in part.`
}

export const scopeOf = (
  coverage: Coverage,
  { since, kind, asOf }: Filters,
  { unread, cutShort }: Unfinished,
): ReadonlyArray<string> =>
  [
    describeJudging(coverage, unread),
    kind !== undefined && `Only one kind is included: ${DIMENSIONS[kind].label.toLowerCase()}.`,
    since !== undefined && `Only what happened since ${day(since)} is included.`,
    asOf !== undefined && `It shows what was known on ${day(asOf)}.`,
    coverage.skippedLines > 0 && `${counted(coverage.skippedLines, "transcript line")} could not be read.`,
    cutShort > 0 &&
      `To be quick, it has only the quotes of ${counted(cutShort, "conversation")}: “${shellCommand("report")}” in a shell writes them all.`,
  ].filter((sentence) => sentence !== false)

export const warningFor = (findings: ReadonlyArray<Pick<Finding, "method">>): string | null => {
  const byModel = findings.filter(({ method }) => method === "model").length
  if (byModel === 0) return null
  const share = byModel > findings.length / 2 ? "most" : "some"
  return `A model produced ${share} findings, and it may be mistaken. Read the conversation before you act on one.`
}
