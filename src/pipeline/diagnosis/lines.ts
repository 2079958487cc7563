// What a line of output is, going by how it opens and by a few words that most tools share.
import { stripVTControlCharacters } from "node:util"
import { withoutProgramEnding } from "../../projections/shell/powershell.ts"

const anyOf = (flags: string, ...patterns: ReadonlyArray<RegExp>): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join("|"), flags)

/** The shell's name, and then a place in the script in any language: `bash: line 1: `, `(eval):cd:1: `, `sh: 1: `. */
const SHELL_OPENING =
  /^(?:(?:\/[\w./]{0,40}\/|-)?(?<shell>zsh|bash|dash|ksh|fish|sh)(?:\.exe)?|\(eval\)):(?:(?<builtin>[a-z.]+):(?=\d))?(?: ?(?:eval|-c|(?:\p{L}+ ?)?\d+) ?:)* /u
/** On Windows a program may give its whole path, spaces and all. */
const OWN_NAME =
  /^(?<name>[A-Za-z]:[\\/][^:]{1,200}\.(?:exe|EXE)|[\w./\\-]{1,80})(?:\[\d+\])?(?: [a-z-]+)?(?: ?: | (?=ERR|error))/
const ERROR_OPENING =
  /^[ ×✗✘❌[]{0,3}(?:(?:usage )?error|fatal|ERR_\w+|E(?=:)|[\w.]{0,60}(?:Error|Exception)(?=:| \[)|unknown|unrecogni[sz]ed|invalid|no such|flag provided|GraphQL:|HTTP 4\d\d|failed to|could not|cannot)/i

/** Words of complaint. They count only where the exit code says nothing. */
export const COMPLAINT =
  /\*\*\*|ERR|[Ee]rror|fatal|[Uu]nknown|nrecogni[sz]ed|[Ii]nvalid|illegal|[Mm]issing|denied|[Ff]ailed|[Cc]an(?:no|')t|\b[Nn]ot? /

/** Says nothing of the cause: advice, an echo of the command, a warning, or a frame around the real message. */
const ASIDE = anyOf(
  "i",
  /^\W*(?:usage(?! error)|hint|help|note|tip|try|see|run|for more|did you mean|traceback|exit code \d+$|shell cwd was reset)\b/,
  /^[$>+] |^\s{2}|^\t|^At line|\bwarn(?:ing)?\b|\bdeprecat|\bnotice\b/,
  /^npm (?:ERR!|error)(?: (?:code|errno|syscall|path|A complete log|To see|Did you| ).*)?$/,
)

/** Reports that something else failed. */
const RELAYED = anyOf(
  "i",
  /\bexit(?:ed)?(?: with)?(?: exit| error)? (?:code|status)|non-zero|\*\*\* \[|ELIFECYCLE/,
  /\b(?:script|task|command|recipe|tests?|build|hook)\b[^:]{0,60} failed/,
)

/** Mends itself, or is how the work stands. */
const PASSING = anyOf(
  "i",
  /timed? ?out\b(?!:)|ETIMEDOUT|ECONNRESET|EAI_AGAIN|\bENOTFOUND|connection (?:reset|closed)|could(?: not|n't) resolve host|no such host/,
  /temporar|unreachable|TLS handshake|rate limit|too many requests|bad gateway|service unavailable|(?:HTTP|error:?|status) (?:5\d\d|429)/,
  /error connecting to|failed to connect to (?!localhost|127\.)|socket hang up|\bkilled\b|terminated|interrupted|index\.lock|conflict|could not apply|nothing (?:added )?to commit/,
  /no changes added|already (?:exists|up)|non-fast-forward|fetch first|would be overwritten|no (?:pull requests|checks|matches|results)\b/,
)

export const NO_TESTS =
  /[Nn]o (?:matching )?(?:tests?|specs?|test (?:files|cases)) (?:were )?(?:to run|ran|run|found|match|executed)|^ *(?:0 (?:examples|passing|specs|runs)\b|(?:#|ℹ) tests 0$)|\b0 passed;.{0,80} [1-9]\d* filtered out|^=* ?\d+ deselected in|^Ran 0 tests|\bmatched 0 tests|did not match any test/m
export const SOME_TESTS = /^--- (?:PASS|FAIL)|^ok\s(?!.*no tests).*$|\b[1-9]\d* (?:pass|fail)|^(?:Passed|Failed)!/m
export const FAILED_CHECK = /^ ?(?:--- )?FAIL|\b[1-9]\d* (?:fail|errors?\b)|: error\b|ELIFECYCLE/m
/** A place in a source file, as a compiler gives it. */
export const IN_CODE = /\.\w+[:(]\d+[:,)]|^\W*FAIL/
export const MISSING_MODULE = /(?:No module named|Cannot find (?:module|package)) '?(?<module>@?\w[\w./-]{0,60})/

export interface Line {
  readonly text: string
  /** The shell that wrote it. */
  readonly shell: string | undefined
  /** The name that it opens with, which may be a program's. */
  readonly speaker: string | undefined
  /** What follows the shell's or the speaker's name. */
  readonly message: string
  readonly opensAsError: boolean
}

const MAX_LINE = 600

export const readLine = (text: string): Line => {
  const opensAsError = ERROR_OPENING.test(text)
  const byShell = SHELL_OPENING.exec(text)
  if (byShell) {
    const message = text.slice(byShell[0].length)
    const speaker = byShell.groups?.builtin ?? OWN_NAME.exec(message)?.groups?.name
    return { text, shell: byShell.groups?.shell ?? "zsh", speaker, message, opensAsError }
  }
  const byName = OWN_NAME.exec(text)
  const message = opensAsError ? text : text.slice(byName?.[0].length)
  return { text, shell: undefined, speaker: byName?.groups?.name, message, opensAsError }
}

/** PowerShell 7 draws the command between a cmdlet's name and its message. */
const DRAWN_ERROR = /^([\w.-]{1,60}): ?.{0,200}\nLine \|\n.*\n +\| +~+\n +\| /gm

/** The distinct lines that could say why a command failed. Claude Code sometimes gives the error output twice. */
export const tellingLines = (output: string): ReadonlyArray<string> => {
  const plain = stripVTControlCharacters(output).replaceAll("\r", "").replace(DRAWN_ERROR, "$1: ")
  // A line that is cut could end in half a secret, so a long one is left out.
  const lines = plain.split("\n").filter((line) => line.length <= MAX_LINE && /\p{L}/u.test(line))
  return [...new Set(lines.map((line) => line.trimEnd()))].filter((line) => !ASIDE.test(line))
}

export const isRelayed = ({ text }: Line): boolean => RELAYED.test(text)

export const isPassing = (text: string): boolean => PASSING.test(text)

const OPENINGS =
  /^(?:\(eval\)|zsh:|'[\w.-]+' |[ [×]{0,2}(?:[Ee]rror|Usage Error|ERR|fatal|[Uu]nknown |flag provided|GraphQL:|no such |npm (?:ERR|error)|\w{1,30}Error:|The token)|(?:[A-Za-z]:[\\/][^:\n]{0,200}[\\/](?=[\w.-]{1,40}\.exe:))?([\w./-]{1,40})(?:\[\d\])? ?:\s)/gm

const mayBeSpeaker = (name: string, command: string): boolean =>
  /(?:sh|\benv)$/.test(name) ||
  /^(?:[GS]et|New|Remove|Copy|Move|Select|Invoke)-/.test(name) ||
  (/^[a-z./]/.test(name) && command.includes(withoutProgramEnding(name)))

/** The quick test that rules out most outputs of commands that exited 0. */
export const mayHoldDiagnostic = (output: string, command: string): boolean => {
  for (const [, name] of output.matchAll(OPENINGS)) if (name === undefined || mayBeSpeaker(name, command)) return true
  return false
}
