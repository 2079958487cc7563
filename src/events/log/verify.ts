import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Event } from "../event.ts"
import { logFilePath } from "../store-paths.ts"
import type { Cursor } from "./cursor.ts"
import { EventLog, type LogError } from "./event-log.ts"

export interface LogProblem {
  readonly line: number
  readonly problem: "damaged" | "repeated" | "out_of_order" | "missing_before"
}

export interface Verification {
  readonly path: string
  readonly commits: number
  readonly events: number
  /** Written by a newer release. They are kept. */
  readonly unknownEvents: number
  /** Claims that another writer made first: ordinary, and no damage. */
  readonly lostClaims: number
  /** A last line with no end: a write in progress, or a killed one that was never acknowledged. */
  readonly unfinishedBytes: number
  readonly problems: ReadonlyArray<LogProblem>
}

const isKnown = Schema.is(Event)

export const verifyLog = Effect.fnUntraced(function* (
  start: Cursor,
): Effect.fn.Return<Verification, LogError, EventLog> {
  const log = yield* EventLog
  const counts = { commits: 0, events: 0, unknownEvents: 0, lostClaims: 0 }
  const problems: Array<LogProblem> = []
  const seen = new Set<string>()
  const versions = new Map<string, number>()
  const gaps: Array<{ readonly line: number; readonly missing: string }> = []
  let followsDamage = false

  const end = yield* log.read(start, (entry) => {
    const { line } = entry
    if (entry.outcome === "damaged") {
      followsDamage = true
      problems.push({ line, problem: "damaged" })
      return
    }
    const { id, after, stream, version } = entry.commit
    if (seen.has(id)) {
      problems.push({ line, problem: "repeated" })
      return
    }
    seen.add(id).add(`${stream}@${version}`)
    const expected = (versions.get(stream) ?? 0) + 1
    const missing = [after ?? id, version !== null && version > expected ? `${stream}@${expected}` : id].find(
      (name) => !seen.has(name),
    )
    // The gap right after a damaged line is that same problem.
    if (missing !== undefined && !followsDamage) gaps.push({ line, missing })
    followsDamage = false
    if (entry.outcome === "lost") {
      counts.lostClaims += 1
      return
    }
    if (version !== null) versions.set(stream, version)
    const events = entry.commit.events()
    counts.commits += 1
    counts.events += events.length
    counts.unknownEvents += events.filter((event) => !isKnown(event)).length
  })

  for (const { line, missing } of gaps) {
    problems.push({ line, problem: seen.has(missing) ? "out_of_order" : "missing_before" })
  }
  return {
    path: logFilePath(log.home, end.file),
    ...counts,
    unfinishedBytes: (yield* log.bytesAfter(end)) ?? 0,
    problems: problems.sort((a, b) => a.line - b.line),
  }
})
