// What a packet shows of an instruction file: its rules that no check covers, wherever in the file they stand.
import type { KnownRules } from "../../../events/judge-events.ts"
import { fileName } from "../../../events/paths.ts"
import type { EntryOf } from "../../../events/transcript-events.ts"
import { instructionLines } from "../../claude-code/instructions/sections.ts"
import { joined, lengthOf, WEIGHT, weightiest, withMarks } from "./gist.ts"
import { type Said, sendable } from "./line.ts"
import { orderWeights } from "./orders.ts"
import { type Passage, passagesInLines } from "./passages.ts"

/** A file up to this length is sent whole, and a longer one fills as much with what only reads like advice. */
export const SHORT_FILE = 2000
/** For all the files of one window, which leaves over half of it to the conversation that they govern. */
export const RULES_BYTES = 16_000
/** A file that comes when the others have taken all the room still shows its firmest rules. */
const LEAST_BYTES = 600
/** Claude Code itself warns of a file a tenth as long. */
const LONGEST_FILE = 400_000

export const linesOfFile = (raw: string): ReadonlyArray<string> => instructionLines(raw.slice(0, LONGEST_FILE))

/** Without the model's reading of the file, or where that missed a rule, the wording decides. */
const ruleWeights = (passages: ReadonlyArray<Passage>, known: KnownRules | undefined): ReadonlyArray<number> => {
  const [checked, unchecked] = [new Set(known?.checked), new Set(known?.unchecked)]
  return orderWeights(passages).map((weight, place) => {
    const { line = -1, is } = passages[place] ?? {}
    if (unchecked.has(line)) return WEIGHT.essential + (weight >= WEIGHT.essential ? 2 : is === "code" ? 0 : 1)
    return checked.has(line) ? WEIGHT.leftOut : weight
  })
}

/** The most that any one file may take, so that all which ask for less are whole and the rest have equal room. */
export const evenShare = (bytes: number, wanted: ReadonlyArray<number>): number => {
  let left = bytes
  for (const [place, own] of wanted.toSorted((a, b) => a - b).entries()) {
    const share = left / (wanted.length - place)
    if (own > share) return share
    left -= own
  }
  return bytes
}

export const loadedRules = (
  { path }: EntryOf<"InstructionsLoaded">,
  raw: string,
  known: KnownRules | undefined,
  bytesLeft: number,
): Said => {
  const passages = passagesInLines(linesOfFile(raw))
  const bytes = passages.reduce((sum, { text }) => sum + Buffer.byteLength(text) + 1, 0)
  const most = Math.max(LEAST_BYTES, bytesLeft) * Math.min(1, lengthOf(passages) / bytes)
  const usual = Math.min(SHORT_FILE, most)
  const kept =
    lengthOf(passages) <= usual
      ? [...passages.keys()]
      : weightiest(passages, ruleWeights(passages, known), { usual, most }, true)
  const parts = withMarks(passages, kept)
  return { speaker: "instructions", label: `RULES (${sendable(fileName(path), 60)})`, text: joined(parts), parts, path }
}
