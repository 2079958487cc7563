import * as Predicate from "effect/Predicate"

/**
 * Transcript rows are undocumented and differ by version, so a field of the wrong shape reads as absent instead of
 * failing its row.
 */
export type Fields = Readonly<Record<PropertyKey, unknown>>

const NO_FIELDS: Fields = {}

export const fields = (value: unknown): Fields => (Predicate.isObject(value) ? value : NO_FIELDS)
export const text = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined)
export const list = (value: unknown): ReadonlyArray<unknown> => (Array.isArray(value) ? value : [])
export const count = (value: unknown): number => (Number.isSafeInteger(value) ? Number(value) : 0)

export const IMAGE = "[image]"

/** Content is a string or a list of blocks. */
export const blockTexts = (content: unknown): ReadonlyArray<string> =>
  typeof content === "string"
    ? [content]
    : list(content).flatMap((block) => text(fields(block).text) ?? (fields(block).type === "image" ? IMAGE : []))

export const contentText = (content: unknown): string => text(content) ?? blockTexts(content).join("\n")
