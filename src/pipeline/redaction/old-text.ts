import { redact } from "./redact.ts"
import { JUDGED_LENGTH, looksLikePassword, REDACTED } from "./secret-values.ts"

const MARKER = /\[(?:redacted|email)\]/

/** What redaction takes out of a text: whatever lies between the pieces that it keeps. */
const secretsIn = (text: string): ReadonlyArray<string> => {
  const redacted = redact(text)
  if (redacted === text) return []
  const [first = "", ...pieces] = redacted.split(MARKER)
  let start = first.length
  return pieces.map((piece, index) => {
    const end = index === pieces.length - 1 ? text.length - piece.length : text.indexOf(piece, start + 1)
    const secret = text.slice(start, Math.max(start, end))
    start += secret.length + piece.length
    return secret
  })
}

/** A plain word that served as a password is an ordinary word elsewhere. */
const isDistinctive = (secret: string): boolean =>
  secret.length >= 8 && secret.length <= JUDGED_LENGTH && !MARKER.test(secret) && looksLikePassword(secret)

const asPattern = (literal: string): string => literal.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")

/** Redacts, and also hides each secret of the given texts where it is repeated with nothing to tell it by. */
export const redactKnowing = (eachText: (visit: (text: string) => void) => void): ((text: string) => string) => {
  const secrets = new Set<string>()
  eachText((text) => {
    for (const secret of secretsIn(text).filter(isDistinctive)) secrets.add(secret)
  })
  if (secrets.size === 0) return redact
  const longestFirst = [...secrets].sort((a, b) => b.length - a.length)
  const known = new RegExp(longestFirst.map(asPattern).join("|"), "g")
  return (text) => redact(redact(text).replace(known, REDACTED))
}
