import { digest } from "../../../events/ids.ts"
import type { Fields } from "../../../events/json.ts"
import { bytesAt, type ReadAt } from "../../../events/platform/lines.ts"
import type { ReadPosition } from "../../../events/transcript-events.ts"
import { type ByteRange, PARSER_VERSION } from "./parser.ts"
import { parseRow } from "./row.ts"

const FINGERPRINT_BYTES = 4096

/** Hashes of the first and last lines read, which change when a file is replaced. */
export const fingerprint = (read: ReadAt, offset: number): Pick<ReadPosition, "firstHash" | "lastHash"> => {
  const length = Math.min(offset, FINGERPRINT_BYTES)
  return { firstHash: digest(bytesAt(read, 0, length)), lastHash: digest(bytesAt(read, offset - length, length)) }
}

export const canContinue = (read: ReadAt, position: ReadPosition): boolean => {
  const { firstHash, lastHash } = fingerprint(read, position.offset)
  return position.parser === PARSER_VERSION && firstHash === position.firstHash && lastHash === position.lastHash
}

export const rowAt = (read: ReadAt, { offset, length }: ByteRange): Fields | undefined => {
  const row = parseRow(bytesAt(read, offset, length), "used")
  return row === "blank" ? undefined : row
}
