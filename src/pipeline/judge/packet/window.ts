import type { Quote } from "../../../events/finding-events.ts"
import { turnDigest, turnKey } from "../../../events/ids.ts"
import type { WindowRecipe } from "../../../events/judge-events.ts"
import { type Entry, entryKey, isTurn } from "../../../events/transcript-events.ts"
import { condense } from "./condense.ts"
import { entryLines } from "./entry-lines.ts"
import { findInText } from "./find-quote.ts"
import { bytesOf, type Line, renderLine, sendable } from "./line.ts"
import { rewoundRows } from "./rewinds.ts"
import type { ThreadSource } from "./thread-source.ts"

/** With the instructions and the longest answer, a request stays near the 52,000 tokens that a pass needs to start. */
export const PACKET_BYTES = 38_000
/** A cut can turn a remark into a closing message, which is sent at more length. */
const SLACK_BYTES = 2500
const RECENT = { entries: 120, bytes: 2200, characters: 700 }
/** Keeps the read position, which lists the turns, within one commit. */
export const MAX_WINDOW_ENTRIES = 3000

/** A part of one conversation, with what it needs from before. */
export interface Window {
  readonly recipe: WindowRecipe
  /** Already judged, and shown so that the new lines make sense. */
  readonly earlier: ReadonlyArray<Line>
  readonly lines: ReadonlyArray<Line>
  readonly keys: ReadonlyArray<string>
  readonly through: number
  readonly isLast: boolean
  readonly bytes: number
}

const shortened = (line: Line): Line => ({ ...line, text: sendable(line.text, RECENT.characters) })

const asksForWork = (entry: Entry): boolean =>
  entry._tag === "DeveloperSpoke"
    ? entry.textSummary !== entry.devCommand
    : entry._tag === "ContextInjected" && entry.from !== undefined

/** An older release may have carried someone else's words as the developer's. */
const isMisattributed = (source: ThreadSource, quote: Quote): boolean => {
  if (quote.speaker !== "developer") return false
  const index = source.entries.findIndex((entry) => entryKey(entry) === turnKey(quote))
  if (index < 0) return false
  const [line] = entryLines(source, index, index + 1)
  return line?.speaker !== "developer" || findInText(line.text, quote.text) === undefined
}

/**
 * The opening request, the constraints that the model chose to carry, the last prompt and the last few lines. What was
 * rewound before the window is left out, and what is rewound within it is marked.
 */
const earlierLines = (source: ThreadSource, { floor, from, to, standing }: WindowRecipe): ReadonlyArray<Line> => {
  const rewound = rewoundRows(source.entries.slice(0, Math.max(to, from + 1)))
  const stillStands = ({ uuid }: { readonly uuid: string }): boolean => (rewound.get(uuid) ?? to + 1) > from
  const prompts = source.entries
    .slice(floor, from)
    .flatMap((entry, index) => (asksForWork(entry) && stillStands(entry) ? floor + index : []))
  const asked = [...new Set([prompts[0], prompts.at(-1)])].flatMap((index) =>
    index === undefined ? [] : [...entryLines(source, index, index + 1)],
  )
  const before = [...entryLines(source, Math.max(floor, from - RECENT.entries), from)]
  const recent = condense(before.filter(stillStands)).map(shortened)
  const last = recent.filter((_, index) => bytesOf(recent.slice(index)) <= RECENT.bytes)
  const carried = standing
    .filter((quote) => stillStands(quote) && !isMisattributed(source, quote))
    .map(
      (quote, index): Line => ({
        ...quote,
        ref: `k${index + 1}`,
        index: -1,
        at: 0,
        label: quote.speaker === "developer" ? "DEV" : "RULES",
      }),
    )
  const unique = new Map([...asked.map(shortened), ...carried, ...last].map((line) => [line.ref, line]))
  return Array.from(unique.values(), (line) => ({ ...line, rewoundAt: rewound.get(line.uuid) })).sort(
    (a, b) => a.turn - b.turn,
  )
}

const windowOf = (source: ThreadSource, recipe: WindowRecipe, uncondensed: ReadonlyArray<Line>): Window => {
  const earlier = earlierLines(source, recipe)
  const lines = condense(uncondensed)
  return {
    recipe,
    earlier,
    lines,
    // Not turns alone: a window that loaded instructions fill must move the judge on too.
    keys: source.entries.slice(recipe.from, recipe.to).flatMap((entry) => ("block" in entry ? turnDigest(entry) : [])),
    through: source.entries.slice(0, recipe.to).findLast(isTurn)?.turn ?? 0,
    isLast: recipe.to >= source.entries.length,
    bytes: bytesOf([...earlier, ...lines]) + Buffer.byteLength(recipe.problems.join("\n")) + 200,
  }
}

/** The same recipe over the same transcript always gives the same window. */
export const buildWindow = (source: ThreadSource, recipe: WindowRecipe): Window =>
  windowOf(source, recipe, [...entryLines(source, recipe.from, recipe.to)])

/** As much as fits from `from`. It ends before a prompt where one is near, so that a round stays in one window. */
export const nextWindow = (source: ThreadSource, start: Omit<WindowRecipe, "to">): Window => {
  const limit = Math.min(source.entries.length, start.from + MAX_WINDOW_ENTRIES)
  const room = PACKET_BYTES - SLACK_BYTES - buildWindow(source, { ...start, to: start.from }).bytes
  const lines: Array<Line> = []
  let uncondensedBytes = 0
  for (const line of entryLines(source, start.from, limit)) {
    uncondensedBytes += bytesOf([line])
    if (lines.length > 0 && uncondensedBytes > room && bytesOf(condense([...lines, line])) > room) {
      const prompt = lines.findLast(({ label }, index) => label === "DEV" && index > lines.length * 0.7)
      return buildWindow(source, { ...start, to: (prompt ?? line).index })
    }
    lines.push(line)
  }
  return windowOf(source, { ...start, to: limit }, lines)
}

export const sessionLabel = (position: number): string => `S${position + 1}`

/** Sessions of one project load the same instructions, which a request shows once. */
export const renderWindows = (windows: ReadonlyArray<Window>): string => {
  const shownIn = new Map<string, string>()
  const sections = windows.map(({ earlier, lines, recipe }, position) => {
    const label = sessionLabel(position)
    const once = (line: Line): string => {
      const first = line.speaker === "instructions" && line.text.length > 200 ? shownIn.get(line.text) : undefined
      if (!first && line.rewoundAt === undefined) shownIn.set(line.text, `line ${line.ref} of ${label}`)
      return renderLine(first ? { ...line, text: `(the same text as ${first})` } : line)
    }
    return [
      `=== SESSION ${label} ===`,
      ...(recipe.problems.length > 0
        ? ["--- already reported ---", ...recipe.problems.map((problem) => `- ${problem}`)]
        : []),
      ...(earlier.length > 0 ? ["--- earlier (extracts) ---", ...earlier.map(renderLine), "--- new ---"] : []),
      ...lines.map(once),
    ].join("\n")
  })
  return `${sections.join("\n\n")}\n\n=== END OF DATA ===\nDescribe the breakdowns in each session above, as instructed.`
}
