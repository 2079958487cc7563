// What a packet shows of a session's subagents: what they edited and ran, how their checks ended, and what they reported.
import * as Effect from "effect/Effect"
import type { ThreadId } from "../../../events/ids.ts"
import type { SubagentRange, WindowRecipe } from "../../../events/judge-events.ts"
import { type Entry, isTurn } from "../../../events/transcript-events.ts"
import { groupedBy } from "../../../projections/memo.ts"
import { EDITED, LOOKED } from "./call-lines.ts"
import { condense } from "./condense.ts"
import { entryLines } from "./entry-lines.ts"
import { bytesOf, type Line } from "./line.ts"
import { ROOM, shortReport } from "./shorten.ts"
import { REPORTED } from "./speech-lines.ts"
import { type ThreadSource, withThreadSource } from "./thread-source.ts"

/** For one subagent, and for all that work between two rows of the conversation, which no window can part. */
const BYTES = { each: 2200, together: 9000 }
/** Two texts that open alike for this long are the same report. */
const SAME_OPENING = 40

/** Lines that are kept or left out together, such as a command and its result. */
interface Step {
  readonly lines: ReadonlyArray<Line>
  /** Lower ones are kept first. */
  readonly rank: number
}

export interface SubagentWork {
  readonly thread: ThreadId
  readonly steps: ReadonlyArray<Step>
}

const fitting = <A extends Step>(bytes: number, steps: ReadonlyArray<A>): ReadonlyArray<A> => {
  let room = bytes
  const taken = new Set<A>()
  for (const step of steps.toReversed().sort((a, b) => a.rank - b.rank)) {
    if (bytesOf(step.lines) > room) continue
    room -= bytesOf(step.lines)
    taken.add(step)
  }
  return steps.filter((step) => taken.has(step))
}

const RANKS = { report: 0, edits: 1, command: 2, result: 3 }

/** Of a command that ran many times only the last run counts, since what the subagent reports rests on that. */
const stepsAmong = (lines: ReadonlyArray<Line>): ReadonlyArray<Step> => {
  const calls = new Map<string, Step>()
  for (const [position, line] of lines.entries()) {
    if (line.speaker !== "call" || line.label === LOOKED || line.label === EDITED) continue
    const next = lines[position + 1]
    const result = next?.speaker === "result" ? [next] : []
    // A command that may be banned takes a few bytes, so a long output must not crowd it out.
    const isLast = position >= lines.length - 6
    calls.set(line.text, {
      lines: [line, ...result],
      rank: result.length > 0 && !isLast ? RANKS.result : RANKS.command,
    })
  }
  const edits = [
    ...new Map(lines.flatMap((line) => (line.label === EDITED ? [[line.text, line] as const] : []))).values(),
  ]
  const last = lines.at(-1)
  const report: ReadonlyArray<Line> =
    last?.speaker === "agent"
      ? [{ ...last, speaker: "result", label: "REPORTED", text: shortReport(last.text, ROOM.report) }]
      : []
  return [
    ...edits.map((line) => ({ lines: [line], rank: RANKS.edits })),
    ...calls.values(),
    ...report.map((line) => ({ lines: [line], rank: RANKS.report })),
  ]
}

/** Old versions wrote a subagent's rows into the main transcript. */
const ownEntries = (entries: ReadonlyArray<Entry>, isInline: boolean): ReadonlyArray<Entry> =>
  isInline ? entries.flatMap((entry) => (entry.sidechain ? { ...entry, sidechain: undefined } : [])) : entries

/** A subagent whose file is gone has nothing to show, and the conversation is judged without it. */
export const readSubagentWork = (main: ThreadId, ranges: ReadonlyArray<SubagentRange>) =>
  Effect.forEach(ranges, ({ thread, from, to }) =>
    withThreadSource(thread, (source): ReadonlyArray<Step> => {
      const entries = ownEntries(source.entries.slice(from, to), thread === main).filter(isTurn)
      return fitting(BYTES.each, stepsAmong([...entryLines({ ...source, entries }, 0, entries.length)]))
    }).pipe(
      Effect.catchTag("TranscriptUnavailable", () => Effect.succeed([])),
      Effect.map((steps): SubagentWork => ({ thread, steps })),
    ),
  )

/**
 * Each step stands before the first row of the conversation that was written after it. So it falls in one window only,
 * and after whatever the developer had said by then.
 */
const subagentLines = (
  { entries }: ThreadSource,
  { from, to }: Pick<WindowRecipe, "from" | "to">,
  work: ReadonlyArray<SubagentWork>,
): ReadonlyArray<Line> => {
  const placeOf = (at: number): number => entries.findIndex((entry) => !entry.sidechain && entry.at >= at)
  const turnBefore = (index: number, isWanted: (entry: Entry) => boolean = () => true) =>
    entries
      .slice(0, index)
      .filter(isTurn)
      .findLast((entry) => !entry.sidechain && isWanted(entry))
  const steps = work.flatMap(({ thread, steps }, position) => {
    const first = placeOf(Math.min(...steps.map(({ lines }) => lines[0]?.at ?? 0)))
    const starter =
      turnBefore(first, (entry) => entry._tag === "ToolCalled" && entry.role === "delegate") ?? turnBefore(first)
    if (!starter) return []
    const subagent = { thread, startedAt: { turn: starter.turn, uuid: starter.uuid, block: starter.block } }
    return steps.map((step) => ({ ...step, position, subagent, place: placeOf(step.lines[0]?.at ?? 0) }))
  })
  const inWindow = steps.filter(({ place }) => place >= from && place < to)
  return [...groupedBy(inWindow, ({ place }) => place)].flatMap(([index, together]) => {
    const turn = (turnBefore(index)?.turn ?? 0) + 1
    return [...groupedBy(fitting(BYTES.together, together), ({ position }) => position)].flatMap(([position, own]) =>
      condense(own.flatMap(({ lines }) => lines).sort((a, b) => a.index - b.index)).map(
        (line): Line => ({
          ...line,
          label: `SUBAGENT ${line.label}`,
          ref: `a${position + 1}_${line.index}`,
          subagent: own[0]?.subagent,
          rewoundAt: undefined,
          index,
          turn,
        }),
      ),
    )
  })
}

/** The conversation's lines, with its subagents' among them. */
export function* withSubagents(
  source: ThreadSource,
  range: Pick<WindowRecipe, "from" | "to">,
  work: ReadonlyArray<SubagentWork>,
  lines: Iterable<Line>,
): Generator<Line> {
  const waiting = subagentLines(source, range, work).toSorted((a, b) => a.index - b.index)
  for (const line of lines) {
    // A subagent that ran in the foreground has its report in the conversation too.
    const isRepeatedBy = ({ label, text }: Line): boolean =>
      label === REPORTED && line.label === REPORTED && line.text.startsWith(text.slice(0, SAME_OPENING))
    const due = waiting.splice(0, waiting.findLastIndex(({ index }) => index <= line.index) + 1)
    yield* due.filter((each) => !isRepeatedBy(each))
    yield line
  }
  yield* waiting
}
