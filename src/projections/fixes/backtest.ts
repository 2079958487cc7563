import type { SessionId } from "../../events/ids.ts"
import { pathWithin } from "../../events/paths.ts"
import { isoTime } from "../../events/time.ts"
import { isShellTool } from "../../events/tools.ts"
import { memo } from "../memo.ts"
import { projectAtTime, type Session } from "../sessions/sessions.ts"
import { type Calls, type Sighting, sightingsIn } from "./calls.ts"
import type { Backtest } from "./fix.ts"
import { stopsCommand, stopsEdit } from "./permissions.ts"

/** A call, with the folder that its session started in. */
export interface Replayed extends Sighting {
  readonly cwd: string
}

const EXAMPLES = 3

/** Gives the part of a call that these entries stop, if any. Most commands and files come up many times. */
export const stopperOf = (entries: ReadonlyArray<string>): ((call: Replayed) => string | undefined) => {
  const isGuarded = memo((cwd: string) =>
    memo((path: string) => entries.some((entry) => stopsEdit(entry, path, { cwd }))),
  )
  const isPrompted = {
    Bash: memo((command: string) => entries.some((entry) => stopsCommand(entry, command, "Bash"))),
    PowerShell: memo((command: string) => entries.some((entry) => stopsCommand(entry, command, "PowerShell"))),
  }
  return ({ tool, parts, cwd }) => parts.find(isShellTool(tool) ? isPrompted[tool] : isGuarded(cwd))
}

/** The calls of these sessions that answer any of the probes. */
export const callsOf = (
  calls: Calls,
  sessions: ReadonlyArray<Session>,
  probes: ReadonlyArray<string>,
): ReadonlyArray<Replayed & { readonly sessionId: SessionId }> =>
  [...new Set(probes)].flatMap((probe) =>
    sessions.flatMap((session) =>
      session.threads.flatMap((thread) =>
        sightingsIn(calls, probe, thread)
          .filter(({ at }) => projectAtTime(session, thread, at) === session.project)
          .map((call) => ({ ...call, cwd: session.cwd, sessionId: session.id })),
      ),
    ),
  )

interface Replay {
  readonly project: string
  readonly sessions: number
  readonly cited: ReadonlyArray<Replayed>
  readonly logged: ReturnType<typeof callsOf>
}

export const backtestOf = (
  entries: ReadonlyArray<string>,
  { project, sessions, logged, ...replay }: Replay,
): Backtest => {
  const stopped = stopperOf(entries)
  const shown = (part: string): string => pathWithin(project, part) ?? part
  const cited = new Map(replay.cited.map((call) => [call.key, call]))
  const missed = [...cited.values()].filter((call) => stopped(call) === undefined)
  // By key, since a fork holds copies of its original's calls.
  const others = new Map<string, { text: string; sessionId: SessionId; at: number }>()
  for (const call of logged) {
    const text = cited.has(call.key) || others.has(call.key) ? undefined : stopped(call)
    if (text !== undefined) others.set(call.key, { text, sessionId: call.sessionId, at: call.at })
  }
  const newest = [...others.values()].sort((a, b) => b.at - a.at)
  const examples = new Map<string, (typeof newest)[number]>()
  for (const call of newest) if (examples.size < EXAMPLES && !examples.has(call.text)) examples.set(call.text, call)
  return {
    sessions,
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
