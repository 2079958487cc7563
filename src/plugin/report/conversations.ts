import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { Speaker } from "../../events/finding-events.ts"
import { type ConversationLine, conversationOf } from "../../projections/findings/conversation.ts"
import type { Finding } from "../../projections/findings/merge.ts"
import type { History } from "../../projections/history.ts"
import { threadEntries } from "../../projections/thread-entries.ts"
import { SPEAKERS } from "../cli/render/finding.ts"
import type { ReportLine } from "./report-data.ts"

export const isCode = (speaker: Speaker): boolean => speaker === "call" || speaker === "result"

const reportLine = ({ turn, speaker, text, role, gap }: ConversationLine): ReportLine => ({
  ...{ turn, speaker: SPEAKERS[speaker], text, gap },
  isCode: isCode(speaker),
  cited: role,
})

const quotesAlone = ({ quotes }: Finding): ReadonlyArray<ConversationLine> =>
  quotes.map((quote, index) => ({ ...quote, gap: Math.max(0, quote.turn - (quotes[index - 1] ?? quote).turn - 1) }))

/**
 * Each finding's conversation, in the order given, reading each thread once. Threads that are not reached by
 * `deadline` get their stored quotes alone, and `cutShort` counts those findings.
 */
export const conversationsOf = Effect.fnUntraced(function* (
  { catalog }: History,
  findings: ReadonlyArray<Finding>,
  deadline: number,
) {
  const byThread = new Map<string, Array<Finding>>()
  for (const finding of findings) byThread.set(finding.thread, [...(byThread.get(finding.thread) ?? []), finding])

  const read = new Map<Finding, ReadonlyArray<ConversationLine>>()
  for (const [thread, ofThread] of byThread) {
    if ((yield* Clock.currentTimeMillis) >= deadline) break
    const entries = yield* threadEntries(thread, "every")
    const cwd = catalog.threads.get(thread)?.cwd ?? ""
    for (const finding of ofThread) read.set(finding, conversationOf(finding, entries, cwd))
  }
  return {
    conversations: findings.map((finding) => {
      const lines = read.get(finding)
      return (lines?.length ? lines : quotesAlone(finding)).map(reportLine)
    }),
    cutShort: findings.length - read.size,
  }
})
