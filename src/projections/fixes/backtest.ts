import type { SessionId } from "../../events/ids.ts"
import { pathWithin } from "../../events/paths.ts"
import { isoTime } from "../../events/time.ts"
import { type Calls, type PartsOf, searchCalls } from "../calls/calls.ts"
import type { Finding } from "../findings/merge.ts"
import { projectAtTime, type Session } from "../sessions/sessions.ts"
import { type PlacedCall, stopperOf } from "./claude-code/permissions.ts"
import type { Backtest } from "./fix.ts"

const EXAMPLES = 3

/** Whether a finding's fix depends on the calls of its own session, and on those of the project that it would land in. */
export const needsCalls = ({ remedy }: Finding): boolean =>
  Boolean(remedy?.forbiddenCommand || remedy?.forbiddenPath || remedy?.unchecked)

export interface SessionCall extends PlacedCall {
  readonly sessionId: SessionId
}

/** The matching calls that these sessions made while they were in their own project. */
export const loggedCalls = (
  calls: Calls,
  sessions: ReadonlyArray<Session>,
  partsOf: PartsOf,
): ReadonlyArray<SessionCall> => {
  const matchesIn = searchCalls(calls, partsOf)
  const logged: Array<SessionCall> = []
  for (const session of sessions)
    for (const thread of session.threads)
      for (const call of matchesIn(thread))
        if (projectAtTime(session, thread, call.at) === session.project)
          logged.push({ cwd: session.cwd, sessionId: session.id, ...call })
  return logged
}

interface Evidence {
  readonly project: string
  readonly sessions: number
  readonly cited: ReadonlyArray<PlacedCall>
  readonly logged: ReadonlyArray<SessionCall>
}

interface Stopped {
  readonly text: string
  readonly sessionId: SessionId
  readonly at: number
}

/** What these permission entries would have stopped: of the cited calls, and of the project's others. */
export const backtestOf = (entries: ReadonlyArray<string>, evidence: Evidence): Backtest => {
  const stopped = stopperOf(entries)
  const shown = (part: string): string => pathWithin(evidence.project, part) ?? part
  // By key, since a fork holds copies of its original's calls.
  const cited = new Map(evidence.cited.map((call) => [call.key, call]))
  const missed = [...cited.values()].filter((call) => stopped(call) === undefined)
  const others = new Map<string, Stopped>()
  for (const call of evidence.logged) {
    const text = cited.has(call.key) || others.has(call.key) ? undefined : stopped(call)
    if (text !== undefined) others.set(call.key, { text, sessionId: call.sessionId, at: call.at })
  }
  const newest = [...others.values()].sort((a, b) => b.at - a.at)
  const examples = new Map<string, Stopped>()
  for (const call of newest) if (examples.size < EXAMPLES && !examples.has(call.text)) examples.set(call.text, call)
  return {
    sessions: evidence.sessions,
    cited: cited.size,
    caught: cited.size - missed.length,
    others: others.size,
    otherSessions: new Set(newest.map(({ sessionId }) => sessionId)).size,
    examples: Array.from(examples.values(), ({ text, sessionId, at }) => ({
      text: shown(text),
      sessionId,
      at: isoTime(at),
    })),
    missed: [...new Set(missed.map(({ parts }) => shown(parts[0] ?? "")))],
  }
}
