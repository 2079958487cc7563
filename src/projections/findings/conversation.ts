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

type Cited = Pick<Finding, "turns" | "quotes">

/** The log keeps only the ends of a long message and no output, so a quote may be all there is of what mattered. */
const textWithQuote = (turn: Turn, logged: string, quote: Quote | undefined): string => {
  if (!quote || quote.role === "request" || turn._tag === "ToolCalled") return logged
  return logged.replace(/\s+/g, " ").includes(quote.text) ? logged : `… ${quote.text} …`
}

/**
 * Gives a finding's cited turns among their neighbours, from the log alone, so that they outlive the transcript.
 * The entries are gone through once, here. After that, each finding costs only as much as it cites.
 */
export const conversationsAmong = (
  entries: ReadonlyArray<Entry>,
  cwd: string,
): ((finding: Cited) => ReadonlyArray<ConversationLine>) => {
  const turns = entries.filter(isTurn)
  const positions = new Map(turns.map((turn, position) => [turnKey(turn), position]))
  return (finding) => {
    const roles = new Map([...finding.quotes, ...finding.turns].map((cited) => [turnKey(cited), cited.role]))
    const shown = new Set<number>()
    for (const [key, role] of roles) {
      const position = positions.get(key)
      if (position === undefined) continue
      const reach = role === "request" ? 0 : CONTEXT_TURNS
      for (let near = Math.max(0, position - reach); near <= position + reach; near++) shown.add(near)
    }
    const inOrder = [...shown].sort((a, b) => a - b).slice(0, MAX_LINES)
    return inOrder.flatMap((position, index): ReadonlyArray<ConversationLine> => {
      const turn = turns[position]
      if (!turn) return []
      const { speaker, text } = spokenIn(turn, cwd)
      const quote = finding.quotes.find((candidate) => turnKey(candidate) === turnKey(turn))
      const role = roles.get(turnKey(turn)) ?? null
      const gap = position - (inOrder[index - 1] ?? position - 1) - 1
      return [{ turn: turn.turn, speaker, text: textWithQuote(turn, text, quote), role, gap }]
    })
  }
}
