export const REDACTED = "[redacted]"
export const EMAIL = "[email]"
export const CUT = " […] "

const VARIABLE =
  /^\\*\$(?:[{(]|[A-Z_][A-Z\d_]*(?![a-z])|[a-z][A-Za-z_]*\b|\d$|$)|^%(?:\w+%|[sdv]$|\()|^[#{]\{|^\{[\w.]*\}/
const PLACEHOLDER = /^(?:<[^>]*>|<[\w-]*$|\[(?:redacted|email|…)\]$|[^\p{L}\p{N}]*$|x+$|your[-_ ])/iu
const PATH = /^(?:~|\.{1,2}\/|\/[a-z.][\w.-]*(?:\/|$)|\/Users\/|[A-Za-z]:[\\/])/
const RANDOM_BASE64 = /^(?=.*\d)(?=.*[A-Z])[A-Za-z\d+/=]{40}$/

/** Commit hashes, UUIDs and the API's ids. */
export const ID = /^(?:[\da-f]{40}|[\da-f]{7,12}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[a-z]+_01\w{22})$/

/** How much of a value is read to judge it, which keeps the work per candidate constant. */
export const JUDGED_LENGTH = 160

/** Whether a value only stands for a secret: a variable, a path, a placeholder or one of our markers. */
export const isReference = (value: string): boolean =>
  VARIABLE.test(value) || PLACEHOLDER.test(value) || (PATH.test(value) && !RANDOM_BASE64.test(value))

/** Whether a value has a part that no one would choose as a word or an identifier. */
export const looksRandom = (value: string): boolean =>
  value
    .split(/[^A-Za-z\d]/)
    .some(
      (part) =>
        part.length >= 8 &&
        ((part.match(/\d[A-Za-z]|[A-Za-z]\d/g)?.length ?? 0) >= 3 ||
          (part.length >= 16 && (part.match(/[a-z][A-Z]|\d/g)?.length ?? 0) > part.length / 4.5)),
    )

/** Whether one word mixes letters with digits or symbols, as passwords do and the words of a sentence do not. */
export const looksLikePassword = (word: string): boolean =>
  word.length >= 5 && /^\S*\p{L}\S*$/u.test(word) && /\d|[!#$%&*+=?@^~]./.test(word)

/** `x{8}x*`, since V8 keeps a stack frame for each turn of `x{8,}`. */
export const atLeast = (count: number, characters = String.raw`[\w-]`): string =>
  `${characters}{${count}}${characters}*`

/** The start of a word, which may follow an escape: `\n`, `%3D` or a terminal colour. */
export const START = String.raw`(?<=^|[^A-Za-z\d]|\\[nrt]|%[\dA-F]{2}|[[;]\d{1,3}m)`

/** What shows that a `;` or `|` with no space after it ends a value: a program, a keyword, or the next setting. */
export const NEXT_COMMAND = String.raw`(?:(?<!\|)cd|ls|cat|echo|export|env|set|unset|exit|grep|head|tail|tee|sed|awk|jq|wc|sort|xargs|base64|curl|sudo|sh|bash|git|npm|npx|pnpm|yarn|node|python3?|make|docker|psql|mysql|then|do|done|fi|if|return|const|let|var)(?:[ \t(]|$)|[A-Za-z][\w.-]{0,40}=(?![=\s]|$)|[A-Z][a-z]{1,20}(?: [A-Za-z][a-zD]{1,20}){1,3}=`
