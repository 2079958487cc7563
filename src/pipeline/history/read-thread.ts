import type { FindingEvent } from "../../events/finding-events.ts"
import { type FixEvent, fixEventOf } from "../../events/fix-events.ts"
import type { Fields } from "../../events/json.ts"
import { type Line, linesOf, type ReadAt } from "../../events/platform/lines.ts"
import type { RouteEvent } from "../../events/route-events.ts"
import type { ThreadEvent, ThreadOpened } from "../../events/thread-events.ts"
import { type Entry, isTurn, type ReadPosition, type SkippedLine } from "../../events/transcript-events.ts"
import type { TranscriptFile } from "../claude-code/transcripts/discover.ts"
import { makeParser, PARSER_VERSION, type Parser } from "../claude-code/transcripts/parser.ts"
import { makeRouteTracer } from "../claude-code/transcripts/route-trace.ts"
import { MAX_LINE_BYTES, parseRow } from "../claude-code/transcripts/row.ts"
import { canContinue, fingerprint, rowAt } from "../claude-code/transcripts/transcript-file.ts"
import { type Batch, batchesOf, ENTRIES_PER_BATCH } from "./batches.ts"
import { type Forgotten, forgottenRows } from "./forgotten.ts"
import { openedAfter, openedBy } from "./opening.ts"
import { DETECTORS_VERSION, type KnownHits, makeThreadChecker } from "./thread-checker.ts"
import { makeWhereabouts } from "./whereabouts.ts"

const SKIPPED_LINES_NAMED = 5
const CARRIAGE_RETURN = 13

export interface ReadJob {
  readonly file: TranscriptFile
  readonly opened: ThreadOpened | undefined
  readonly position: ReadPosition | undefined
  /** The entries logged for the file as it was last read. */
  readonly logged: ReadonlyArray<Entry>
  readonly known: KnownHits
  /** The keys of the folders that it is logged to have visited. */
  readonly visits?: string | undefined
}

const startPosition = (read: ReadAt): ReadPosition => ({
  ...fingerprint(read, 0),
  ...{ offset: 0, lines: 0, turns: 0, modifiedAt: 0, firstAt: 0, lastAt: 0 },
  ...{ skipped: 0, firstSkipped: [], unknownRows: 0, parser: PARSER_VERSION, detectors: DETECTORS_VERSION },
})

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
  let isAtFirstRow = resumed === undefined || (earlier.length === 0 && opened.firstRow === undefined)
  const whereabouts = makeWhereabouts(file.thread, job.visits ?? "")
  // Not every row names its folder, so the last one that was read says where the thread is.
  const last = earlier.findLast(isTurn)
  if (last) whereabouts.follow(rowAt(read, last) ?? {}, opened)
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
      isForgotten: (uuid, at, origin) => isForgotten(uuid, at, origin, whereabouts.away()),
    })
    return parser
  }

  const skip = (why: SkippedLine["why"]): void => {
    skipped += 1
    if (firstSkipped.length < SKIPPED_LINES_NAMED) firstSkipped = [...firstSkipped, { line: lines + 1, why }]
  }

  const take = (row: Fields, line: Line): void => {
    const known = opened
    opened = openedAfter(opened, file, row, isAtFirstRow)
    isAtFirstRow &&= row.uuid === undefined
    if (opened !== known) isForgotten = forgottenRows(forgotten, opened)
    whereabouts.follow(row, opened)
    const trace = file.subagent ? undefined : traceIn(row)
    if (trace && !isForgotten("", file.modifiedAt))
      hits.push({ _tag: "RouteTraced", thread: file.thread, after: lastAt, trace })
    // An old subagent file's parent is unknown until a row names it, and rows before that say nothing.
    if (parser === undefined && file.session === undefined && !row.sessionId && !row.uuid) return
    const parsed = parseLine(parserOf(), row, line)
    if (parsed === "broken") skip("broken")
    else if (parsed === "unknown") unknownRows += 1
    else {
      whereabouts.wrote(parsed)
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
    const isWorthNaming = entries.length > 0 || (hasProblem && !isForgotten("", file.modifiedAt))
    const isNamed = isWorthNaming || announced !== undefined
    const opening = isNamed ? [...(announced === opened ? [] : [opened]), ...whereabouts.events()] : []
    const batches = batchesOf(entries, hits, { opening, unmoved: mark(before), reached: mark(committed) })
    if (isNamed) announced = opened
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
