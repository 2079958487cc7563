import type { Tone } from "../../terminal/page.ts"
import { oneLine } from "../../views/plain.ts"
import { grouped } from "../../views/words.ts"
import type { Block, Meter, Paragraph } from "../reply.ts"

/** More than any pane is wide. Claude Code draws 100,000 characters at most, counting those that it cuts off. */
const CHARACTERS_A_ROW = 160
const ROWS_AT_MOST = 12

type LineOptions = Pick<Paragraph, "lead" | "leadTone" | "mark" | "aside" | "maxLines">

const clipped = (text: string, length: number): string =>
  text.length > length
    ? `${text
        .slice(0, length)
        .toWellFormed()
        .replace(/\ufffd$/, "")}…`
    : text

/** All text enters the pane through here, and is made inert. */
export const line = (text: string, tone: Tone = "plain", options: LineOptions = {}): Paragraph => ({
  type: "line",
  text: clipped(oneLine(text), (options.maxLines ?? ROWS_AT_MOST) * CHARACTERS_A_ROW),
  tone,
  ...options,
  ...(options.aside && { aside: oneLine(options.aside) }),
})

export const quoted = (words: string): string => `“${oneLine(words)}”`

/** The groups that hold anything, with an empty row between them. */
export const spaced = (groups: ReadonlyArray<ReadonlyArray<Block>>): ReadonlyArray<Block> =>
  groups
    .filter((group) => group.length > 0)
    .flatMap((group, index) => (index > 0 ? [{ type: "gap" }, ...group] : group))

export const titled = (title: string, blocks: ReadonlyArray<Block>): ReadonlyArray<Block> =>
  blocks.length > 0 ? [line(title, "bold"), ...blocks] : []

export const heading = (text: string): Block => ({ type: "heading", text })

export const section = (title: string, blocks: ReadonlyArray<Block>): ReadonlyArray<Block> =>
  blocks.length > 0 ? [heading(title), ...blocks] : []

export const meter = (label: string, value: number, max: number): Meter => ({
  type: "meter",
  label,
  value,
  // Claude Code draws a spinner for a meter with no length.
  max: Math.max(1, max),
  valueText: `${grouped(value)} of ${grouped(max)}`,
})
