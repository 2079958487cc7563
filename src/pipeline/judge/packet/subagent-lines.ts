// What a packet shows of a session's subagents: what they edited and ran, how their checks ended, and what they reported.
import * as Effect from "effect/Effect"
import { resultsByCall } from "../../../events/call-pairs.ts"
import type { ThreadId } from "../../../events/ids.ts"
import type { SubagentRange, WindowRecipe } from "../../../events/judge-events.ts"
import { type Entry, isTurn } from "../../../events/transcript-events.ts"
import { groupedBy } from "../../../projections/memo.ts"
import { EDITED, IN_BACKGROUND, LOOKED } from "./call-lines.ts"
import { condense } from "./condense.ts"
import { delegationsIn, isSameReport } from "./delegations.ts"
import { entryLines } from "./entry-lines.ts"
import { bytesOf, type Line } from "./line.ts"
import { ROOM, shortReport } from "./shorten.ts"
import { REPORTED } from "./speech-lines.ts"
import { type ThreadSource, withThreadSource } from "./thread-source.ts"

/** For one subagent, and for all that work between two rows of the conversation, which no window can part. */
const BYTES = { each: 2200, together: 9000 }
const AGENT_FILE = /[\\/]agent-([\w-]{1,80})\.jsonl$/

/** Lines that are kept or left out together, such as a command and its result. */
interface Step {
  readonly lines: ReadonlyArray<Line>
  /** Lower ones are kept first. */
  readonly rank: number
}

export interface SubagentWork {
  readonly thread: ThreadId
  /** Claude Code's id for it. */
  readonly agent: string | undefined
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

const startOf = ({ lines }: Step): number => lines[0]?.index ?? 0

const RANKS = { report: 0, edits: 1, command: 2, result: 3, repeated: 4 }

/** Of a command that ran many times only the last run counts, since what the subagent reports rests on that. */
const stepsAmong = (entries: ReadonlyArray<Entry>, lines: ReadonlyArray<Line>): ReadonlyArray<Step> => {
  const lineOf = new Map(lines.map((line) => [entries[line.index], line]))
  // Calls that are made together come before all of their results.
  const resultOf = new Map(
    Array.from(resultsByCall(entries), ([call, result]) => [lineOf.get(call), lineOf.get(result)]),
  )
  const calls = new Map<string, Step>()
  for (const [position, line] of lines.entries()) {
    if (line.speaker !== "call" || line.label === LOOKED || line.label === EDITED) continue
    const own = resultOf.get(line)
    const result = own?.speaker === "result" ? [own] : []
    // A command that may be banned takes a few bytes, so a long output must not crowd it out.
    const isLast = position >= lines.length - 6
    calls.set(line.text, {
      lines: [line, ...result],
      rank: result.length > 0 && !isLast ? RANKS.result : RANKS.command,
    })
  }
  // How a check in the background ended is read from a later poll.
  const endings = lines.filter((line) => line.speaker === "result" && line.text.startsWith(IN_BACKGROUND))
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
    ...endings.slice(-1).map((line) => ({ lines: [line], rank: RANKS.command })),
    ...report.map((line) => ({ lines: [line], rank: RANKS.report })),
  ]
}

/** An entry with no time of its own goes with the entry before it. */
export const withTimes = (entries: ReadonlyArray<Entry>): ReadonlyArray<Entry> => {
  let at = 0
  return entries.map((entry) => {
    at = entry.at || at
    return entry.at === at ? entry : { ...entry, at }
  })
}

/** Old versions wrote a subagent's rows into the main transcript. */
const ownEntries = (entries: ReadonlyArray<Entry>, isInline: boolean): ReadonlyArray<Entry> =>
  isInline ? entries.flatMap((entry) => (entry.sidechain ? { ...entry, sidechain: undefined } : [])) : entries

/** A subagent whose file is gone has nothing to show, and the conversation is judged without it. */
export const readSubagentWork = (main: ThreadId, ranges: ReadonlyArray<SubagentRange>) =>
  Effect.forEach(ranges, ({ thread, from, to }) =>
    withThreadSource(thread, (source, path): SubagentWork => {
      const entries = ownEntries(withTimes(source.entries).slice(from, to), thread === main).filter(isTurn)
      const lines = [...entryLines({ ...source, entries }, 0, entries.length)]
      return { thread, agent: AGENT_FILE.exec(path)?.[1], steps: fitting(BYTES.each, stepsAmong(entries, lines)) }
    }).pipe(
      Effect.catchTag("TranscriptUnavailable", () =>
        Effect.succeed<SubagentWork>({ thread, agent: undefined, steps: [] }),
      ),
    ),
  )

/**
 * Each step stands before the first row of the conversation that was written after it. So it falls in one window only,
 * and after whatever the developer had said by then.
 */
const subagentLines = (
  source: ThreadSource,
  { from, to }: Pick<WindowRecipe, "from" | "to">,
  work: ReadonlyArray<SubagentWork>,
): ReadonlyArray<Line> => {
  if (work.length === 0) return []
  const { entries } = source
  const delegations = delegationsIn(source, to)
  const placeOf = (at: number): number => entries.findIndex((entry) => !entry.sidechain && entry.at >= at)
  const turnBefore = (index: number, isWanted: (entry: Entry) => boolean = () => true) =>
    entries
      .slice(0, index)
      .filter(isTurn)
      .findLast((entry) => !entry.sidechain && isWanted(entry))
  const steps = work.flatMap(({ thread, agent, steps }, position) => {
    const report = steps.find(({ rank }) => rank === RANKS.report)
    const passedUp = delegations.filter(({ passedUp }) => isSameReport(report?.lines[0]?.text, passedUp))
    const named = delegations.find((delegation) => agent !== undefined && delegation.agent === agent)
    const first = placeOf(Math.min(...steps.map(({ lines }) => lines[0]?.at ?? 0)))
    const starter =
      (named ?? (passedUp.length === 1 ? passedUp[0] : undefined))?.call ??
      turnBefore(first, (entry) => entry._tag === "ToolCalled" && entry.role === "delegate") ??
      turnBefore(first)
    if (!starter) return []
    const subagent = { thread, startedAt: { turn: starter.turn, uuid: starter.uuid, block: starter.block } }
    return steps.map((step) => {
      // Or the reports of many at once, which the conversation has too, would crowd out all that they did.
      const rank = step === report && passedUp.length > 0 ? RANKS.repeated : step.rank
      return { ...step, rank, position, subagent, place: placeOf(step.lines[0]?.at ?? 0) }
    })
  })
  const inWindow = steps.filter(({ place }) => place >= from && place < to)
  return [...groupedBy(inWindow, ({ place }) => place)].flatMap(([index, together]) => {
    const turn = (turnBefore(index)?.turn ?? 0) + 1
    return [...groupedBy(fitting(BYTES.together, together), ({ position }) => position)].flatMap(([position, own]) =>
      condense(own.toSorted((a, b) => startOf(a) - startOf(b)).flatMap(({ lines }) => lines)).map(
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
      label === REPORTED && line.label === REPORTED && isSameReport(text, line.text)
    const due = waiting.splice(0, waiting.findLastIndex(({ index }) => index <= line.index) + 1)
    yield* due.filter((each) => !isRepeatedBy(each))
    yield line
  }
  yield* waiting
}
