import { redactCommandSecrets } from "./command-secrets.ts"
import { redactNamedValues } from "./named-secrets.ts"
import { redactNearbyValues } from "./nearby-secrets.ts"
import { redactTokens } from "./provider-tokens.ts"
import { UNSPACED_LETTERS, WIDE_PUNCTUATION } from "./scripts.ts"
import { redactShapes } from "./secret-shapes.ts"
import { REDACTED } from "./secret-values.ts"
import { redactStatedPasswords } from "./stated-passwords.ts"

const MAX_PASSES = 6
/** Rules that know where a value ends come before those that take only its letters and digits. */
const RULES = [
  redactCommandSecrets,
  redactShapes,
  redactTokens,
  redactNamedValues,
  redactStatedPasswords,
  redactNearbyValues,
]

/** Replaces secrets with `[redacted]` and addresses with `[email]`. Idempotent, and linear in the text's length. */
export const redact = (text: string): string => {
  // A replacement can uncover a secret that was glued to it, so repeat until the text settles.
  let current = text
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const next = RULES.reduce((redacted, rule) => rule(redacted), current)
    if (next === current) return current
    current = next
  }
  // Only a crafted chain of secrets gets here, and peeling it link by link would take quadratic time.
  return REDACTED
}

const LETTER = String.raw`[^\s\\/:;,"'\x60<>|*?$(){}[\]~${UNSPACED_LETTERS}${WIDE_PUNCTUATION}]`
const ANY_LETTER = `(?:${LETTER}|[${UNSPACED_LETTERS}])`
// A sentence may go on with no space. A name ends where the script changes, or else after a name's usual length.
const UNSPACED_NAME = String.raw`[${UNSPACED_LETTERS}](?:${ANY_LETTER}{0,15}(?=[\\/])|${ANY_LETTER}{0,5}(?!${ANY_LETTER})|[${UNSPACED_LETTERS}]{0,2})`
const NAME = String.raw`(?:${LETTER}+(?:[${UNSPACED_LETTERS}]{1,4}(?=\\[^nt"]))?|${UNSPACED_NAME})`
// A name with spaces is told from prose by the separator that follows it.
const WINDOWS_HOME = String.raw`\b[A-Za-z]:[\\/]{1,8}[Uu]sers[\\/]{1,8}${NAME}(?:(?: ${ANY_LETTER}{1,32}){1,2}(?=\\[^nt"]))?`
const MOUNT = "(?:/mnt/[a-z]|/cygdrive/[a-z]|/[a-z]|/var|/usr|/System/Volumes/Data)?"
const UNIX_HOME = String.raw`(?<=^|[^\w.~\]-]|\\[nrt]|\s-[A-Za-z])${MOUNT}\\?/(?:Users|home)\\?/${NAME}`
const HOME_PATH = new RegExp(`${WINDOWS_HOME}|${UNIX_HOME}`, "g")
const HOME_IN_FOLDER_NAME = /(?<=^|[^\w~-]|\\[nrt])(?:[A-Za-z]-|-mnt-[a-z])?-(?:Users|home)-\w+/g

/** Turns home directories into `~`, also in the dash-encoded names of Claude Code's project folders. */
export const hideHomeNames = (text: string): string =>
  /[Uu]sers|home/.test(text) ? text.replace(HOME_PATH, "~").replace(HOME_IN_FOLDER_NAME, "~") : text
