import { stripVTControlCharacters } from "node:util"

/** Control characters, and the marks that reorder or hide text. */
const ACTIVE = /[\p{Cc}\u061c\u200e\u200f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufeff]/gu

/** Transcript text with nothing left that a terminal or page would act on. Line breaks and tabs stay. */
export const inert = (text: string): string =>
  stripVTControlCharacters(text).replace(ACTIVE, (character) => ("\n\t".includes(character) ? character : ""))

export const oneLine = (text: string): string => inert(text).replace(/\s+/g, " ").trim()

/** JSON that is safe to print: the same value, with active characters escaped. */
export const inertJson = (value: unknown, indent?: number): string =>
  JSON.stringify(value, null, indent).replace(ACTIVE, (character) =>
    character === "\n" ? character : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  )
