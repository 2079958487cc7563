// What a session shows around one break: its conversation and its subagents' calls, in the order of their times.
import * as Effect from "effect/Effect"
import { type ThreadId, turnDigest } from "../../../events/ids.ts"
import type { Entry } from "../../../events/transcript-events.ts"
import { conversationOf, mayShow } from "../../../projections/audit/due-breaks.ts"
import type { Chance } from "../../../projections/rules/chance.ts"
import { threadEntries } from "../../../projections/sessions/thread-entries.ts"
import type { TextOf } from "../../claude-code/transcripts/entry-text.ts"
import { LOOKED } from "../packet/call-lines.ts"
import { entryLines } from "../packet/entry-lines.ts"
import type { Line } from "../packet/line.ts"
import { type ThreadSource, withThreadSource } from "../packet/thread-source.ts"
import type { Queue } from "../queue.ts"

/** Entries of a thread that are looked at. Of the earlier ones, only what the developer said or approved is. */
const REACH = { before: 900, after: 300 }
const MOST_SUBAGENTS = 8

/** The log's excerpts, which outlive the transcript. */
const loggedText: TextOf = (entry) => ({
  text: entry._tag === "ToolCalled" ? entry.command : "textSummary" in entry ? entry.textSummary : undefined,
})

const isCallOrResult = ({ _tag }: Entry): boolean => _tag === "ToolCalled" || _tag === "ToolReturned"

const isFromDeveloper = (entry: Entry, plans: ReadonlySet<string>): boolean =>
  entry._tag === "DeveloperSpoke" ||
  entry._tag === "ConversationRewound" ||
  (entry._tag === "ContextInjected" && (entry.what === "expansion" || entry.from !== undefined)) ||
  (entry._tag === "ToolReturned" && entry.devWords !== undefined) ||
  ("call" in entry && plans.has(entry.call))

const entriesAround = (entries: ReadonlyArray<Entry>, at: number): ReadonlyArray<Entry> => {
  const centre = entries.findLastIndex((entry) => entry.at <= at)
  const plans = new Set(
    entries.flatMap((entry) => (entry._tag === "ToolCalled" && entry.role === "plan" ? entry.call : [])),
  )
  return entries
    .slice(0, centre + REACH.after)
    .filter((entry, index) => index > centre - REACH.before || isFromDeveloper(entry, plans))
    .filter(({ _tag }) => _tag !== "InstructionsLoaded")
}

export interface SessionLines {
  readonly lines: ReadonlyArray<Line>
  /** The threads that they come from. */
  readonly threads: ReadonlyArray<ThreadId>
  /** Some of the conversation may not be sent. */
  readonly isPartial: boolean
}

export const readSessionLines = Effect.fnUntraced(function* ({ state, scope }: Queue, chance: Chance) {
  const { sessions, catalog } = state
  const main = conversationOf(state, chance.thread) ?? chance.thread
  const isShown = ({ at }: Entry): boolean => mayShow(state, scope, main, at)
  const isWanted = (line: Line): boolean => line.label !== LOOKED || turnDigest(line) === chance.key
  const linesIn = ({ entries, ...source }: ThreadSource): ReadonlyArray<Line> => {
    const around = entriesAround(entries, chance.at).filter(isShown)
    return [...entryLines({ ...source, entries: around }, 0, around.length)].filter(isWanted)
  }
  const logged = (thread: ThreadId, entries: ReadonlyArray<Entry>): ThreadSource => ({
    entries,
    cwd: catalog.threads.get(thread)?.cwd ?? "",
    textOf: loggedText,
  })
  /** Of a subagent, only the calls are sent, and whether they failed. */
  const callsIn = (thread: ThreadId, entries: ReadonlyArray<Entry>): ReadonlyArray<Line> =>
    linesIn(
      logged(
        thread,
        entries.filter(isCallOrResult).map((entry) => ({ ...entry, sidechain: undefined })),
      ),
    )
      .filter(({ speaker, label }) => speaker === "call" || (speaker === "result" && label !== "OUTPUT"))
      .map((line) => ({ ...line, text: line.speaker === "call" ? line.text : "that call", ref: "subagent" }))

  const distanceOf = (thread: ThreadId): number => {
    const { firstAt = 0, lastAt = 0 } = catalog.readings.get(thread)?.position ?? {}
    return thread === chance.thread ? -1 : Math.max(0, firstAt - chance.at, chance.at - lastAt)
  }
  const subagents = (sessions.ofThread.get(main)?.threads ?? [])
    .filter(
      (thread) =>
        catalog.threads.get(thread)?.subagent && (thread === chance.thread || !sessions.redundant.has(thread)),
    )
    .sort((a, b) => distanceOf(a) - distanceOf(b))
    .slice(0, MOST_SUBAGENTS)

  const entries = yield* threadEntries(main, "every")
  const said = yield* withThreadSource(main, (source) => linesIn({ ...source, entries })).pipe(
    Effect.catchTag("TranscriptUnavailable", () => Effect.sync(() => linesIn(logged(main, entries)))),
  )
  const delegated = yield* Effect.forEach(subagents, (thread) =>
    Effect.map(threadEntries(thread, "every"), (own) => callsIn(thread, own)),
  )
  // Old versions wrote a subagent's rows into the main transcript.
  const inline = callsIn(
    main,
    entries.filter(({ sidechain }) => sidechain),
  )
  const others = [...inline, ...delegated.flat()]
  const shown: SessionLines = {
    lines: others.length === 0 ? said : [...said, ...others].sort((a, b) => a.at - b.at),
    threads: [main, ...subagents],
    isPartial: !entries.every(isShown),
  }
  return shown
})
