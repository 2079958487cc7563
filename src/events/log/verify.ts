import * as Effect from "effect/Effect"
import { isEvent } from "../event.ts"
import { logFilePath } from "../store-paths.ts"
import type { Cursor } from "./cursor.ts"
import { decodeCommit } from "./envelope.ts"
import { EventLog, type LogError } from "./event-log.ts"
import { claimName, findProblems, type LogProblem, type PlacedCommit } from "./problems.ts"

export type { LogProblem }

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

/** A write that was cut off is the start of a commit. A whole commit and one more byte is a damaged newline. */
const hasDamagedEnd = (tail: Buffer): boolean =>
  !tail.includes("\n") && decodeCommit(tail.subarray(0, -1), 0) !== undefined

export const verifyLog = Effect.fnUntraced(function* (
  start: Cursor,
): Effect.fn.Return<Verification, LogError, EventLog> {
  const log = yield* EventLog
  const counts = { commits: 0, events: 0, unknownEvents: 0, lostClaims: 0 }
  const commits: Array<PlacedCommit> = []
  const damagedLines: Array<number> = []
  const claimed = new Set<string>()
  const seen = new Set<string>()

  const end = yield* log.read(start, (entry) => {
    if (entry.outcome === "damaged") return void damagedLines.push(entry.line)
    const { id, after, stream, version, events } = entry.commit
    commits.push({ id, after, stream, version, line: entry.line })
    if (seen.has(id)) return
    seen.add(id)
    const claim = version === null ? id : claimName(stream, version)
    if (entry.outcome === "lost") {
      if (claimed.has(claim)) counts.lostClaims += 1
      return
    }
    claimed.add(claim)
    counts.commits += 1
    counts.events += events().length
    counts.unknownEvents += events().filter((event) => !isEvent(event)).length
  })

  const tail = yield* log.tail(end)
  const isTailDamaged = tail !== undefined && hasDamagedEnd(tail)
  if (isTailDamaged) damagedLines.push(end.lines + 1)
  return {
    path: logFilePath(log.home, end.file),
    ...counts,
    unfinishedBytes: isTailDamaged ? 0 : (tail?.length ?? 0),
    problems: findProblems(commits, damagedLines),
  }
})
