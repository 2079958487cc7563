// What a window shows from before its start, so that a later part of a session is judged knowing the earlier.
import { resultsByCall } from "../../../events/call-pairs.ts"
import type { Quote } from "../../../events/finding-events.ts"
import { turnKey } from "../../../events/ids.ts"
import type { WindowRecipe } from "../../../events/judge-events.ts"
import { type Entry, entryKey } from "../../../events/transcript-events.ts"
import { condense } from "./condense.ts"
import { entryLines } from "./entry-lines.ts"
import { findInText } from "./find-quote.ts"
import { bytesOf, type Line, within } from "./line.ts"
import { RULES_BYTES } from "./loaded-rules.ts"
import { outlineCommand } from "./outline-command.ts"
import { rewoundRows } from "./rewinds.ts"
import { shortReport, shortRequest, shortSteps } from "./shorten.ts"
import type { ThreadSource } from "./thread-source.ts"

/** Bytes for each sort of line. */
const ROOM = { requests: 2800, steps: 2600, checks: 900, edits: 900, recent: 1800 }
/** Characters of one line. */
const SHOWN = {
  mainRequest: { usual: 600, most: 900 },
  request: { usual: 200, most: 300 },
  steps: { usual: 1000, most: 1800 },
  recent: { usual: 500, most: 700 },
}
/** How many of the latest entries of each sort are looked at. */
const REACH = { requests: 60, steps: 2, commands: 200, checks: 4, edits: 200, recent: 120 }

type Placed = readonly [index: number, entry: Entry]

const asksForWork = (entry: Entry): boolean => {
  if (entry._tag === "DeveloperSpoke") return entry.textSummary !== entry.devCommand
  if (entry._tag === "ToolReturned") return entry.devWords !== undefined
  return entry._tag === "ContextInjected" && entry.from !== undefined
}

const givesSteps = (entry: Entry): boolean =>
  (entry._tag === "ContextInjected" && entry.what === "expansion") ||
  (entry._tag === "ToolCalled" && entry.role === "plan")

/** The latest run of each of the last few checks, and its result. A claim in the window may rest on these. */
const lastChecks = (placed: ReadonlyArray<Placed>): ReadonlyArray<number> => {
  const results = resultsByCall(placed.map(([, entry]) => entry))
  const indexes = new Map(placed.map(([index, entry]) => [entry, index]))
  const latest = new Map<string, ReadonlyArray<number>>()
  for (const [call, result] of [...results].slice(-REACH.commands).reverse()) {
    const outline = call.command === undefined ? undefined : outlineCommand(call.command, call.language)
    if (!outline?.isCheck || latest.has(outline.text) || latest.size === REACH.checks) continue
    latest.set(
      outline.text,
      [call, result].flatMap((entry) => indexes.get(entry) ?? []),
    )
  }
  return [...latest.values()].flat()
}

/** An older release may have carried someone else's words as the developer's. */
const isMisattributed = (source: ThreadSource, quote: Quote): boolean => {
  if (quote.speaker !== "developer") return false
  const index = source.entries.findIndex((entry) => entryKey(entry) === turnKey(quote))
  if (index < 0) return false
  const [line] = entryLines(source, index, index + 1)
  return line?.speaker !== "developer" || findInText(line.text, quote.text) === undefined
}

const carriedLine = (quote: Quote, position: number): Line => ({
  ...quote,
  ref: `k${position + 1}`,
  index: -1,
  at: 0,
  label: quote.speaker === "developer" ? "DEV" : "RULES",
})

/**
 * The rules in force, the developer's messages, the latest plans and skills, the constraints that the model chose to
 * carry, the files edited, how the checks last ended, and the last few lines. What was rewound before the window is left
 * out, and what is rewound within it is marked.
 */
export const earlierLines = (source: ThreadSource, recipe: WindowRecipe): ReadonlyArray<Line> => {
  const { floor, from, to, standing, rules } = recipe
  const rewound = rewoundRows(source.entries.slice(0, Math.max(to, from + 1)))
  const stillStands = ({ uuid }: { readonly uuid: string }): boolean => (rewound.get(uuid) ?? to + 1) > from
  const placed = [...source.entries.entries()]
    .slice(floor, from)
    .filter(([, entry]) => !entry.sidechain && stillStands(entry))
  const indexesOf = (isOfSort: (entry: Entry) => boolean): ReadonlyArray<number> =>
    placed.flatMap(([index, entry]) => (isOfSort(entry) ? index : []))
  const linesAt = (indexes: Iterable<number>): ReadonlyArray<Line> => [
    ...entryLines(source, floor, from, { only: new Set(indexes), rules }),
  ]

  const loads = new Map(
    placed.flatMap(([index, entry]) => (entry._tag === "InstructionsLoaded" ? [[entry.path, index] as const] : [])),
  )
  const inForce = within(RULES_BYTES + ROOM.steps, linesAt(loads.values()))

  const asking = indexesOf(asksForWork)
  const [opening, ...later] = linesAt([...asking.slice(0, 1), ...asking.slice(-REACH.requests)])
  const requests = within(
    ROOM.requests,
    [...(opening ? [opening] : []), ...later.toReversed()].map((line, position) => ({
      ...line,
      text: shortRequest(line.text, position < 2 ? SHOWN.mainRequest : SHOWN.request),
    })),
  )
  const steps = linesAt(indexesOf(givesSteps).slice(-REACH.steps))
    .filter(({ speaker }) => speaker === "instructions")
    .map((line) => ({ ...line, text: shortSteps(line.text, SHOWN.steps) }))
  const recent = condense(linesAt(placed.slice(-REACH.recent).map(([index]) => index)))
    .filter(({ speaker }) => speaker !== "instructions")
    .map((line) => ({ ...line, text: shortReport(line.text, SHOWN.recent) }))
  const last = recent.filter((_, position) => bytesOf(recent.slice(position)) <= ROOM.recent)
  const lastFrom = last[0]?.index ?? from
  const edits = indexesOf((entry) => entry._tag === "ToolCalled" && entry.role === "edit")
  const edited = condense(linesAt(edits.filter((index) => index < lastFrom).slice(-REACH.edits))).slice(-2)

  const shown = [
    ...last,
    ...within(ROOM.edits, edited),
    ...within(ROOM.checks, linesAt(lastChecks(placed))),
    ...within(ROOM.steps, steps.toReversed()),
    ...requests,
    ...inForce,
  ]
  const carried = standing
    .filter((quote) => stillStands(quote) && !isMisattributed(source, quote))
    .map(carriedLine)
    .filter((line) => !shown.some(({ uuid, text }) => uuid === line.uuid && text.includes(line.text)))
  const unique = new Map([...carried, ...shown].map((line) => [line.ref, line]))
  return Array.from(unique.values(), (line) => ({ ...line, rewoundAt: rewound.get(line.uuid) })).sort(
    (a, b) => a.turn - b.turn || a.index - b.index,
  )
}

/** What the developer said for good in the project's earlier sessions. */
export const rememberedLines = ({ remembered = [] }: WindowRecipe): ReadonlyArray<Line> =>
  remembered.map((quote, position) => ({
    ...quote,
    ref: `e${position + 1}`,
    index: -1,
    at: 0,
    label: "DEV (earlier session)",
  }))
