import type { RecordDescribed } from "../../../events/judge-events.ts"
import { LOOKED } from "../packet/call-lines.ts"
import type { FoundQuote } from "../packet/find-quote.ts"
import { bytesOf, type Line, renderLine, sendable } from "../packet/line.ts"
import { shortReport, shortRequest } from "../packet/shorten.ts"

const CONTEXT_BYTES = 4400
/** Characters on each side of a quote. What stands before a rule, such as its heading, often says when it applies. */
const AROUND = { before: 220, after: 200 }
const REQUEST = { usual: 400, most: 600 }
const REPLY = { usual: 250, most: 400 }
const OTHER = { usual: 180, most: 250 }
/** How many lines before the developer next speaks are looked at for what came of an act. */
const RESULTS_SHOWN = 2

/** A long line, cut to the parts around its quotes. */
const around = (line: Line, quotes: ReadonlyArray<string>): Line => {
  const spans = quotes
    .flatMap((quote) => quote.split(" […] "))
    .map((piece) => {
      const at = Math.max(0, line.text.indexOf(piece))
      const start = at <= AROUND.before ? 0 : line.text.indexOf(" ", at - AROUND.before) + 1
      return { start: Math.min(start, at), end: at + piece.length + AROUND.after }
    })
    .sort((a, b) => a.start - b.start)
  let [text, shownTo] = ["", 0]
  for (const { start, end } of spans) {
    text += `${start > shownTo ? " […] " : ""}${line.text.slice(Math.max(start, shownTo), end)}`
    shownTo = Math.max(shownTo, end)
  }
  return { ...line, text: sendable(shownTo < line.text.length ? `${text} […]` : text, Number.POSITIVE_INFINITY) }
}

const isDeveloper = (line: Line): boolean => line.speaker === "developer" && !line.earlierSession
const isRequest = (line: Line): boolean => isDeveloper(line) || line.label.startsWith("MESSAGE")
const isAgent = ({ speaker }: Line): boolean => speaker === "agent"

/** The lines that a verdict turns on, the most needed first. */
const wantedAround = (lines: ReadonlyArray<Line>, acted: ReadonlyArray<number>): ReadonlyArray<Line | undefined> => {
  const [first, last] = [Math.min(...acted), Math.max(...acted)]
  const endOfRound = (from: number): number => {
    const next = lines.findIndex((line, place) => place > from && isDeveloper(line))
    return next < 0 ? lines.length : next
  }
  const withCall = (result: Line): ReadonlyArray<Line | undefined> => [lines[lines.indexOf(result) - 1], result]
  const resultsIn = (from: number, to: number): ReadonlyArray<Line | undefined> =>
    lines
      .slice(from, to)
      .filter(({ speaker }) => speaker === "result")
      .slice(-RESULTS_SHOWN)
      .flatMap(withCall)
  const asked = lines.slice(0, first).filter(isRequest).reverse()
  const aftermath = lines.slice(last + 1, endOfRound(last))
  const near = (distance: number) => acted.flatMap((place) => [lines[place - distance], lines[place + distance]])
  return [
    asked[0],
    // Whether the agent owned up, mended it, or told the developer, and what they said to that.
    aftermath.find(isAgent),
    aftermath.findLast(isAgent),
    lines[endOfRound(last)],
    ...lines.slice(first, last).filter(isRequest).slice(0, 3),
    lines.slice(first + 1, endOfRound(first)).findLast(isAgent),
    // What the agent knew when it acted, and whether a check then caught it.
    ...resultsIn(lines.findLastIndex((line, place) => place < first && isDeveloper(line)) + 1, first),
    ...resultsIn(first + 1, endOfRound(first)),
    ...near(1),
    asked[1],
    ...near(2),
  ]
}

/**
 * What the second stage sees of the log: the cited lines, the request before them, what the agent knew, and how it all
 * ended. It is stored, so that stage needs no transcript.
 */
export const recordContext = (
  all: ReadonlyArray<Line>,
  found: ReadonlyArray<FoundQuote>,
): RecordDescribed["context"] => {
  const quotesIn = (line: Line): ReadonlyArray<string> =>
    found.flatMap((one) => (one.line === line ? one.quote.text : []))
  const lines = all.filter((line) => line.label !== LOOKED || quotesIn(line).length > 0)
  const acted = found.filter(({ quote }) => quote.role !== "expectation").map(({ line }) => lines.indexOf(line))

  const chosen = new Map(found.map(({ line }) => [line, around(line, quotesIn(line))]))
  for (const line of wantedAround(lines, acted)) {
    if (!line || chosen.has(line) || line.earlierSession) continue
    const text = isRequest(line)
      ? shortRequest(line.text, REQUEST)
      : shortReport(line.text, isAgent(line) ? REPLY : OTHER)
    if (bytesOf([...chosen.values(), { ...line, text }]) <= CONTEXT_BYTES) chosen.set(line, { ...line, text })
  }
  return lines.flatMap((line, place) => {
    const shown = chosen.get(line)
    const previous = lines[place - 1]
    const gap = previous && !chosen.has(previous) ? "(…)\n" : ""
    return shown ? [{ uuid: line.uuid, line: gap + renderLine(shown) }] : []
  })
}
