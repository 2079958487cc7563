// Passwords that only the program tells from other arguments. Commands turn up in prose, in JSON and cut short, where a
// shell parser gives up, so words are split here by a few bounded patterns.
import { PASSWORD_OPTIONS, type PasswordOptions } from "./password-options.ts"
import { TECHNICAL } from "./password-words.ts"
import { isReference, looksLikePassword, NEXT_COMMAND, REDACTED } from "./secret-values.ts"
import { hideSpans, matchAt, matchesOf, type Span } from "./spans.ts"

const MAX_WORDS = 40

const OPTIONS_OF = new Map<string, Array<PasswordOptions>>()
for (const options of PASSWORD_OPTIONS) {
  for (const name of options.programs.toLowerCase().split(" ")) {
    OPTIONS_OF.set(name, [...(OPTIONS_OF.get(name) ?? []), options])
  }
}
const PROGRAM_NAME = String.raw`(${[...OPTIONS_OF.keys()].join("|")})(?<!\.net)(?:\.exe)?(?=[ \t]|["'], ?["'])`
const PROGRAM = new RegExp(String.raw`\b${PROGRAM_NAME}`, "gi")
/** Apart, because one pattern for both takes twice as long. */
const PROGRAM_AFTER_ESCAPE = new RegExp(String.raw`\\[nt]${PROGRAM_NAME}`, "gi")

/** Spaces, a continued line, or the gap between two strings of an argument list. */
const GAP = /(?:[ \t]{1,40}[\\`^]\r?\n(?=[ \t]|-{1,2}\w)[ \t]{0,40}|[ \t]{1,40}|["'], ?["'])/y
const QUOTED = String.raw`(?!["'], ?["'])(?:"(?:[^"\\\r\n]|\\.){0,4000}"|'[^'\r\n]{0,4000}'|\\"[^"\r\n]{0,4000}\\")`
const PLAIN = String.raw`[^\s"'\x60;|&<>()\\\u3000-\uffff]|\\[^nr"\r\n]|[;|&](?=\w)(?!${NEXT_COMMAND})`
const WORD_PATTERN = `(?:${QUOTED}|${PLAIN}){1,400}`
const WORD = new RegExp(WORD_PATTERN, "y")
/** Where line breaks have become spaces, these start the next command, whose options mean other things. */
const OTHER_COMMAND = /^(?:mkdir|ssh|scp|cp|docker|git|npm|npx|claude|cargo|tsc|#|\[…\])$/
const SENTENCE_WORD = /^(?:flags?|options?|arguments?|switch|is|are|was|and|or|to|for|with|the|an?|in|on|if|that|can)$/i

interface Word {
  readonly start: number
  readonly text: string
}

const wordsAfter = (text: string, from: number): ReadonlyArray<Word> => {
  const words: Array<Word> = []
  for (let at = from; words.length < MAX_WORDS; ) {
    const gap = matchAt(GAP, text, at)
    const word = gap && matchAt(WORD, text, at + gap[0].length)
    // As an option's value, such a name is just a user or a host.
    if (!word || (OTHER_COMMAND.test(word[0]) && !words.at(-1)?.text.startsWith("-"))) break
    words.push({ start: word.index, text: word[0] })
    at = word.index + word[0].length
  }
  return words
}

/** The value within a word, without its quotes. */
const secretIn = ({ start, text }: Word, prefixLength = 0): ReadonlyArray<Span> => {
  const opening = /^\\?["']/.exec(text.slice(prefixLength))?.[0] ?? ""
  const from = prefixLength + opening.length
  const value = text.slice(from).replace(/\\?["']$|(?<=\])[.,]$/, "")
  // Single quotes keep a shell from reading a variable.
  const isLiteral = opening === "'" && /^\$\w*\d/.test(value)
  const isOther = opening === "" && (/^-|^\/[a-z]+(?::|$)|^\[…/i.test(value) || SENTENCE_WORD.test(value))
  return isOther || value === REDACTED || (isReference(value) && !isLiteral)
    ? []
    : [[start + from, start + from + value.length]]
}

const secretsOf = (
  words: ReadonlyArray<Word>,
  { after, flag, prefix, position }: PasswordOptions,
): ReadonlyArray<Span> => {
  const first = after ? words.findIndex(({ text }) => after.test(text)) + 1 : 0
  if (after && first === 0) return []
  const args = words.slice(first)
  if (position !== undefined) {
    const operands = args.filter(({ text }) => !/^-|^\d$|^\/[a-z]+(?::|$)/.test(text))
    const operand = operands.at(position)
    // Only the last argument of a real command is sure to be the password: a sentence goes on, or has plain words.
    const isSure = operand && (/^\\?["']/.test(operand.text) || looksLikePassword(operand.text))
    const isLast = operand === operands.at(-1) && operands.length <= 5 && (position !== 0 || after === undefined)
    return operand && (isSure || isLast) && !/^\w+=/.test(operand.text) ? secretIn(operand) : []
  }
  return args.flatMap((word, index) => {
    const next = args[index + 1]
    if (flag?.test(word.text)) return next ? secretIn(next) : []
    const opening = /^["']/.test(word.text) ? 1 : 0
    const glued = prefix?.exec(word.text.slice(opening))
    return glued ? secretIn(word, opening + glued[0].length) : []
  })
}

const READS_A_SECRET = String.raw`--pass(?:word|phrase)-(?:stdin|fd)\b|--with-token\b|\bsudo -k?S\b|\bchpasswd\b|\bpasswd --stdin\b|\bsecret (?:set|put|create)\b|\bkinit\b|\bcryptsetup\b`
const STDIN_HINT = new RegExp(READS_A_SECRET)
const PIPED = new RegExp(
  String.raw`\b((?:echo|printf|Write-Output)(?: -[ne]{1,2}| ["']?%s(?:\\n)?["']?)? )(${QUOTED}|[^\s"'|]{1,4000}) ?\|[^\r\n|;&]{0,200}?(?:${READS_A_SECRET})`,
  "g",
)
const HERE_STRING = new RegExp(String.raw`((?:${READS_A_SECRET})[^\r\n|;&<]{0,200}<<< ?)(${WORD_PATTERN})`, "g")

const secretsOnStdin = (text: string): ReadonlyArray<Span> =>
  [...matchesOf(PIPED, text), ...matchesOf(HERE_STRING, text)].flatMap(({ index, 1: lead = "", 2: word = "" }) =>
    secretIn({ start: index + lead.length, text: word }),
  )

const PASSWORD_FLAG = / -(?:[pP]|pw)(?=[ =])/g
const LOGIN_WORD = /^(?:(?:\S*[/_:-])?(?:log-?[io]n|sign-?in)(?:\.\w{1,3})?|authenticate)$/i
const USER_FLAG = /^(?:-[uU]|--user(?:name)?(?:=.*)?)$/
/** Their `-p` takes a port, a folder, a package, a prompt or nothing, whoever the user is. */
const HAS_OTHER_USE =
  /^(?:mysql\w*|mariadb[\w-]*|psql|pg_\w+|ssh|scp|mkdir|cp|git|diff|cargo|tsc|claude|journalctl|systemd-run|sudo|run|compose|docker-compose)$/
const PORTS_OR_PATH = /^[\d.:-]+(?:\/(?:tcp|udp))?$|^[a-z\d_.-]+(?:\/[a-z\d_.-]*)+$/
const COMMAND_REACH = 160

/** No table lists every program. In any that logs in or names a user, `-p` is believed if its value looks the part. */
const secretOfOtherProgram = (text: string, { index, 0: flag }: RegExpExecArray): ReadonlyArray<Span> => {
  const start = index + flag.length + 1
  const word = matchAt(WORD, text, start)?.[0] ?? ""
  if (!looksLikePassword(word) || TECHNICAL.test(word) || PORTS_OR_PATH.test(word)) return []
  const command = text.slice(Math.max(0, index - COMMAND_REACH), index).split(/[\r\n;|&`]/)
  const before = command.at(-1)?.split(" ") ?? []
  const after = wordsAfter(text, start + word.length).map((each) => each.text)
  const isLogin =
    before.some((each) => LOGIN_WORD.test(each)) || [...before, ...after].some((each) => USER_FLAG.test(each))
  // After `login`, an earlier word such as `sudo` or `run` only starts the program.
  const own = before.slice(before.findLastIndex((each) => LOGIN_WORD.test(each)) + 1)
  return isLogin && !own.some((each) => HAS_OTHER_USE.test(each)) ? secretIn({ start, text: word }) : []
}

export const redactCommandSecrets = (text: string): string => {
  const spans: Array<Span> = []
  for (const pattern of [PROGRAM, PROGRAM_AFTER_ESCAPE]) {
    for (const { index, 0: written, 1: name = "" } of matchesOf(pattern, text)) {
      const words = wordsAfter(text, index + written.length)
      for (const options of OPTIONS_OF.get(name.toLowerCase()) ?? []) spans.push(...secretsOf(words, options))
    }
  }
  for (const flag of matchesOf(PASSWORD_FLAG, text)) spans.push(...secretOfOtherProgram(text, flag))
  if (/\||<<</.test(text) && STDIN_HINT.test(text)) spans.push(...secretsOnStdin(text))
  return spans.length === 0 ? text : hideSpans(text, spans)
}
