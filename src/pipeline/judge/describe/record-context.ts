import type { RecordDescribed } from "../../../events/judge-events.ts"
import type { FoundQuote } from "../packet/find-quote.ts"
import { bytesOf, type Line, renderLine, sendable } from "../packet/line.ts"

const CONTEXT_BYTES = 4200
const CITED_CHARACTERS = 600
const OTHER_CHARACTERS = 300

/** A long line, cut to the part around its quote. */
const around = (line: Line, quote: string): Line => {
  const start = Math.max(0, line.text.indexOf(quote.slice(0, 40)) - CITED_CHARACTERS / 3)
  if (line.text.length <= CITED_CHARACTERS) return line
  const end = start + CITED_CHARACTERS
  const text = `${start > 0 ? "[…] " : ""}${line.text.slice(start, end)}${end < line.text.length ? " […]" : ""}`
  return { ...line, text: sendable(text, CITED_CHARACTERS + 20) }
}

/**
 * What the second stage sees of the log: the cited lines, the developer's words before, among and after them, the
 * agent's reply, and then as many neighbours as fit. It is stored, so that stage needs no transcript.
 */
export const recordContext = (
  lines: ReadonlyArray<Line>,
  found: ReadonlyArray<FoundQuote>,
): RecordDescribed["context"] => {
  const places = found.map(({ line }) => lines.indexOf(line))
  const acted = found.filter(({ quote }) => quote.role !== "expectation").map(({ line }) => lines.indexOf(line))
  const [first, last] = [Math.min(...acted), Math.max(...places)]
  const isDeveloper = (line: Line): boolean => line.speaker === "developer"
  const isRequest = (line: Line): boolean => isDeveloper(line) || line.label.startsWith("MESSAGE")
  const after = lines.slice(last + 1)
  const wanted = [
    ...lines.slice(0, first).filter(isRequest).slice(-2).reverse(),
    ...after.filter(({ speaker }) => speaker === "agent").slice(0, 1),
    ...lines.slice(first, last).filter(isRequest).slice(0, 4),
    ...after.filter(isDeveloper).slice(0, 1),
    ...[1, 2, 3].flatMap((distance) => acted.flatMap((place) => [lines[place - distance], lines[place + distance]])),
  ]

  const chosen = new Map(found.map(({ line, quote }) => [line, around(line, quote.text)]))
  for (const line of wanted) {
    if (!line || chosen.has(line)) continue
    const short = { ...line, text: sendable(line.text, isRequest(line) ? CITED_CHARACTERS : OTHER_CHARACTERS) }
    if (bytesOf([...chosen.values(), short]) <= CONTEXT_BYTES) chosen.set(line, short)
  }
  return lines.flatMap((line, place) => {
    const shown = chosen.get(line)
    const previous = lines[place - 1]
    const gap = previous && !chosen.has(previous) ? "(lines left out)\n" : ""
    return shown ? [{ uuid: line.uuid, line: gap + renderLine(shown) }] : []
  })
}
