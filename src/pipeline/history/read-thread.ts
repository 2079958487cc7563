import type { FindingEvent } from "../../events/finding-events.ts"
import { type FixEvent, fixEventOf } from "../../events/fix-events.ts"
import { type Line, linesOf, type ReadAt } from "../../events/lines.ts"
import type { RouteEvent } from "../../events/route-events.ts"
import type { ThreadEvent, ThreadOpened } from "../../events/thread-events.ts"
import type { Entry, ReadPosition, SkippedLine } from "../../events/transcript-events.ts"
import { driverOf } from "../transcripts/attendance.ts"
import type { TranscriptFile } from "../transcripts/discover.ts"
import { type Fields, text } from "../transcripts/json.ts"
import { makeParser, PARSER_VERSION, type Parser } from "../transcripts/parser.ts"
import { isRepositoryGone, projectOf, worktreeOf } from "../transcripts/project.ts"
import { makeRouteTracer } from "../transcripts/route-trace.ts"
import { identifier, MAX_LINE_BYTES, parseRow } from "../transcripts/row.ts"
import { canContinue, fingerprint, rowAt } from "../transcripts/transcript-file.ts"
import { type Batch, batchesOf, ENTRIES_PER_BATCH } from "./batches.ts"
import { type Forgotten, forgottenRows } from "./forgotten.ts"
import { DETECTORS_VERSION, type KnownHits, makeThreadChecker } from "./thread-checker.ts"

const SKIPPED_LINES_NAMED = 5
const CARRIAGE_RETURN = 13
const MAX_CWD_LENGTH = 4096

export interface ReadJob {
  readonly file: TranscriptFile
  readonly opened: ThreadOpened | undefined
  readonly position: ReadPosition | undefined
  /** The entries logged for the file as it was last read. */
  readonly logged: ReadonlyArray<Entry>
  readonly known: KnownHits
}

const startPosition = (read: ReadAt): ReadPosition => ({
  ...fingerprint(read, 0),
  ...{ offset: 0, lines: 0, turns: 0, modifiedAt: 0, firstAt: 0, lastAt: 0 },
  ...{ skipped: 0, firstSkipped: [], unknownRows: 0, parser: PARSER_VERSION, detectors: DETECTORS_VERSION },
})

const openedBy = (file: TranscriptFile, row: Fields): ThreadOpened => {
  const cwd = text(row.cwd)?.slice(0, MAX_CWD_LENGTH) ?? ""
  const { thread, path, subagent } = file
  const session = file.session ?? identifier(row.sessionId) ?? thread
  const repositoryGone = isRepositoryGone(cwd, text(row.gitBranch)) || undefined
  const place = { cwd, project: projectOf(cwd), worktree: worktreeOf(cwd), repositoryGone }
  return { _tag: "ThreadOpened", thread, harness: "claude-code", path, session, subagent, ...place }
}

const parseLine = (parser: Parser, row: Fields, { offset, length, bytes }: Line): ReturnType<Parser["parse"]> => {
  try {
    // A row has the same range whether or not its line ending had been written when it was read.
    return parser.parse(row, { offset, length: bytes?.[length - 1] === CARRIAGE_RETURN ? length - 1 : length })
  } catch (error) {
    // JSON.parse takes nesting that is too deep to hash.
    if (error instanceof RangeError) return "broken"
    throw error
  }
}

/** Reads what is new in one transcript, checks it, and gives the commits to append, in order. */
export function* readThread(job: ReadJob, read: ReadAt, forgotten: Forgotten): Generator<Batch> {
  const { file } = job
  const resumed = job.position && canContinue(read, job.position) ? job.position : undefined
  let committed = resumed ?? startPosition(read)
  let { offset, lines, skipped, firstSkipped, unknownRows, firstAt, lastAt } = committed
  let mustRestart = resumed === undefined
  let tail: ReadPosition["tail"]

  let opened = job.opened ?? openedBy(file, {})
  let announced = job.opened
  let isForgotten = forgottenRows(forgotten, opened)

  const earlier = resumed ? job.logged : []
  const checker = makeThreadChecker(job.known)
  let entries: Array<Entry> = []
  const traceIn = makeRouteTracer()
  let hits: Array<FindingEvent | FixEvent | RouteEvent> = []
  for (const entry of earlier) {
    if (committed.detectors === DETECTORS_VERSION) checker.skip(entry)
    else hits.push(...checker.add(entry))
  }

  let parser: Parser | undefined
  const parserOf = (): Parser => {
    parser ??= makeParser({
      ...opened,
      ...committed,
      queue: committed.queue,
      earlier,
      rowAt: (range) => rowAt(read, range),
      isForgotten: (uuid, at, origin) => isForgotten(uuid, at, origin),
    })
    return parser
  }

  const skip = (why: SkippedLine["why"]): void => {
    skipped += 1
    if (firstSkipped.length < SKIPPED_LINES_NAMED) firstSkipped = [...firstSkipped, { line: lines + 1, why }]
  }

  const take = (row: Fields, line: Line): void => {
    if (opened.cwd === "" && text(row.cwd)) {
      opened = openedBy(file, row)
      isForgotten = forgottenRows(forgotten, opened)
    }
    const driver = opened.driver === "person" ? undefined : driverOf(row)
    if (driver && driver !== opened.driver) opened = { ...opened, driver }
    const trace = file.subagent ? undefined : traceIn(row)
    if (trace && !isForgotten("", file.modifiedAt))
      hits.push({ _tag: "RouteTraced", thread: file.thread, after: lastAt, trace })
    // An old subagent file's parent is unknown until a row names it, and rows before that say nothing.
    if (parser === undefined && file.session === undefined && !row.sessionId && !row.uuid) return
    const parsed = parseLine(parserOf(), row, line)
    if (parsed === "broken") skip("broken")
    else if (parsed === "unknown") unknownRows += 1
    else {
      for (const entry of parsed) {
        if (entry.at > 0) firstAt = Math.min(firstAt || entry.at, entry.at)
        lastAt = Math.max(lastAt, entry.at)
        entries.push(entry)
        for (const hit of checker.add(entry)) hits.push(hit)
        const aboutFixes = fixEventOf(entry)
        if (aboutFixes) hits.push(aboutFixes)
      }
    }
  }

  const flush = (isAtEnd: boolean): ReadonlyArray<Batch> => {
    const [before, restart] = [committed, mustRestart]
    committed = {
      ...fingerprint(read, offset),
      ...{ offset, lines, skipped, firstSkipped, unknownRows, firstAt, lastAt, tail },
      ...(parser?.progress() ?? { turns: before.turns, queue: before.queue, trail: before.trail }),
      size: isAtEnd ? file.size : undefined,
      modifiedAt: file.modifiedAt,
      parser: PARSER_VERSION,
      detectors: DETECTORS_VERSION,
    }
    const mark =
      (position: ReadPosition) =>
      (isFirst: boolean): ThreadEvent => ({
        _tag: "ThreadRead",
        thread: file.thread,
        restart: (restart && isFirst) || undefined,
        position,
      })
    // A file that gave nothing, such as a forgotten one, leaves no path in the log.
    const hasProblem = skipped + unknownRows > 0 || tail !== undefined
    const isWorthNaming =
      announced !== opened && (entries.length > 0 || (hasProblem && !isForgotten("", file.modifiedAt)))
    const opening = isWorthNaming ? [opened] : []
    const batches = batchesOf(entries, hits, { opening, unmoved: mark(before), reached: mark(committed) })
    if (isWorthNaming) announced = opened
    ;[entries, hits, mustRestart] = [[], [], false]
    return batches
  }

  for (const line of linesOf(read, offset, file.size, MAX_LINE_BYTES)) {
    const row = line.bytes && parseRow(line.bytes, line.terminated ? "logged" : "whole")
    if (row === undefined && !line.terminated) {
      tail = line.bytes ? "unfinished" : "oversized"
      break
    }
    if (row === "blank" && !line.terminated) break
    if (row === undefined) skip(line.bytes ? "broken" : "oversized")
    else if (row !== "blank") take(row, line)
    offset = line.offset + line.length + (line.terminated ? 1 : 0)
    if (line.terminated) lines += 1
    if (entries.length >= ENTRIES_PER_BATCH) yield* flush(false)
  }
  hits.push(...checker.finish())
  yield* flush(true)
}
