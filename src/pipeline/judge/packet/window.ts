import { turnDigest } from "../../../events/ids.ts"
import type { WindowRecipe } from "../../../events/judge-events.ts"
import { isTurn } from "../../../events/transcript-events.ts"
import { condense } from "./condense.ts"
import { earlierLines, rememberedLines } from "./earlier-lines.ts"
import { entryLines } from "./entry-lines.ts"
import { bytesOf, type Line } from "./line.ts"
import { RULES_BYTES } from "./loaded-rules.ts"
import { type SubagentWork, withSubagents } from "./subagent-lines.ts"
import type { ThreadSource } from "./thread-source.ts"

/** With the instructions and the longest answer, a request stays near the 52,000 tokens that a pass needs to start. */
export const PACKET_BYTES = 38_000
/** A cut can turn a remark into a closing message, which is sent at more length. */
const SLACK_BYTES = 2500
/** However much a window carries, it moves the judge on by this much. */
const LEAST_NEW_BYTES = 10_000
/** Keeps the read position, which lists the turns, within one commit. */
export const MAX_WINDOW_ENTRIES = 3000

/** A conversation, and the work of the subagents that its window's recipe names. */
export interface WindowSource extends ThreadSource {
  readonly subagents: ReadonlyArray<SubagentWork>
}

/** A part of one conversation, with what it needs from before. */
export interface Window {
  readonly recipe: WindowRecipe
  /** From earlier sessions, or already judged, and shown so that the new lines make sense. */
  readonly earlier: ReadonlyArray<Line>
  readonly lines: ReadonlyArray<Line>
  readonly keys: ReadonlyArray<string>
  readonly through: number
  readonly isLast: boolean
  readonly bytes: number
}

const newLines = (source: WindowSource, recipe: WindowRecipe, earlier: ReadonlyArray<Line>): Iterable<Line> => {
  const inForce = earlier.filter(({ parts }) => parts !== undefined)
  const rulesRoom = RULES_BYTES - bytesOf(inForce)
  const isShown = (index: number): boolean => {
    const entry = source.entries[index]
    return (
      entry?._tag === "InstructionsLoaded" &&
      inForce.some((line) => {
        const loaded = source.entries[line.index]
        return loaded?._tag === "InstructionsLoaded" && loaded.contentHash === entry.contentHash
      })
    )
  }
  const only = new Set([...source.entries.keys()].slice(recipe.from, recipe.to).filter((index) => !isShown(index)))
  const own = entryLines(source, recipe.from, recipe.to, { only, rules: recipe.rules, rulesRoom })
  return withSubagents(source, recipe, source.subagents, own)
}

const contextOf = (source: ThreadSource, recipe: WindowRecipe): ReadonlyArray<Line> => [
  ...rememberedLines(recipe),
  ...earlierLines(source, recipe),
]

const bytesWith = ({ problems }: WindowRecipe, lines: ReadonlyArray<Line>): number =>
  bytesOf(lines) + Buffer.byteLength(problems.join("\n")) + 200

/** The same recipe over the same transcripts always gives the same window. */
export const buildWindow = (source: WindowSource, recipe: WindowRecipe): Window => {
  const earlier = contextOf(source, recipe)
  const lines = condense([...newLines(source, recipe, earlier)])
  return {
    recipe,
    earlier,
    lines,
    // Not turns alone: a window that loaded instructions fill must move the judge on too.
    keys: source.entries.slice(recipe.from, recipe.to).flatMap((entry) => ("block" in entry ? turnDigest(entry) : [])),
    through: source.entries.slice(0, recipe.to).findLast(isTurn)?.turn ?? 0,
    isLast: recipe.to >= source.entries.length,
    bytes: bytesWith(recipe, [...earlier, ...lines]),
  }
}

/**
 * Where a window must end to fit, at the recipe's `to` or sooner. It ends before a prompt where one is near, so that a
 * round stays in one window.
 */
export const windowEnd = (source: WindowSource, longest: WindowRecipe): number => {
  const earlier = contextOf(source, longest)
  const room = Math.max(LEAST_NEW_BYTES, PACKET_BYTES - SLACK_BYTES - bytesWith(longest, earlier))
  const lines: Array<Line> = []
  let uncondensedBytes = 0
  for (const line of newLines(source, longest, earlier)) {
    uncondensedBytes += bytesOf([line])
    const hasMovedOn = line.index > (lines[0]?.index ?? line.index)
    if (hasMovedOn && uncondensedBytes > room && bytesOf(condense([...lines, line])) > room) {
      const prompt = lines.findLast(({ label }, index) => label === "DEV" && index > lines.length * 0.7)
      return Math.max((prompt ?? line).index, longest.from + 1)
    }
    lines.push(line)
  }
  return longest.to
}
