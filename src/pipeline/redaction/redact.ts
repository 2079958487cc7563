import { redactCommandSecrets } from "./command-secrets.ts"
import { redactNamedValues } from "./named-secrets.ts"
import { redactNearbyValues } from "./nearby-secrets.ts"
import { redactTokens } from "./provider-tokens.ts"
import { redactShapes } from "./secret-shapes.ts"
import { REDACTED } from "./secret-values.ts"
import { redactStatedPasswords } from "./stated-passwords.ts"

export { hideHomeNames } from "./home-names.ts"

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
