import { stripVTControlCharacters } from "node:util"

/** Control characters, and the marks that reorder or hide text. Joiners stay: scripts and emoji need them. */
const ACTIVE = /[\p{Cc}\p{Bidi_Control}\u200b\u2028\u2029\u2060\ufeff\u{e0000}-\u{e007f}]/gu
const LINE_BREAK = /\r\n|[\r\v\f\u0085\u2028\u2029]/g

/** Transcript text with nothing left that a terminal or page would act on. Line breaks and tabs stay. */
export const inert = (text: string): string =>
  stripVTControlCharacters(text)
    .replace(LINE_BREAK, "\n")
    .replace(ACTIVE, (character) => ("\n\t".includes(character) ? character : ""))

export const oneLine = (text: string): string => inert(text).replace(/\s+/g, " ").trim()

const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`

/** JSON that is safe to print: the same value, with active characters escaped. */
export const inertJson = (value: unknown, indent?: number): string =>
  JSON.stringify(value, null, indent).replace(ACTIVE, (character) =>
    character === "\n" ? character : character.split("").map(escaped).join(""),
  )

/** A hook's reply. Windows PowerShell may pass it on in the console's code page, which only ASCII survives. */
export const asciiJson = (value: unknown): string => JSON.stringify(value).replace(/[^ -~]/g, escaped)
