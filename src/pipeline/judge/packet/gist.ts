// Shortens a text by leaving out its least telling passages, where a cut by position would lose a claim or a request.
import { CUT } from "../../redaction/secret-values.ts"
import { sendable } from "./line.ts"
import type { Passage } from "./passages.ts"

/** How much a passage tells. Weights between these are fine too. */
export const WEIGHT = { leftOut: Number.NEGATIVE_INFINITY, plain: 0, telling: 2, essential: 4 }

/** In characters. Only essential passages may take a gist past its usual length. */
export interface Room {
  readonly usual: number
  readonly most: number
}

const MARK = CUT.trim()
/** A passage may cost the marks on both sides of it, but shares them with its neighbours. */
const COST_OF_JOINING = MARK.length
const LONGEST_HEADING = 70

/** For each passage, the place of the heading that it lies under. */
const headingsOver = (passages: ReadonlyArray<Passage>): ReadonlyArray<number | undefined> => {
  let heading: number | undefined
  return passages.map(({ is, text }, place) => {
    if (is !== "heading") return heading
    heading = text.length <= LONGEST_HEADING ? place : undefined
    return undefined
  })
}

/**
 * The places of the passages to keep, in order. The heaviest go first, and of equal ones those nearest to either end.
 * `withHeadings` keeps the heading over each, which may say when it applies or that it is optional.
 */
export const weightiest = (
  passages: ReadonlyArray<Passage>,
  weights: ReadonlyArray<number>,
  { usual, most }: Room,
  withHeadings = false,
): ReadonlyArray<number> => {
  const headings = withHeadings ? headingsOver(passages) : []
  const weightAt = (place: number): number => weights[place] ?? WEIGHT.plain
  // The start gets twice the share of the end.
  const depthOf = (place: number): number => Math.min(place, 2 * (passages.length - 1 - place))
  const candidates = [...passages.keys()]
    .filter((place) => weightAt(place) > WEIGHT.leftOut)
    .sort((a, b) => weightAt(b) - weightAt(a) || depthOf(a) - depthOf(b))
  const kept = new Set<number>()
  let used = 0
  /** Once one passage of a weight has no room, shorter ones would only scatter scraps of the rest. */
  let exhausted: number | undefined
  for (const place of candidates) {
    const weight = weightAt(place)
    if (weight === exhausted) continue
    const added = [place, headings[place] ?? place].filter(
      (each, index) => !kept.has(each) && (!index || each !== place),
    )
    const cost = added.reduce((sum, each) => sum + (passages[each]?.text.length ?? 0) + COST_OF_JOINING, 0)
    if (kept.size > 0 && used + cost > (weight >= WEIGHT.essential ? most : usual)) {
      if (weight < WEIGHT.telling) exhausted = weight
      continue
    }
    for (const each of added) kept.add(each)
    used += cost
  }
  return [...kept].sort((a, b) => a - b)
}

/** The kept passages, with a mark wherever something is left out. */
export const withMarks = (passages: ReadonlyArray<Passage>, kept: ReadonlyArray<number>): ReadonlyArray<string> => {
  const parts = kept.flatMap((place, index) => {
    const { text = "", followsGap } = passages[place] ?? {}
    return followsGap || place !== (kept[index - 1] ?? -1) + 1 ? [MARK, text] : [text]
  })
  return parts.length > 0 && kept.at(-1) !== passages.length - 1 ? [...parts, MARK] : parts
}

/** Chinese and Japanese sentences follow each other with no space. */
export const joined = (parts: ReadonlyArray<string>): string =>
  // Two harmless passages can look like a name and its secret once they are side by side.
  sendable(parts.join(" ").replace(/(?<=[。！？]) (?=[^\0-\x7f])/g, ""), Number.POSITIVE_INFINITY)

export const lengthOf = (passages: ReadonlyArray<Passage>): number =>
  passages.reduce((sum, { text }) => sum + text.length + 1, -1)

export const gistOf = (
  passages: ReadonlyArray<Passage>,
  weights: ReadonlyArray<number>,
  room: Room,
  withHeadings = false,
): string => joined(withMarks(passages, weightiest(passages, weights, room, withHeadings)))
