import type { Quote, QuoteRole } from "../../../events/finding-events.ts"
import { type Line, sendable } from "./line.ts"

/**
 * A shorter quote, such as "no", must be whole words. In bytes, since two or three Chinese or Japanese characters can
 * be a whole instruction.
 */
const MIN_QUOTE_BYTES = 6
const MAX_QUOTE = 300
const LOOKALIKES: Readonly<Record<string, string>> = { "‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-" }

/** Text without what copying tends to change (spacing, case, emphasis, curly quotes), and where each character was. */
const fold = (text: string): { readonly folded: string; readonly places: ReadonlyArray<number> } => {
  let folded = ""
  const places: Array<number> = []
  for (let place = 0; place < text.length; place += 1) {
    const character = text.charAt(place)
    if (/[\s*`]/.test(character)) continue
    folded += (LOOKALIKES[character] ?? character).toLowerCase().charAt(0)
    places.push(place)
  }
  return { folded, places }
}

/** Folding drops backticks and emphasis, and a span that lost the one at its edge would show half a pair. */
const withItsMarks = (text: string, start: number, end: number): string => {
  const before = /[*`]{1,3}$/.exec(text.slice(Math.max(0, start - 3), start))?.[0] ?? ""
  const after = /^[*`]{1,3}/.exec(text.slice(end, end + 3))?.[0] ?? ""
  const span = text.slice(start, end)
  return /[*`]/.test(span) ? before + span + after : span
}

/** The line's own words for a quote, or nothing if they are not there. Pieces around an ellipsis must come in order. */
export const findInText = (text: string, quote: string): string | undefined => {
  const { folded, places } = fold(text)
  const canBeQuoted = (piece: string, start: number): boolean => {
    if (Buffer.byteLength(piece) >= MIN_QUOTE_BYTES || piece === folded) return true
    const beside = text.charAt((places[start] ?? 0) - 1) + text.charAt((places[start + piece.length - 1] ?? 0) + 1)
    return /[\p{L}\p{N}]/u.test(piece) && !/[\p{L}\p{N}_]/u.test(beside)
  }
  const locate = (pieces: ReadonlyArray<string>): string | undefined => {
    const spans: Array<string> = []
    let from = 0
    for (const piece of pieces) {
      let start = folded.indexOf(piece, from)
      while (start >= 0 && piece !== "" && !canBeQuoted(piece, start)) start = folded.indexOf(piece, start + 1)
      if (start < 0 || piece === "") return undefined
      from = start + piece.length
      spans.push(withItsMarks(text, places[start] ?? 0, (places[from - 1] ?? 0) + 1))
    }
    return spans.join(" […] ") || undefined
  }
  const pieces = quote.split(/\[…\]|…|\.\.\./).map((piece) => fold(piece).folded)
  return locate([fold(quote).folded]) ?? locate(pieces.filter((piece) => piece !== ""))
}

/** A role that the line's speaker cannot have gives way to the nearest that it can. */
const roleFor = (role: QuoteRole, { speaker, earlierSession }: Line): QuoteRole => {
  if (speaker === "instructions" || earlierSession) return "expectation"
  if (speaker === "developer") return role === "action" || role === "claim" ? "pushback" : role
  if (role === "pushback") return "contradiction"
  return role === "claim" && speaker !== "agent" ? "action" : role
}

export interface FoundQuote {
  readonly quote: Quote & { readonly role: QuoteRole }
  readonly line: Line
}

/** Whether a record holds against the agent something that a rewind had taken from it by the time it acted. */
export const restsOnRewoundLine = (found: ReadonlyArray<FoundQuote>): boolean => {
  const acts = found.filter(({ quote }) => quote.role === "action" || quote.role === "claim")
  const wasGoneForAll = (rewoundAt: number): boolean =>
    acts.length > 0 && acts.every(({ line }) => line.index > rewoundAt)
  return found.some(({ line }) => line.rewoundAt !== undefined && wasGoneForAll(line.rewoundAt))
}

export const findQuote = (
  lines: ReadonlyArray<Line>,
  cited: { readonly line: string; readonly quote: string; readonly role: QuoteRole },
): FoundQuote | undefined => {
  const ref = cited.line.replace(/[[\]\s]/g, "")
  const named = lines.find((candidate) => candidate.ref === ref)
  // Rules and skills that sessions share are shown once, so the model may give the line of the other session.
  const mayBeShared = /^(?:S\d+\W*)?x\d+/i.test(ref)
  const shared = mayBeShared ? lines.filter(({ speaker }) => speaker === "instructions") : []
  for (const line of [...(named ? [named] : []), ...shared]) {
    const unlabelled = cited.quote.startsWith(`${line.label}:`) ? cited.quote.slice(line.label.length + 1) : cited.quote
    const words = findInText(line.text, unlabelled)
    if (words === undefined) continue
    const row = line.members?.find(({ text }) => words.includes(text) || text.includes(words)) ?? line
    const { uuid, block, speaker, path } = row
    const { subagent, earlierSession } = line
    const turn = subagent ? line.turn : row.turn
    const [role, text] = [roleFor(cited.role, line), sendable(words, MAX_QUOTE)]
    return { line, quote: { turn, uuid, block, speaker, role, text, path, subagent, earlierSession } }
  }
  return undefined
}
