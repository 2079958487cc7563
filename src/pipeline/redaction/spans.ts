import { JUDGED_LENGTH, REDACTED } from "./secret-values.ts"

export type Span = readonly [start: number, end: number]

const REST_OF_TOKEN = /[\w+/=.-]*/y

/** Rules read a bounded way, which keeps them linear, so a long value may go on past its span. */
const endOfValue = (text: string, [start, end]: Span): number =>
  end - start > JUDGED_LENGTH ? end + (matchAt(REST_OF_TOKEN, text, end)?.[0].length ?? 0) : end

/** Replaces each span with the marker, and spans that overlap with one. */
export const hideSpans = (text: string, spans: ReadonlyArray<Span>): string => {
  let output = ""
  let done = 0
  for (const [start, end] of spans.toSorted(([a], [b]) => a - b)) {
    if (start >= done) output += text.slice(done, start) + REDACTED
    if (end > done) done = endOfValue(text, [start, end])
  }
  return output + text.slice(done)
}

/** The matches of a global pattern. `matchAll` copies its pattern at each call, which costs more than most searches. */
export const matchesOf = (pattern: RegExp, text: string): ReadonlyArray<RegExpExecArray> => {
  const matches: Array<RegExpExecArray> = []
  pattern.lastIndex = 0
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match)
  return matches
}

/** What a sticky pattern matches at one place. */
export const matchAt = (pattern: RegExp, text: string, at: number): RegExpExecArray | null => {
  pattern.lastIndex = at
  return pattern.exec(text)
}
