import { displayWidth } from "effect/cli/CliOutput"
import { oneLine } from "../views/plain.ts"

const NARROW = /^[ -~\u00a1-\u024f–—“”‘’…·]*$/

export const widthOf = (text: string): number => (NARROW.test(text) ? text.length : displayWidth(text))

const graphemesOf = (text: string): Iterable<string> =>
  NARROW.test(text) ? text : Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment)

const piecesOf = (word: string, width: number): ReadonlyArray<string> => {
  if (widthOf(word) <= width) return [word]
  const pieces: Array<string> = []
  let [piece, used] = ["", 0]
  for (const grapheme of graphemesOf(word)) {
    if (used + widthOf(grapheme) > width && piece !== "") {
      pieces.push(piece)
      ;[piece, used] = ["", 0]
    }
    ;[piece, used] = [piece + grapheme, used + widthOf(grapheme)]
  }
  return [...pieces, piece]
}

/** A suggested command stays whole, even past the edge: the terminal folds such a line in a way that can be copied. */
const HINT =
  /[^ `]{0,3}`(?:\/?vibesenpai[ :]|npm start -- |npx (?:"|'|file:|--allow-)|node [^`]{0,500}cli\.cjs)[^`]{0,500}`[^ `]{0,3}(?= |$)/

const WORD = new RegExp(`(?<= |^)(?:${HINT.source}|[^ ]*)`, "g")

const wordsOf = (line: string): ReadonlyArray<string> => line.match(WORD) ?? []

/** Makes text inert and breaks it into lines of at most `width` columns. Past `maxLines` it ends in an ellipsis. */
export const wrap = (text: string, width: number, maxLines = Number.POSITIVE_INFINITY): ReadonlyArray<string> => {
  const lines: Array<string> = []
  let line = ""
  const isWhole = maxLines === Number.POSITIVE_INFINITY
  for (const word of isWhole ? wordsOf(oneLine(text)) : oneLine(text).split(" ")) {
    for (const piece of word.includes(" ") ? [word] : piecesOf(word, width)) {
      if (line !== "" && widthOf(line) + 1 + widthOf(piece) > width) {
        if (lines.length + 1 >= maxLines) return [...lines, `${piecesOf(line, width - 1)[0]}…`]
        lines.push(line)
        line = ""
      }
      line = line === "" ? piece : `${line} ${piece}`
    }
  }
  return [...lines, line]
}

/** One line of at most `width` columns. */
export const fit = (text: string, width: number): string => wrap(text, width, 1)[0] ?? ""

/** Breaks a line at its spaces alone, so that a long path in it can still be copied. */
export const wrapWords = (line: string, width: number): ReadonlyArray<string> => {
  const lines: Array<string> = []
  for (const word of wordsOf(line)) {
    const last = lines.pop()
    if (last === undefined) lines.push(word)
    else if (widthOf(last) + 1 + widthOf(word) > width) lines.push(last, word)
    else lines.push(`${last} ${word}`)
  }
  return lines
}
