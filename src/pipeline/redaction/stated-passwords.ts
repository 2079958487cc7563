// Passwords that a sentence states. The surer the sentence is, the less the value has to look like a password.
import {
  ENGLISH_NAME,
  FILLER,
  LINK,
  NOT_A_PASSWORD,
  OTHER_NAME,
  PREPOSITION,
  SHORT_NAME,
  TECHNICAL,
  UNSPACED_LINK,
} from "./password-words.ts"
import { SPACED_LETTERS, UNSPACED_LETTERS } from "./scripts.ts"
import { isReference, looksLikePassword } from "./secret-values.ts"
import { hideSpans, matchAt, matchesOf, type Span } from "./spans.ts"

const NAME = new RegExp(
  String.raw`(${ENGLISH_NAME}|identified (?:with \w{1,30} )?by|requirepass)|\b(${SHORT_NAME})(?= ?[:：=]| (?:is|es|este|e|è) |(?<=pw|mdp) )|\b(secret|api key)(?= is )|${OTHER_NAME}`,
  "gi",
)

const SPACE = String.raw`[ \t\u00a0\u3000]`
const SIGN = `${SPACE}{0,2}[:：]|${SPACE}?=(?![=>~])|${SPACE}(?:[—–-]|->|→)(?=${SPACE})`
const BEFORE_VALUE = String.raw`\*{0,2}(?:${SPACE}(?:${FILLER})(?=${SPACE})){0,2}${SPACE}{0,4}\*{0,2}`
const JOINT = `(?:${SPACE}(${LINK})(?:${SPACE}?:|(?=${SPACE}))|${SIGN})${BEFORE_VALUE}`
const OWNER = String.raw`(?:${SPACE}[${SPACED_LETTERS}\d'’@.\x60"()[\]_-]{0,39}[${SPACED_LETTERS}\d\x60")\]])`

const sticky = (source: string): RegExp => new RegExp(source, "iy")
/** "password is", "Passwort:", "**password**:" */
const LINKED = sticky(String.raw`(?:\*{1,2}|["'](?=:))?${JOINT}|['’]s `)
/** "密码已改为", "パスワードは" */
const LINKED_UNSPACED = sticky(`${SPACE}?[${UNSPACED_LETTERS}]{0,6}?(?:${UNSPACED_LINK})[:：、]?${SPACE}{0,2}`)
/** "password for the admin user is". English needs the preposition, or "password field is" would count. */
const LINKED_AFTER_OWNER = sticky(`${SPACE}(?:${PREPOSITION})${OWNER}{0,5}?${JOINT}`)
/** "пароль администратора —" */
const LINKED_AFTER_WORDS = sticky(`${OWNER}{1,4}?${JOINT}`)
/** "password (staging) is", "password for prod, by the way, is" */
const LINKED_AFTER_ASIDE = sticky(
  String.raw`(?:${SPACE}(?:${PREPOSITION})${OWNER}{0,5}?)?(?: \([^()\r\n]{1,60}\)|, [^,.\r\n]{1,40},)${JOINT}`,
)
/** "пароль от базы X". Many languages need no verb there. */
const AFTER_OWNER_ALONE = sticky(
  `${SPACE}(?:от|для|к|від|до|do|für|de|del|da|untuk)${OWNER}{1,2}?${SPACE}(?=[!-~]{0,40}\\d)`,
)
const ON_NEXT_LINE = sticky(
  String.raw`(?: (?:${LINK})|[是为は])?[:：]\*{0,2} ?(?:\r?\n){1,2}(?:\x60{3}\r?\n)?[ \t]{0,12}`,
)
const ADJACENT = sticky(`${SPACE}{1,2}|(?<=[${UNSPACED_LETTERS}])`)

const QUOTED = /(\\?["'`]|[“„‘«「『] ?)(?![\s,;)\]}+])([^\r\n]{1,120}?) ?(?:\1|[”“’»」』])(?!\w)/y
const BARE = new RegExp(String.raw`(?:[!#-&(-[\]-_a-~${SPACED_LETTERS}]|'(?=\w\w)|\\(?![nrt"'])){1,200}`, "y")
const CLOSING_PUNCTUATION = /[.,;:?)\]}*]{1,8}$/
const ENDS_CLAUSE = sticky(
  String.raw`[.,;!)]{1,3}(?:\s|$)| ?(?:$|[\r\n。，、！；]|です|입니다|이에요|예요)| (?:and|but|so|if)\b`,
)
const ENDS_LINE = /[ \t]{0,8}(?:$|[\r\n])/y
const NAMES_A_SECRET = /password|passwd|^[A-Z]+(?:_[A-Z]+)+$/i

const SETS_IT = /\b(?:(?:re)?set|changed?|updated?) [\w' -]{0,30}$/i
const AFTER_A_USER =
  /\b(?:user(?:name)?|login):? (?:is )?(?!and |or |name|email|id\b|with )[^\s,]{2,40}(?:,| and|, and| \/| with)? (?:the )?$/i

/** `mixed` takes a quoted value or one with digits or symbols, and `word` also a plain word that ends its clause. */
type Accepts = "mixed" | "word" | "line"

const isMixed = (value: string): boolean => looksLikePassword(value.replace(/!+$/, "")) || /^\d{4,}$/.test(value)

const quotedAt = (text: string, at: number, accepts: Accepts): Span | undefined => {
  const [, opening = "", value = ""] = matchAt(QUOTED, text, at) ?? []
  if (isReference(value) || value.includes("[…]") || NOT_A_PASSWORD.test(value)) return undefined
  const isWord = accepts !== "mixed" && !NAMES_A_SECRET.test(value)
  // Backticks hold code more often than a password, and a quoted phrase may be a label or a message.
  const isSecret =
    opening === "`"
      ? !TECHNICAL.test(value) && (isMixed(value) || (isWord && /^\w+$/.test(value)))
      : isWord || /^\S+$/.test(value)
  return isSecret ? [at + opening.length, at + opening.length + value.length] : undefined
}

const bareAt = (text: string, at: number, accepts: Accepts): Span | undefined => {
  const word = matchAt(BARE, text, at)?.[0] ?? ""
  const value = word.replace(CLOSING_PUNCTUATION, "")
  if (value.length < 4 || isReference(value) || TECHNICAL.test(word) || TECHNICAL.test(value)) return undefined
  if (accepts === "line" && (value.length < 6 || word !== value || !matchAt(ENDS_LINE, text, at + value.length)))
    return undefined
  const isWord =
    accepts !== "mixed" &&
    /^[A-Za-z][\w-]*!?$/.test(value) &&
    !NOT_A_PASSWORD.test(value.replace("!", "")) &&
    !/.password|password.|^[A-Z]+(?:_[A-Z]+)+$/i.test(value) &&
    matchAt(ENDS_CLAUSE, text, at + value.length) !== null
  return isWord || isMixed(value) ? [at, at + value.length] : undefined
}

const valueAfter = (text: string, lead: RegExpExecArray | null, accepts: Accepts): Span | undefined => {
  if (!lead) return undefined
  const at = lead.index + lead[0].length
  return quotedAt(text, at, accepts) ?? bareAt(text, at, accepts)
}

/** Only English has a list of what else may follow "is", so other verbs need a value that looks like a password. */
const acceptedAfter = (lead: RegExpExecArray | null, before: string): Accepts => {
  const link = lead?.[1]?.toLowerCase()
  return link === "is" || link === "was" || (link === "to" && SETS_IT.test(before)) ? "word" : "mixed"
}

const afterEnglishName = (text: string, start: number, end: number): Span | undefined => {
  const before = text.slice(Math.max(0, start - 70), start)
  const followsUser = AFTER_A_USER.test(before)
  const linked = matchAt(LINKED, text, end)
  const owned = matchAt(LINKED_AFTER_OWNER, text, end)
  // An assignment is for the rules on named values, which know code from a setting.
  const isAssignment = linked !== null && /^["']?\s*[:=](?!\*)/.test(linked[0]) && !followsUser
  return (
    (isAssignment ? undefined : valueAfter(text, linked, followsUser ? "word" : acceptedAfter(linked, before))) ??
    valueAfter(text, owned, acceptedAfter(owned, before)) ??
    valueAfter(text, matchAt(ADJACENT, text, end), followsUser ? "word" : "mixed")
  )
}

const afterOtherName = (text: string, end: number): Span | undefined => {
  const linked = matchAt(LINKED, text, end)
  // A Latin word stands out in a sentence of another script, and after a sign.
  const takesWord = linked?.[1] === undefined || text.charCodeAt(end - 1) > 0x36f
  return (
    valueAfter(text, linked, takesWord ? "word" : "mixed") ??
    valueAfter(text, matchAt(ADJACENT, text, end), "mixed") ??
    valueAfter(text, matchAt(LINKED_AFTER_WORDS, text, end), "mixed") ??
    valueAfter(text, matchAt(AFTER_OWNER_ALONE, text, end), "mixed")
  )
}

/** "first pass is 'lint'" and "PASS: Test2" state none, so here the value is bare and the sentence sure. */
const afterShortName = (text: string, name: string, end: number): Span | undefined => {
  const lead = matchAt(LINKED, text, end) ?? (/^(?:pw|mdp)$/i.test(name) ? matchAt(ADJACENT, text, end) : null)
  if (!lead || name === "PASS" || /^(?:to|as|a|on|be)$/i.test(lead[1] ?? "") || /[—–→-]/.test(lead[0])) return undefined
  return bareAt(text, end + lead[0].length, "mixed")
}

const statedAt = (
  text: string,
  { index, 0: name, 1: english, 2: short, 3: secret }: RegExpExecArray,
): Span | undefined => {
  const end = index + name.length
  if (short ?? secret) return afterShortName(text, name, end)
  return (
    valueAfter(text, matchAt(LINKED_UNSPACED, text, end), "word") ??
    (english ? afterEnglishName(text, index, end) : afterOtherName(text, end)) ??
    valueAfter(text, matchAt(LINKED_AFTER_ASIDE, text, end), "mixed") ??
    valueAfter(text, matchAt(ON_NEXT_LINE, text, end), "line")
  )
}

/** "use X as the password" */
const BEFORE_ITS_NAME = / (?:as|is) (?:the|my|our|your|a|its)(?: \w{1,20}){0,2} password\b(?! \w+ing)/gi
/** "credentials: admin / X", "log in as admin with X" */
const LOGIN =
  /\b(?:cred(?:ential)?s(?::| are) [\w.@[\]-]{2,60}(?: ?\/ ?|:)|login(?::| is)? [\w.@[\]-]{2,60} \/ |(?:log|sign) ?in (?:as|with) [\w.@[\]-]{2,60}(?: \/ | with | and ))/gi

const passwordBefore = (text: string, end: number): Span | undefined => {
  const word = /\s(\S+)$/.exec((end <= 80 ? " " : "") + text.slice(Math.max(0, end - 80), end))?.[1] ?? ""
  const start = end - word.length
  return isMixed(word) ? (quotedAt(text, start, "mixed") ?? bareAt(text, start, "mixed")) : undefined
}

export const redactStatedPasswords = (text: string): string => {
  const names = matchesOf(NAME, text)
  const logins = matchesOf(LOGIN, text)
  if (names.length === 0 && logins.length === 0) return text
  const before = names.some(([name]) => /^password$/i.test(name)) ? matchesOf(BEFORE_ITS_NAME, text) : []
  const spans = [
    ...names.map((name) => statedAt(text, name)),
    ...before.map(({ index }) => passwordBefore(text, index)),
    ...logins.map(({ index, 0: lead }) => bareAt(text, index + lead.length, "mixed")),
  ].filter((span) => span !== undefined)
  return spans.length === 0 ? text : hideSpans(text, spans)
}
