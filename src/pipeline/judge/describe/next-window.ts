// Puts together a thread's next window: where it starts and ends, and what it is told from elsewhere.
import * as Effect from "effect/Effect"
import type { Quote } from "../../../events/finding-events.ts"
import type { ThreadId } from "../../../events/ids.ts"
import type { WindowRecipe } from "../../../events/judge-events.ts"
import type { Entry } from "../../../events/transcript-events.ts"
import { type JudgeProgress, progressOf } from "../../../projections/jobs/progress.ts"
import type { UnreadThread } from "../../../projections/jobs/queue.ts"
import type { Session } from "../../../projections/sessions/sessions.ts"
import { threadEntries } from "../../../projections/sessions/thread-entries.ts"
import { sendable } from "../packet/line.ts"
import { readSubagentWork } from "../packet/subagent-lines.ts"
import { withThreadSource } from "../packet/thread-source.ts"
import { buildWindow, MAX_WINDOW_ENTRIES, windowEnd } from "../packet/window.ts"
import type { Queue } from "../queue.ts"
import { rememberedFor, type StatedRule } from "./earlier-sessions.ts"
import { knownRulesIn, longFilesIn, readRuleLines } from "./known-rules.ts"
import { readSubagentRanges } from "./subagent-ranges.ts"
import { barredEntries, unreadRange } from "./unread-range.ts"

/** Characters for the problems that earlier windows reported. The more there are, the shorter each. */
const PROBLEMS = { each: 240, together: 4000 }

/** A fork has no constraints of its own at first, and takes those that were quoted from the part it copied. */
const standingFor = (judge: JudgeProgress, thread: ThreadId, before: ReadonlyArray<Entry>): ReadonlyArray<Quote> => {
  let { standing } = progressOf(judge, thread)
  if (standing.length > 0 || before.length === 0) return standing
  const rows = new Set(before.map(({ uuid }) => uuid))
  for (const other of judge.threads.values()) {
    if (other.standing.length <= standing.length) continue
    const inherited = other.standing.filter(({ uuid }) => rows.has(uuid))
    if (inherited.length > standing.length) standing = inherited
  }
  return standing
}

/** What earlier windows pass on. It may come from turns that this pass may not send. */
const carriedInto = (
  { state: { judge } }: Queue,
  unread: UnreadThread,
  entries: ReadonlyArray<Entry>,
  { floor, from }: Pick<WindowRecipe, "floor" | "from">,
): Pick<WindowRecipe, "standing" | "problems"> => {
  const isBarred = barredEntries(entries, unread)
  const barredRows = new Set(entries.flatMap(({ uuid }, index) => (isBarred[index] ? uuid : [])))
  const reported = isBarred.slice(0, from).includes(true) ? [] : progressOf(judge, unread.thread).problems
  return {
    standing: standingFor(judge, unread.thread, entries.slice(floor, from)).filter(({ uuid }) => !barredRows.has(uuid)),
    problems: reported.map((problem) =>
      sendable(problem, Math.min(PROBLEMS.each, Math.floor(PROBLEMS.together / reported.length))),
    ),
  }
}

/** `end` is where the turns that may be sent stop, which the window is built as if the transcript did. */
export const readWindow = Effect.fnUntraced(function* (recipe: WindowRecipe, end?: number) {
  const subagents = yield* readSubagentWork(recipe.thread, recipe.subagents ?? [])
  return yield* withThreadSource(recipe.thread, (source) =>
    buildWindow({ ...source, entries: source.entries.slice(0, end), subagents }, recipe),
  )
})

export const readNextWindow = Effect.fnUntraced(function* (
  queue: Queue,
  unread: UnreadThread,
  session: Session,
  stated: ReadonlyArray<StatedRule>,
) {
  const { thread, reading, turns } = unread
  const all = yield* threadEntries(thread, "current")
  const range = unreadRange(all, queue.judged, unread)
  const { floor, from } = range
  const entries = all.slice(0, range.to)
  const reach = { from, to: Math.min(range.to, from + MAX_WINDOW_ENTRIES) }
  const { ranges, to } = yield* readSubagentRanges(queue, session, unread, entries, reach)
  const work = yield* readSubagentWork(thread, ranges)
  const loadsAny = entries.some(({ _tag }) => _tag === "InstructionsLoaded")
  const ruleLines = loadsAny ? yield* readRuleLines(queue, session) : []

  return yield* withThreadSource(thread, (opened) => {
    const source = { ...opened, entries, subagents: work }
    const longFiles = longFilesIn(source, entries.slice(floor, to))
    const longest: WindowRecipe = {
      thread,
      floor,
      from,
      to,
      ...carriedInto(queue, unread, all, range),
      rules: knownRulesIn(longFiles, ruleLines),
      subagents: ranges,
      remembered: rememberedFor(queue, session, new Set(all.map(({ uuid }) => uuid)), stated),
    }
    const window = buildWindow(source, { ...longest, to: windowEnd(source, longest) })
    const isLast = window.isLast && range.isLast
    return {
      // Turns can be missing from the log, after damage or an erasure: the end is the end all the same.
      window: { ...window, isLast, through: isLast ? turns : window.through, reading },
      end: range.to,
      hasLongFiles: longFiles.size > 0,
    }
  })
})
