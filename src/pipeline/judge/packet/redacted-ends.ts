const PIECE_LENGTH = 1 << 18
/** More than is sent of any one text, and as far as a rule of redaction looks back. */
const END_LENGTH = 1 << 14
/** A token or an address may show that it is one only at its end. None holds these, so a piece ends at one. */
const BREAK = /[\s"]/g

const breakAfter = (text: string, at: number): number => {
  BREAK.lastIndex = at
  return BREAK.exec(text)?.index ?? text.length
}

/**
 * A text that starts and ends as `redact(raw)` does, for `END_LENGTH` characters or in full. Redacting a huge paste at
 * once takes many times its size in memory, so it is read in overlapping pieces, and the middle ones are not kept.
 *
 * A piece that began inside a secret would not know it for one. So the next piece starts at a place only if redacting
 * from there ends in the same text as redacting the whole of this piece. Until it does, this piece is made longer.
 */
export const redactedEnds = (raw: string, redact: (text: string) => string): string => {
  let opening = ""
  let start = 0
  let length = PIECE_LENGTH
  while (start + length < raw.length) {
    const end = breakAfter(raw, start + length)
    if (end === raw.length) break
    const next = breakAfter(raw, end - Math.floor(length / 8))
    const piece = redact(raw.slice(start, end))
    const ending = redact(raw.slice(next, end)).slice(-END_LENGTH)
    if (ending.length === END_LENGTH && piece.endsWith(ending)) {
      opening ||= piece
      start = next
      length = PIECE_LENGTH
    } else {
      length = 2 * (end - start)
    }
  }
  return opening + redact(raw.slice(start))
}
