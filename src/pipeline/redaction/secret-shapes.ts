// Secrets that can be told by their own shape. To stay linear and off the regex stack, every unbounded loop is over
// one character class (`x{8}x*`, as V8 keeps a stack frame per turn of `x{8,}`), and none can restart inside its run.
import { EMAIL, isReference, JUDGED_LENGTH, looksRandom, REDACTED } from "./secret-values.ts"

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

const atLeast = (count: number, characters = String.raw`[\w-]`): string => `${characters}{${count}}${characters}*`
const ALPHANUMERIC = String.raw`[A-Za-z\d]`
/** The start of a word, which may follow an escape: `\n`, `%3D` or a terminal colour. */
const START = String.raw`(?<=^|[^A-Za-z\d]|\\[nrt]|%[\dA-F]{2}|[[;]\d{1,3}m)`

const UNMISTAKABLE_TOKENS = [
  String.raw`sk-ant-[a-z]{2,8}\d\d-${atLeast(8)}`,
  `gh[pousr]_${atLeast(20, ALPHANUMERIC)}`,
  `github_pat_${atLeast(20, String.raw`\w`)}`,
  String.raw`gl(?:pat|ptt|dt|rt|cbt|oas|soat)-${atLeast(20)}(?:\.\w\w\.\w{9})?`,
  String.raw`(?:xox[abeprs]|xapp)-\d${atLeast(8)}`,
  `AIza${atLeast(35)}`,
  `GOCSPX-${atLeast(20)}`,
  String.raw`ya29\.${atLeast(20, String.raw`[\w.-]`)}`,
]
const WORD_START_TOKENS = [
  `sk-(?:ant|proj|svcacct|admin|or)-${atLeast(20)}`,
  String.raw`sk-${ALPHANUMERIC}{20}[\w-]*`,
  String.raw`(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}(?![A-Z\d])`,
  `1//0${atLeast(30)}`,
  `(?:npm|hf|api_org)_${atLeast(30, ALPHANUMERIC)}`,
  `(?:[sr]k_(?:live|test)|whsec)_${atLeast(16, ALPHANUMERIC)}`,
]
const TOKEN = new RegExp(`${UNMISTAKABLE_TOKENS.join("|")}|${START}(?:${WORD_START_TOKENS.join("|")})`, "g")
// The dots are optional so that a run without them is consumed once, not tried again at each `eyJ` inside it.
const JWT = new RegExp(String.raw`${START}eyJ${atLeast(8)}(\.${atLeast(2)}(?:\.[\w-]+){0,3})?`, "g")
const SLACK_WEBHOOK = /(hooks\.slack\.com\\?\/(?:services|workflows|triggers)\\?\/)[\w/]{16}[\w/]*/g
const SCHEME = new RegExp(
  String.raw`${START}(authorization\\{0,3}["']?[ \t]{0,4}[:=,][ \t]{0,4}\\{0,3}["']?)?(bearer|basic|token|apikey|bot)([ \t]{1,4})([\w+/~-][\w+/~.-]*={0,2})`,
  "gi",
)
const URL_AUTHORITY = /:\/\/[^\s/"'`\\<>]+/g
/** A generated password may hold a slash, which otherwise ends the authority; a port tells the two apart. */
const SLASHED_PASSWORD = /(:\/\/[\w.-]{0,64}:)(?!\d+\/)[\w+=]{0,64}\/[\w+=/]{0,64}(?<!\/)(?=@[\w[])/g
const KEY_AS_USER = /((?:^|\s)(?:-u|--user)[ =]["']?)([\w-]{12,160})(?=:(?:["'\s]|$))/g
const USER_FLAG =
  /((?:^|\s)(?:-[a-zA-Z]{0,4}u|--(?:proxy-)?user|--auth)[ =]?)(?:(\\?["'])([^\s:"']{0,80}:)([^\r\n"'\\]{1,200})|([\w.@$[\]-]{1,80}:)(\\?["'](?=\S)[^\r\n"'\\]{1,200}|[^\s"'`\\;|)]+))/g
const MYSQL_PASSWORD =
  /(\b(?:mysql|mysqldump|mysqladmin|mariadb) [^\r\n|;&]{0,120}?(?<= )-p["']?|\bsshpass -p ?["']?)([^\s"'`\\;|)]+)/g
/** Latin, Greek and Cyrillic. In a script written without spaces, an address cannot be told from the sentence. */
const LETTERS = String.raw`A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u0300-\u052f\u1e00-\u1eff`
const ADDRESS = new RegExp(
  String.raw`(?<=^|[^${LETTERS}\d_.%+\\-]|\\[nrt]|\\(?![nrt]))[${LETTERS}\d_.%+-]+(?:@|%40)(?:[${LETTERS}\d-]{1,63}\.){1,6}[${LETTERS}]{2,24}(?![\w-]|\.\w|:[\w~/])`,
  "g",
)
const NOT_AN_ADDRESS =
  /^git@|@\d+(?:\.\d+)?x\.|@v?\d+\.\d|^[.+-]*@|\.(?:png|jpe?g|gif|svg|webp|[cm]?[jt]sx?|json|css|patch|t?gz|service|socket|timer)$/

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
  const isOther = /^(?:\d+:|\+)/.test(name) || name === `${password}:` || /^(?:\/\/|\s|\[redacted\])/.test(password)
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
  {
    hint: /sk-|gh[pousr]_|_pat_|gl[a-z]{2,4}-|xox|xapp|AIza|GOCSPX|ya29|A[KSB]IA|ACCA|1\/\/0|npm_|hf_|api_org_|k_live|k_test|whsec/,
    redact: (text) => text.replace(TOKEN, REDACTED),
  },
  { hint: /hooks\.slack/, redact: (text) => text.replace(SLACK_WEBHOOK, `$1${REDACTED}`) },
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
  {
    hint: /mysql|mariadb|sshpass/,
    redact: (text) =>
      text.replace(MYSQL_PASSWORD, (whole, command: string, value: string) =>
        isKept(value) ? whole : command + REDACTED,
      ),
  },
  {
    hint: /@|%40/,
    redact: (text) =>
      text.replace(ADDRESS, (whole) => (NOT_AN_ADDRESS.test(whole.replaceAll("%40", "@")) ? whole : EMAIL)),
  },
]

export const redactShapes = (text: string): string =>
  SHAPES.reduce((current, shape) => (shape.hint.test(current) ? shape.redact(current) : current), text)
