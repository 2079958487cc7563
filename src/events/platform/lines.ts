/** Fills `into` from a file position and returns how many bytes it got. */
export type ReadAt = (into: Buffer, position: number) => number

export interface Line {
  readonly offset: number
  /** Without the newline. */
  readonly length: number
  /** Absent when the line is over the limit. Valid only until the next line is taken. */
  readonly bytes: Buffer | undefined
  readonly terminated: boolean
}

const CHUNK_BYTES = 1 << 20
const NEWLINE = 10
const WORTH_REUSING_BYTES = 1 << 16

/** Fresh memory costs a page fault every 4 kB, so a reader that reaches its end leaves its buffer to the next. */
let spareChunk: Buffer | undefined

const bufferFor = (bytes: number): Buffer => {
  if (bytes < WORTH_REUSING_BYTES) return Buffer.allocUnsafe(Math.max(0, bytes))
  const chunk = spareChunk ?? Buffer.allocUnsafe(Math.min(CHUNK_BYTES, bytes))
  spareChunk = undefined
  return chunk
}

export const bytesAt = (read: ReadAt, offset: number, length: number): Buffer => {
  const bytes = Buffer.allocUnsafe(length)
  return bytes.subarray(0, read(bytes, offset))
}

/** Splits on the newline byte alone. A line is measured before it is loaded, so an overlong one is never in memory. */
export function* linesOf(read: ReadAt, from: number, to: number, maxLineBytes: number): Generator<Line> {
  const buffer = bufferFor(to - from)
  let lineStart = from
  let chunkStart = from
  const lineUpTo = (end: number, terminated: boolean, chunk?: Buffer): Line => {
    const length = end - lineStart
    if (length > maxLineBytes) return { offset: lineStart, length, bytes: undefined, terminated }
    const bytes =
      chunk && lineStart >= chunkStart
        ? chunk.subarray(lineStart - chunkStart, end - chunkStart)
        : bytesAt(read, lineStart, length)
    return { offset: lineStart, length, bytes, terminated }
  }
  while (chunkStart < to) {
    const chunk = buffer.subarray(0, read(buffer.subarray(0, Math.min(buffer.length, to - chunkStart)), chunkStart))
    if (chunk.length === 0) break
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, end + 1)) {
      yield lineUpTo(chunkStart + end, true, chunk)
      lineStart = chunkStart + end + 1
    }
    chunkStart += chunk.length
  }
  if (chunkStart > lineStart) yield lineUpTo(chunkStart, false)
  if (buffer.length === CHUNK_BYTES) spareChunk = buffer
}
