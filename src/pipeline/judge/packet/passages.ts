// Takes a text apart into the sentences and lines that a packet can keep or leave out one by one.
import { stripVTControlCharacters } from "node:util"
import { LIST_ITEM } from "../../claude-code/instructions/sections.ts"
import { hideHomeNames, redact } from "../../redaction/redact.ts"
import { REDACTED } from "../../redaction/secret-values.ts"
import { onOneLine } from "./line.ts"
import { redactedEnds } from "./redacted-ends.ts"

export interface Passage {
  /** Redacted, and on one line. */
  readonly text: string
  /** Which line of the text it begins on, from 0. */
  readonly line: number
  readonly is: "heading" | "item" | "prose" | "code" | "table"
  /** It is the first of its paragraph, list item or line of code. */
  readonly opens: boolean
  /** The text has something before it that is in no passage, so it never joins the one before without a mark. */
  readonly followsGap: boolean
}

const FENCE = /^\s*(?:`{3,20}|~{3,20})(?!.*`)/
const HEADING = /^ {0,3}#{1,6} /
const SENTENCE_END = /(?<=[^\s\d][.!?][*_"')]{0,3})(?<!\b(?:e\.g|i\.e|etc|vs)\.)(?= \P{Ll})|(?<=[。！？])/u
/** A longer sentence, such as a paragraph typed with no capitals, is taken in pieces. */
const PIECE = /.{1,300}(?: |$)|.{1,300}/gu

/** A shorter one, such as "Done.", says little without the next. */
const SHORTEST_SENTENCE = 20

const sentencesIn = (text: string): ReadonlyArray<string> => {
  const sentences: Array<string> = []
  for (const sentence of text.split(SENTENCE_END)) {
    const last = sentences.at(-1)
    if (last !== undefined && Buffer.byteLength(last) < SHORTEST_SENTENCE) sentences[sentences.length - 1] += sentence
    else sentences.push(sentence)
  }
  return sentences
}

type Block = Pick<Passage, "text" | "line" | "is">

const sortOf = (line: string): Passage["is"] =>
  HEADING.test(line) ? "heading" : LIST_ITEM.test(line) ? "item" : /^\s*\|/.test(line) ? "table" : "prose"

/** A line that only wraps the sentence before it joins that one. */
const blocksIn = (lines: ReadonlyArray<string>): ReadonlyArray<Block> => {
  const blocks: Array<Block> = []
  let isInCode = false
  for (const [line, text] of lines.entries()) {
    const isFence = FENCE.test(text)
    const is = isInCode || isFence ? "code" : sortOf(text)
    if (isFence) isInCode = !isInCode
    const last = blocks.at(-1)
    const wraps = is === "prose" && /^\s*\p{Ll}/u.test(text) && /[^\s.:!?]\s*$/.test(lines[line - 1]?.slice(-40) ?? "")
    if (wraps && (last?.is === "prose" || last?.is === "item"))
      blocks[blocks.length - 1] = { ...last, text: `${last.text} ${text}` }
    else blocks.push({ text, line, is })
  }
  return blocks
}

/** `lines` are redacted already. */
export const passagesInLines = (lines: ReadonlyArray<string>): ReadonlyArray<Passage> => {
  // Some secrets show only once their lines are joined. A passage that this changes is left out.
  const whole = redact(hideHomeNames(onOneLine(lines.join("\n"))))
  const passages: Array<Passage> = []
  let from = 0
  /** The characters of the passages left out since the last that was kept. */
  let missed = 0
  for (const { text: block, line, is } of blocksIn(lines)) {
    const flat = hideHomeNames(onOneLine(block))
    const sentences = is === "prose" || is === "item" ? sentencesIn(flat) : [flat]
    for (const [position, piece] of sentences.flatMap((sentence) => sentence.match(PIECE) ?? []).entries()) {
      const text = piece.trim()
      // The same words further on are another passage, and to go there would lose all that lies between.
      const at = whole.slice(from, from + 2 * missed + REDACTED.length + text.length).indexOf(text)
      if (at >= 0) {
        passages.push({ text, line, is, opens: position === 0, followsGap: missed > 0 })
        from += at + text.length
      }
      missed = at < 0 ? missed + text.length + 1 : 0
    }
  }
  return passages
}

export const passagesIn = (raw: string): ReadonlyArray<Passage> =>
  passagesInLines(redactedEnds(raw, (text) => redact(stripVTControlCharacters(text.toWellFormed()))).split(/\r\n?|\n/))
