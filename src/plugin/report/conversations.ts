import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { ThreadId } from "../../events/ids.ts"
import type { ConversationLine } from "../../projections/findings/conversation.ts"
import type { Finding } from "../../projections/findings/merge.ts"
import type { History } from "../../projections/history.ts"
import { conversationIn } from "../../projections/queries/read-conversation.ts"
import { threadEntries } from "../../projections/sessions/thread-entries.ts"
import { fit } from "../terminal/layout.ts"
import { turnView } from "../views/finding.ts"
import type { ReportLine } from "./report-data.ts"

/** A turn that is only context must not crowd out the cited ones. */
const CONTEXT_COLUMNS = 280

const reportLine = (line: ConversationLine): ReportLine => {
  const { turn, speaker, text, isCode, role, gap } = turnView(line)
  const shown = role === null ? fit(text, CONTEXT_COLUMNS) : text.replace(/\n\s*\n/g, "\n")
  return [turn, speaker, shown, isCode, role, gap]
}

const gapBefore = ({ turn }: { readonly turn: number }, previous = { turn }): number =>
  Math.max(0, turn - previous.turn - 1)

/** A call that shows no result went well, so a line that says only that is noise. */
const withoutPlainResults = (lines: ReadonlyArray<ConversationLine>): ReadonlyArray<ConversationLine> =>
  lines
    .filter(({ speaker, text, role, gap }) => speaker !== "result" || text !== "ok" || role !== null || gap > 0)
    .map((line, index, kept) => ({ ...line, gap: line.gap && gapBefore(line, kept[index - 1]) }))

const quotesAlone = ({ quotes }: Finding): ReadonlyArray<ConversationLine> =>
  quotes.map((quote, index) => ({ ...quote, gap: gapBefore(quote, quotes[index - 1]) }))

/**
 * Each finding's conversation, in the order given, reading each thread once. Threads that are not reached by
 * `deadline` get their stored quotes alone, and `cutShort` counts those findings.
 */
export const conversationsOf = Effect.fnUntraced(function* (
  history: History,
  findings: ReadonlyArray<Finding>,
  deadline: number,
) {
  const byThread = new Map<ThreadId, Array<Finding>>()
  for (const finding of findings) byThread.set(finding.thread, [...(byThread.get(finding.thread) ?? []), finding])

  const read = new Map<Finding, ReadonlyArray<ConversationLine>>()
  for (const [thread, ofThread] of byThread) {
    if ((yield* Clock.currentTimeMillis) >= deadline) break
    const entries = yield* threadEntries(thread, "every")
    for (const finding of ofThread) read.set(finding, conversationIn(history, finding, entries))
  }
  return {
    conversations: findings.map((finding) => {
      const lines = read.get(finding)
      return (lines?.length ? withoutPlainResults(lines) : quotesAlone(finding)).map(reportLine)
    }),
    cutShort: findings.length - read.size,
  }
})
