import type { Citation, Quote, Speaker } from "../../events/finding-events.ts"
import { turnKey } from "../../events/ids.ts"
import { pathWithin } from "../../events/paths.ts"
import { type Entry, isTurn, type Turn } from "../../events/transcript-events.ts"
import type { Finding } from "./merge.ts"

export interface ConversationLine {
  readonly turn: number
  readonly speaker: Speaker
  readonly text: string
  /** Why the finding cites this turn; `null` for a turn shown as context. */
  readonly role: Citation["role"] | Quote["role"] | null
  /** How many turns are left out before this one. */
  readonly gap: number
}

const CONTEXT_TURNS = 2
const MAX_LINES = 80

const OUTCOMES = {
  cascade: "not run, as a call beside it failed",
  permission: "blocked by a permission rule",
  tool: "refused",
  hook: "blocked by a hook",
  denied: "declined",
  other: "failed",
}

const spokenIn = (turn: Turn, cwd: string): Pick<ConversationLine, "speaker" | "text"> => {
  switch (turn._tag) {
    case "DeveloperSpoke":
      return { speaker: "developer", text: turn.textSummary }
    case "AgentSpoke":
      return { speaker: "agent", text: turn.textSummary }
    case "ToolCalled": {
      const target = turn.target && (pathWithin(cwd, turn.target) ?? turn.target)
      return { speaker: "call", text: [turn.tool, turn.command, turn.pattern, target].filter(Boolean).join(" ") }
    }
    case "ToolReturned": {
      if (turn.devWords) return { speaker: "developer", text: turn.devWords }
      const detail = turn.textSummary?.replace(/<\/?tool_use_error>/g, "")
      const outcome = turn.failureKind ? OUTCOMES[turn.failureKind] : "ok"
      return { speaker: "result", text: detail ? `${outcome}: ${detail}` : outcome }
    }
  }
}

/** The cited turns among their neighbours, from the log alone, so it outlives the transcript. */
export const conversationOf = (
  finding: Pick<Finding, "turns" | "quotes">,
  entries: ReadonlyArray<Entry>,
  cwd: string,
): ReadonlyArray<ConversationLine> => {
  const turns = entries.filter(isTurn)
  const roles = new Map([...finding.quotes, ...finding.turns].map((cited) => [turnKey(cited), cited.role]))
  const isNearCitation = (index: number): boolean =>
    turns
      .slice(Math.max(0, index - CONTEXT_TURNS), index + CONTEXT_TURNS + 1)
      .some((near) => (roles.get(turnKey(near)) ?? "request") !== "request")

  const lines: Array<ConversationLine> = []
  let previous: number | undefined
  turns.forEach((turn, index) => {
    const role = roles.get(turnKey(turn)) ?? null
    if (lines.length >= MAX_LINES || (role === null && !isNearCitation(index))) return
    const spoken = spokenIn(turn, cwd)
    // The log keeps only the ends of a long message and no output, so a quote may be all there is of what mattered.
    const quote = finding.quotes.find((candidate) => turnKey(candidate) === turnKey(turn))
    const isMissing = quote && turn._tag !== "ToolCalled" && !spoken.text.replace(/\s+/g, " ").includes(quote.text)
    const text = isMissing && quote.role !== "request" ? `… ${quote.text} …` : spoken.text
    lines.push({ turn: turn.turn, speaker: spoken.speaker, text, role, gap: index - (previous ?? index - 1) - 1 })
    previous = index
  })
  return lines
}
