// Secrets that can be told by their own shape. To stay linear and off the regex stack, every unbounded loop is over
// one character class (`x{8}x*`, as V8 keeps a stack frame per turn of `x{8,}`), and none can restart inside its run.
import { redactAddresses } from "./addresses.ts"
import { atLeast, isReference, JUDGED_LENGTH, looksRandom, NEXT_COMMAND, REDACTED, START } from "./secret-values.ts"

const KEY_LABEL = "[A-Z\\d ]{0,24}PRIVATE KEY(?: BLOCK)?-----"
const KEY_EDGE = new RegExp(`-----(BEGIN|END) ${KEY_LABEL}`, "g")
// Numbered listings and diffs put a gutter before each line of a key.
const KEY_GAP = String.raw`(?:[\s"',>#→]|\\{1,4}[nr]|\d{1,6}[\t→:]|[+-](?![-\w+/])|-(?=\w)){0,48}`
const KEY_LINE = new RegExp(
  String.raw`${KEY_GAP}(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\r\n\\"']{0,80}|[A-Za-z\d+/=]{16}[A-Za-z\d+/=]*|[A-Za-z\d+/=]{1,15}(?=$|[\r\n\\"']| ?-----END))`,
  "y",
)
const KEY_END = new RegExp(`${KEY_GAP}-{5,6}END ${KEY_LABEL}`, "y")
const KEY_TAIL =
  /(?:[A-Za-z\d+/=]{16,80}(?:\s{1,12}|\\{1,4}[nr]){1,2}){1,200}(?:[A-Za-z\d+/=]{1,15}(?:\s{1,12}|\\{1,4}[nr]){1,2})?/g
const LONGEST_KEY = 16_384

const endOfKey = (text: string, bodyStart: number): number => {
  for (let end = bodyStart; ; end = KEY_LINE.lastIndex) {
    KEY_END.lastIndex = KEY_LINE.lastIndex = end
    if (KEY_END.test(text)) return KEY_END.lastIndex
    if (!KEY_LINE.test(text)) return end
  }
}

/** Drops the body that precedes an END line whose BEGIN was cut off. */
const withoutKeyTail = (before: string): string => {
  const window = before.slice(-LONGEST_KEY)
  const last = [...window.matchAll(KEY_TAIL)].at(-1)
  return last && last.index + last[0].length === window.length ? before.slice(0, -last[0].length) : before
}

const redactPrivateKeys = (text: string): string => {
  let output = ""
  let done = 0
  KEY_EDGE.lastIndex = 0
  for (let edge = KEY_EDGE.exec(text); edge; edge = KEY_EDGE.exec(text)) {
    const before = text.slice(done, edge.index)
    const begins = edge[1] === "BEGIN"
    output += (begins ? before : withoutKeyTail(before)) + REDACTED
    done = KEY_EDGE.lastIndex = begins ? endOfKey(text, KEY_EDGE.lastIndex) : KEY_EDGE.lastIndex
  }
  return output + text.slice(done)
}

// The dots are optional so that a run without them is consumed once, not tried again at each `eyJ` inside it.
const JWT = new RegExp(String.raw`${START}eyJ${atLeast(8)}(\.${atLeast(2)}(?:\.[\w-]+){0,3})?`, "g")
const SCHEME = new RegExp(
  String.raw`${START}(authorization\\{0,3}["']?[ \t]{0,4}[:=,][ \t]{0,4}\\{0,3}["']?)?(bearer|basic|token|apikey|bot)([ \t]{1,4})([\w+/~-][\w+/~.-]*={0,2})`,
  "gi",
)
const URL_AUTHORITY = /:\/\/[^\s/"'`\\<>]+/g
/** A generated password may hold a slash, which otherwise ends the authority; a port tells the two apart. */
const SLASHED_PASSWORD = /(:\/\/[\w.-]{0,64}:)(?!\d+\/)[\w+=]{0,64}\/[\w+=/]{0,64}(?<!\/)(?=@[\w[])/g
const KEY_AS_USER = /((?:^|\s)(?:-u|--user)[ =]["']?)([\w-]{12,160})(?=:(?:["'\s]|$))/g
const QUOTED_LOGIN = String.raw`(\\?["'])([^\s:"']{0,80}:)([^\r\n"'\\]{1,200})`
const BARE_PASSWORD = String.raw`[^\s"'\x60\\;|)]+(?:[;|](?!${NEXT_COMMAND})[^\s"'\x60\\;|)]+){0,8}`
const USER_FLAG = new RegExp(
  String.raw`((?:^|\s)(?:-[a-zA-Z]{0,4}u|--(?:proxy-)?user|--auth)[ =]?)(?:${QUOTED_LOGIN}|([\w.@$[\]-]{1,80}:)(\\?["'](?=\S)[^\r\n"'\\]{1,200}|${BARE_PASSWORD}))`,
  "g",
)

const isKept = (value: string): boolean => isReference(value.slice(0, JUDGED_LENGTH))

const redactScheme = (
  whole: string,
  header: string | undefined,
  scheme: string,
  gap: string,
  value: string,
): string => {
  const start = value.slice(0, JUDGED_LENGTH)
  const isSecret = header
    ? start.length >= 4 && !/^(?:tokens?|header|scheme|auth|credentials)\.?$/i.test(start)
    : /^bearer$/i.test(scheme)
      ? looksRandom(start) || (start.length >= 8 && /\d/.test(start) && /[a-z]/i.test(start))
      : /^basic$/i.test(scheme) && /^[ -~]+:[ -~]{3,}$/.test(Buffer.from(start, "base64").toString("latin1"))
  return isSecret && !isKept(start) ? `${header ?? ""}${scheme}${gap}${REDACTED}` : whole
}

const redactAuthority = (authority: string): string => {
  const at = authority.lastIndexOf("@")
  if (at < 0) return authority
  const colon = authority.indexOf(":", 3)
  if (colon < 0 || colon > at) {
    return looksRandom(authority.slice(3, Math.min(at, JUDGED_LENGTH)))
      ? `://${REDACTED}${authority.slice(at)}`
      : authority
  }
  const password = authority.slice(colon + 1, at)
  if (isKept(password) || /^\d+[?#,]/.test(password)) return authority
  const user = authority.slice(3, colon)
  return `://${looksRandom(user.slice(0, JUDGED_LENGTH)) ? REDACTED : user}:${REDACTED}${authority.slice(at)}`
}

const redactUserFlag = (
  whole: string,
  flag: string,
  quote = "",
  quotedUser = "",
  quoted = "",
  user = "",
  bare = "",
): string => {
  const opening = /^\\?["']/.exec(bare)?.[0] ?? ""
  const password = quoted || bare.slice(opening.length)
  // `docker run -u 1000:1000`, `date -u "+%H:%M"` and `-u https://…` have the same form.
  const name = quotedUser || user
  const isOther =
    /^(?:\d+:|\+)/.test(name) || name === `${password}:` || /^(?:\/\/|\s|\[redacted\](?![;|]))/.test(password)
  return isOther || isKept(password) ? whole : `${flag}${quote}${name}${opening}${REDACTED}`
}

interface Shape {
  /** A cheap test that most text fails. */
  readonly hint: RegExp
  readonly redact: (text: string) => string
}

const SHAPES: ReadonlyArray<Shape> = [
  { hint: /PRIVATE KEY/, redact: redactPrivateKeys },
  {
    hint: /eyJ/,
    redact: (text) => text.replace(JWT, (whole, rest?: string) => (rest ? REDACTED : whole)),
  },
  { hint: /bearer|basic|authorization/i, redact: (text) => text.replace(SCHEME, redactScheme) },
  {
    hint: /:\/\//,
    redact: (text) => text.replace(URL_AUTHORITY, redactAuthority).replace(SLASHED_PASSWORD, `$1${REDACTED}`),
  },
  {
    hint: /-[a-zA-Z]{0,4}u|--proxy-user/,
    redact: (text) =>
      text
        .replace(USER_FLAG, redactUserFlag)
        .replace(KEY_AS_USER, (whole, flag: string, key: string) => (looksRandom(key) ? flag + REDACTED : whole)),
  },
  { hint: /@(?<=\S@)[^\s@./]{1,63}\.|%40/, redact: redactAddresses },
]

export const redactShapes = (text: string): string =>
  SHAPES.reduce((current, shape) => (shape.hint.test(current) ? shape.redact(current) : current), text)
