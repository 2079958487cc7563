// Secrets that only stand near their name: in prose, Markdown, SQL, a call's arguments or a name-value pair. With no
// assignment to go by, the value itself must look like one.
import { ID, isReference, JUDGED_LENGTH, looksRandom, REDACTED } from "./secret-values.ts"

const NAME = "(pass(?:word|wd|phrase)|secret|token|(?:api|secret|access|private)[ _-]?key)s?"
const GAP = [
  String.raw`[ \t"'\x60*|:：=?[\\]`,
  `(?<=["']),`,
  "(?<=:)-",
  String.raw`(?<=[:|,])\r?\n|\r?\n(?= {0,24}value:)`,
  String.raw`\x1b\[[\d;]{0,12}m`,
  String.raw`\b(?:is|to|value)\b`,
].join("|")
// The lookahead leaves code, addresses and file names alone. It reads a bounded way, which keeps this linear.
const VALUE = String.raw`(?![\w+/=-]{0,${JUDGED_LENGTH}}(?:[(@]|[.:][\w/]))[\w+/][\w+/-]{7}[\w+/=-]*`
const NEARBY = new RegExp(`${NAME}((?:${GAP}){1,32})(${VALUE})`, "gi")

export const redactNearbyValues = (text: string): string =>
  text.replace(NEARBY, (whole, name: string, gap: string, value: string) => {
    const start = value.slice(0, JUDGED_LENGTH)
    const isQuotedPassword = /^pass/i.test(name) && /["']$/.test(gap) && !/pass/i.test(start)
    const isSecret = /\d/.test(start) && (isQuotedPassword || looksRandom(start))
    return isSecret && !isReference(start) && !ID.test(start) ? whole.slice(0, -value.length) + REDACTED : whole
  })
