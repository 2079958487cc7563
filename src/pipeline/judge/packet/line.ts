import { stripVTControlCharacters } from "node:util"
import type { Quote } from "../../../events/finding-events.ts"
import type { SessionId } from "../../../events/ids.ts"
import { clip, clipStart } from "../../redaction/excerpt.ts"
import { hideHomeNames, redact } from "../../redaction/redact.ts"
import { redactedEnds } from "./redacted-ends.ts"

/** One line of a packet: what the model reads, and the turn that a quote from it stands for. */
export interface Line extends Omit<Quote, "role"> {
  /** What the model calls it: a turn's number, or a letter and number for anything else. */
  readonly ref: string
  readonly label: string
  /** Its place among the thread's entries; -1 for a carried quote. */
  readonly index: number
  readonly at: number
  readonly origin?: SessionId | undefined
  /** The index of the rewind that took this line out of the conversation. */
  readonly rewoundAt?: number | undefined
  /** The calls that a line of several stands for. */
  readonly members?: ReadonlyArray<Line>
  /** The passages of an instruction file, by which two versions of it are compared. */
  readonly parts?: ReadonlyArray<string>
}

/** What a line says, apart from where it stands. */
export type Said = Pick<Line, "speaker" | "label" | "text" | "path" | "parts">

/** Any run of spaces and control characters but a lone space, since replacing each of those takes a lot of memory. */
const GAP = /(?! [^\s\p{Cc}])[\s\p{Cc}]+/gu

export const onOneLine = (text: string): string => text.replace(GAP, " ").trim()

const redactedLine = (raw: string): string =>
  redact(onOneLine(hideHomeNames(redact(stripVTControlCharacters(raw.toWellFormed())))))

/**
 * Text as it may leave the machine. All of it is redacted before any cut, and it is kept to one line so that nothing in
 * a transcript can pose as a line of the packet.
 */
export const sendable = (raw: string, max: number, keep: "both ends" | "the end" = "both ends"): string => {
  const line = redactedEnds(raw, redactedLine)
  const cut = keep === "the end" ? clipStart(line, max) : clip(line, max)
  return hideHomeNames(cut).trim()
}

export const renderLine = ({ ref, label, text, rewoundAt }: Line): string =>
  `[${ref}] ${label}${rewoundAt === undefined ? "" : " (rewound)"}: ${text}`

export const bytesOf = (lines: ReadonlyArray<Line>): number =>
  lines.reduce((sum, line) => sum + Buffer.byteLength(renderLine(line)) + 1, 0)

/** Each line in turn that still fits in so many bytes. */
export const within = (bytes: number, lines: ReadonlyArray<Line>): ReadonlyArray<Line> => {
  let room = bytes
  return lines.filter((line) => {
    const fits = bytesOf([line]) <= room
    if (fits) room -= bytesOf([line])
    return fits
  })
}
