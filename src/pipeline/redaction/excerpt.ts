import { redact } from "./redact.ts"
import { CUT, EMAIL, REDACTED } from "./secret-values.ts"

/** The marker or surrogate pair that a cut at `at` would split; an empty span at `at` if there is none. */
const unbreakableAround = (text: string, at: number): { readonly start: number; readonly end: number } => {
  for (const marker of [REDACTED, EMAIL, CUT]) {
    for (let start = Math.max(0, at - marker.length + 1); start < at; start++) {
      if (text.startsWith(marker, start)) return { start, end: start + marker.length }
    }
  }
  return (text.codePointAt(at - 1) ?? 0) > 0xffff ? { start: at - 1, end: at + 1 } : { start: at, end: at }
}

const cut = (text: string, max: number, headShare: number): string => {
  if (text.length <= max) return text
  const room = Math.max(0, max - CUT.length)
  const headLength = Math.floor(room * headShare)
  const head = text.slice(0, unbreakableAround(text, headLength).start)
  const tail = text.slice(unbreakableAround(text, text.length - room + headLength).end)
  // Half a harmless word can look like a secret, and a request that redaction would change is refused.
  return redact(head + CUT + tail)
}

/** Cuts redacted text to about `max` characters, two thirds of them from its start and the rest from its end. */
export const clip = (text: string, max: number): string => cut(text, max, 2 / 3)

/** Cuts redacted text to about its last `max` characters. */
export const clipStart = (text: string, max: number): string => cut(text, max, 0)

/** Makes raw text safe to keep. Redaction comes first, since a secret cut in two is no longer recognised. */
export const excerpt = (text: string, max: number): string => clip(redact(text.toWellFormed()), max)
