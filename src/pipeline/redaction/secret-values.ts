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

/** Whether a value has a stretch that no one would choose as a word or an identifier. */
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
