import { redactNamedValues } from "./named-secrets.ts"
import { redactNearbyValues } from "./nearby-secrets.ts"
import { redactShapes } from "./secret-shapes.ts"
import { REDACTED } from "./secret-values.ts"

const MAX_PASSES = 6

/** Replaces secrets with `[redacted]` and addresses with `[email]`. Idempotent, and linear in the text's length. */
export const redact = (text: string): string => {
  // A replacement can uncover a secret that was glued to it, so repeat until the text settles.
  let current = text
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const next = redactNearbyValues(redactNamedValues(redactShapes(current)))
    if (next === current) return current
    current = next
  }
  // Only a crafted chain of secrets gets here, and peeling it link by link would take quadratic time.
  return REDACTED
}

const NAME = String.raw`[^\s\\/:;,"'\x60<>|*?$(){}[\]~]`
// A name with spaces is told from prose by the separator that follows it.
const WINDOWS_HOME = String.raw`\b[A-Za-z]:[\\/]{1,8}[Uu]sers[\\/]{1,8}${NAME}+(?:(?: ${NAME}{1,32}){1,2}(?=\\[^nt"]))?`
const MOUNT = "(?:/mnt/[a-z]|/cygdrive/[a-z]|/[a-z]|/var|/usr|/System/Volumes/Data)?"
const UNIX_HOME = String.raw`(?<=^|[^\w.~\]-]|\\[nrt]|\s-[A-Za-z])${MOUNT}\\?/(?:Users|home)\\?/${NAME}+`
const HOME_PATH = new RegExp(`${WINDOWS_HOME}|${UNIX_HOME}`, "g")
const HOME_IN_FOLDER_NAME = /(?<=^|[^\w~-]|\\[nrt])(?:[A-Za-z]-|-mnt-[a-z])?-(?:Users|home)-\w+/g

/** Turns home directories into `~`, also in the dash-encoded names of Claude Code's project folders. */
export const hideHomeNames = (text: string): string =>
  /[Uu]sers|home/.test(text) ? text.replace(HOME_PATH, "~").replace(HOME_IN_FOLDER_NAME, "~") : text
