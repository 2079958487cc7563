// Secrets that only stand near their name: in prose, Markdown, SQL, a call's arguments or a name-value pair. With no
// assignment to go by, the value itself must look like one.
import { ID, isReference, JUDGED_LENGTH, looksRandom, REDACTED } from "./secret-values.ts"

const NAME = "(pass(?:word|wd|phrase)|secret|token|(?:api|secret|access|private)[ _-]?key)"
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
const NEARBY = new RegExp(`${NAME}s?((?:${GAP}){1,32})(${VALUE})`, "gi")
/** What follows the first secret under a plural name, as in `API_KEYS=[redacted],…`. */
const REST_OF_LIST = new RegExp(
  String.raw`(${NAME}s(?:${GAP}){1,32}\[redacted\])((?:\\?["']?,\s{0,24}\\?["']?(?:\[redacted\]|${VALUE})){1,200})`,
  "gi",
)

const isSecret = (value: string, isQuotedPassword = false): boolean => {
  const start = value.slice(0, JUDGED_LENGTH)
  const looksSecret = (isQuotedPassword && !/pass/i.test(start)) || looksRandom(start)
  return /\d/.test(start) && looksSecret && !isReference(start) && !ID.test(start)
}

const redactLists = (text: string): string =>
  text.replace(
    REST_OF_LIST,
    (_whole, first: string, _name: string, rest: string) =>
      first + rest.replace(/[\w+/=-]+/g, (value) => (isSecret(value) ? REDACTED : value)),
  )

export const redactNearbyValues = (text: string): string => {
  const redacted = text.replace(NEARBY, (whole, name: string, gap: string, value: string) =>
    isSecret(value, /^pass/i.test(name) && /["']$/.test(gap)) ? whole.slice(0, -value.length) + REDACTED : whole,
  )
  return redacted.includes(REDACTED) ? redactLists(redacted) : redacted
}
