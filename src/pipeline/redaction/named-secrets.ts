// Secrets that can be told only by the name they are assigned to: variables, keys, headers, flags and parameters.
import { WIDE_PUNCTUATION } from "./scripts.ts"
import { CUT, ID, isReference, JUDGED_LENGTH, looksRandom, NEXT_COMMAND, REDACTED } from "./secret-values.ts"
import type { Span } from "./spans.ts"

const NAME_END =
  /(pass(?:word|wd|phrase)?|pwd|secret|token|key|credentials?|auth(?:orization)?|cookie|sig(?:nature)?|_pat)(?:_?(?:base|value|prod|dev|\d{1,2})|(?<=api_key|token|secret|password)(?!_(?:key|token|secret|password)\b)(_[a-z]{2,16}))?(?:(?:\\{0,7}["'])?\]?(?:: ?(?:str|string)(?= =))?([ \t]{0,24}(?::=|=>|=(?![=~])|:(?!:))[ \t]{0,24})|[ \t]{1,4}(?=[^\s-])|\\?["'], ?(?=\\?["'][^-])|>(?=[^\s<]{1,160}<\/))/gi
const NAME_CHARACTER = /[\w.-]/
const LONGEST_NAME = 64

const PASSWORD_NAME =
  /(?:password|passwd|passphrase|secret|_pwd|(?:db|user|admin|root|smtp|mail|ftp|sql|redis|pg|ssh|store|key|auth)_?pass)$/
const TOKEN_NAME =
  /(?:token|(?:api|secret|private|access|account|auth|app|client|encryption|signing|master|license|subscription)_?key|^_auth|_pat)$/
const HARMLESS_NAME =
  /(?:^|_)(?:no|has|is|show|max|min|num|page|next|eos|bos|pad|unk|cancellation|public|publishable|cache|idempotency)_[a-z]+$|^(?:by|com|sur)pass$/
const KEYWORD =
  /^(?:true|false|null|nil|none|undefined|yes|no|on|off|str|string|number|int|bool|boolean|bytes|any|unknown|object|text|varchar|required|optional|missing|invalid|expired|unset|set|empty|read|write|inherit|include|omit|await|new|async|function|typeof|bearer|basic)$/i
const SENTENCE_START =
  /^(?:an?|the|it|its|is|i|we|you|this|that|must|should|can|not|do|use|see|at|to|for|if|in|and|or|with|when|flag|option)$/i
const CODE = /^[!&*@]?[A-Za-z_$][A-Za-z_$]*\d{0,5}(?:[(<[]|(?:\??\.|::|->)[A-Za-z_$#])|^[[({/]/
const VARIABLE_NAME =
  /(?:^|_)(?:password|secret|token|key|pwd|pass)s?$|Password|Secret|Token|Key|PASSWORD|SECRET|TOKEN|KEY/

const OPENING_QUOTE = /^(?:"""(?=\w)|'''(?=\w)|\\{0,7}["']|`)/
/** What follows a quote that closes a string instead of opening one, as in `grep "password=" file`. */
const CLOSED_STRING = /^(?:\s|[,;)\]}|+.]{1,4}(?:[\s"']|$)|\+[\w.]+[(),])/
const BARE_END = new RegExp(
  String.raw`(?<!\\) |[^\S ]|["'\x60]|[;|](?=$|[\s"'\x60|)}\\<]|\.{0,2}\/|\$[{(A-Z]|${NEXT_COMMAND})|;;|\\(?![ !$&#();|])|<\/|&&|[&,][\w.-]{1,40}[=:]|[${WIDE_PUNCTUATION}]|$`,
  "g",
)
/** Symbols in places where code has none. */
const SYMBOLS = /\w[!@#%^~]+\w|\d[)\]]?[!@#%^~]|\(\d{4}\)$/
const LINE_END = /[\r\n"'`\\]| \[…\]| #|$/g

type Kind = "password" | "token" | "maybe"

interface Assignment {
  readonly name: string
  readonly kind: Kind
  /** Empty after a flag or a tag. */
  readonly separator: string
  readonly inQuery: boolean
  readonly startsLine: boolean
}

const find = (pattern: RegExp, text: string, from: number): number => {
  pattern.lastIndex = from
  return pattern.exec(text)?.index ?? text.length
}

const assignmentAt = (text: string, match: RegExpExecArray): Assignment | undefined => {
  const [, keyword = "", qualifier, separator = ""] = match
  let start = match.index
  while (start > match.index - LONGEST_NAME && NAME_CHARACTER.test(text.charAt(start - 1))) start--
  const written = text.slice(start, match.index + keyword.length)
  const name = text[start - 1] === "\\" ? written.replace(/^[nrt]/, "") : written
  const isTag = separator === "" && match[0].endsWith(">")
  const takesArgument = /^--?[a-z]|^aws_/i.test(name) || text.endsWith("ENV ", start)
  if (separator === "" && !(isTag ? text[start - 1] === "<" : takesArgument)) return undefined
  // Test runners print `PASS: TestName`.
  if (name === "PASS" && separator !== "=") return undefined
  const words = name.replace(/([a-z])([A-Z])|[.-]/g, "$1_$2").toLowerCase()
  if (HARMLESS_NAME.test(words)) return undefined
  const isPassword = PASSWORD_NAME.test(words) || /_PASS$|^--pass$/.test(name)
  return {
    name,
    // `TOKEN_CI` may hold a token and `TOKEN_URL` does not, so the value has to decide.
    kind: qualifier ? "maybe" : isPassword ? "password" : TOKEN_NAME.test(words) ? "token" : "maybe",
    separator,
    inQuery: separator === "=" && /[?&]/.test(text.charAt(start - 1)),
    startsLine: /\n[ \t]*$/.test((start <= 24 ? "\n" : "") + text.slice(Math.max(0, start - 24), start)),
  }
}

/** The end of a quoted value: the next quote escaped no deeper than the opening one, or else the end of the line. */
const endOfQuoted = (text: string, start: number, opening: string): number => {
  const quote = opening.at(-1)
  let backslashes = 0
  for (let at = start; at < text.length; at++) {
    const character = text[at]
    if (character === "\n" || character === "\r" || (character === " " && text.startsWith(CUT, at))) return at
    if (character === quote) {
      if (backslashes < opening.length) return at - backslashes
      if (backslashes % (2 * opening.length) === opening.length - 1) return at - opening.length + 1
    }
    backslashes = character === "\\" ? backslashes + 1 : 0
  }
  return text.length
}

/** Leaves sentence punctuation and the brackets of surrounding code out of a bare value. */
const trimmedLength = (value: string): number => {
  let end = value.length
  while (end > 0 && ",.:)]}>&*;|".includes(value.charAt(end - 1)) && !value.endsWith(REDACTED, end)) end--
  return value[end] === ")" && value.includes("(") ? end + 1 : end
}

const endOfBare = (text: string, start: number): number =>
  start + trimmedLength(text.slice(start, find(BARE_END, text, start)))

const couldBeSecret = ({ name, kind, inQuery }: Assignment, value: string): boolean => {
  if (isReference(value) || KEYWORD.test(value)) return false
  if (kind !== "maybe")
    return value.length > (/^[A-Z_]+$/.test(name) ? 0 : 2) && (kind === "password" || !/^[\d._-]{1,7}$/.test(value))
  if (!/[A-Za-z\d]{8}/.test(value) || /\s/.test(value) || !looksRandom(value)) return false
  return (
    inQuery ||
    /(?:KEY|PAT|AUTH|CREDENTIALS?)$/.test(name) ||
    (!ID.test(value) && value.length >= 16 && !/[:.]/.test(value))
  )
}

const quotedSecret = (text: string, start: number, opening: string, assignment: Assignment): Span | undefined => {
  if (CLOSED_STRING.test(text.slice(start, start + LONGEST_NAME))) return undefined
  const head = text.slice(start, start + JUDGED_LENGTH)
  const quote = opening.startsWith("\\") ? opening : opening.charAt(0)
  const value = head.slice(0, endOfQuoted(head, 0, quote))
  // A substitution may hold quotes of its own, and replacing half of it would break the command.
  if (/\$\([^)]*$/.test(value) && /\s/.test(value)) return undefined
  // Backticks around a word are Markdown, and around a command they are shell.
  if (opening === "`" && !/^\S*\d\S*$/.test(value)) return undefined
  if (/^(?:Bearer|Basic) /.test(value) || !couldBeSecret(assignment, value)) return undefined
  return [start, endOfQuoted(text, start, quote)]
}

const bareSecret = (text: string, start: number, assignment: Assignment): Span | undefined => {
  const { name, kind, separator, inQuery, startsLine } = assignment
  const head = text.slice(start, start + JUDGED_LENGTH)
  const word = head.slice(0, find(BARE_END, head, 0))
  const value = word.slice(0, trimmedLength(word))
  // An earlier release hid a value only up to its first `;` or `|`.
  if (/^\[redacted\][;|]./.test(value)) return [start, endOfBare(text, start)]
  if (/^\[(?:redacted\](?!\w)|email\]|…\])/.test(word) || !couldBeSecret(assignment, value)) return undefined
  // `string|null` is a type, and `token=|secret=` a pattern.
  const [first = ""] = value.split(/[;|]/, 1)
  if (first === "" || KEYWORD.test(first) || (first !== value && VARIABLE_NAME.test(first))) return undefined
  const isSetting = separator === "=" && (inQuery || /^-|^[A-Z\d_]+$/.test(name))
  const isCode = CODE.test(word) && !(kind === "password" && SYMBOLS.test(value))
  if (!isSetting && isCode && (!looksRandom(value) || /[([]/.test(word))) return undefined
  if (!isSetting && /^[A-Za-z_-]+$/.test(value) && !looksRandom(value)) {
    // A plain word is as often prose, a type or a variable, so it counts only where a setting would stand.
    if (SENTENCE_START.test(value) || word !== value) return undefined
    if (separator === "") return /^[A-Z_]+$/.test(value) ? undefined : [start, start + value.length]
    if (VARIABLE_NAME.test(value)) return undefined
    const rest = head.slice(value.length, find(LINE_END, head, 0))
    if (startsLine && kind === "password" && separator === ": " && /^[\w ]+$/.test(rest)) {
      return [start, start + value.length + rest.trimEnd().length]
    }
    const endsLine = rest.trim() === ""
    if (separator !== "=" && !(endsLine && (kind === "password" || value.length >= 12))) return undefined
  }
  return [start, endOfBare(text, start)]
}

const secretAfter = (text: string, start: number, assignment: Assignment): Span | undefined => {
  const opening = OPENING_QUOTE.exec(text.slice(start, start + 8))?.[0] ?? ""
  const from = start + opening.length
  if (/cookie$/i.test(assignment.name) && /^[\w.-]+=[\w%]/.test(text.slice(from, from + LONGEST_NAME))) {
    return [from, find(LINE_END, text, from)]
  }
  return opening ? quotedSecret(text, from, opening, assignment) : bareSecret(text, from, assignment)
}

export const redactNamedValues = (text: string): string => {
  let output = ""
  let done = 0
  NAME_END.lastIndex = 0
  for (let match = NAME_END.exec(text); match; match = NAME_END.exec(text)) {
    const assignment = assignmentAt(text, match)
    // `TOKEN= npm test` assigns nothing.
    if (!assignment || (/^=\s/.test(assignment.separator) && /^[A-Z_]+$/.test(assignment.name))) continue
    const secret = secretAfter(text, NAME_END.lastIndex, assignment)
    if (!secret) continue
    output += text.slice(done, secret[0]) + REDACTED
    done = NAME_END.lastIndex = secret[1]
  }
  return output + text.slice(done)
}
