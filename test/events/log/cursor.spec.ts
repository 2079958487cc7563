import fc from "fast-check"
import { describe, expect, it } from "vitest"
import { isPlaceIn, readOn, startOf } from "../../../src/events/log/cursor.ts"
import { commitBytes, setting } from "../../support/logs.ts"

const piece = fc.record({
  stream: fc.constantFrom("a", "b", "user"),
  version: fc.integer({ min: 1, max: 6 }),
  format: fc.integer({ min: 1, max: 2 }),
  text: fc.string({ unit: "binary" }),
  fate: fc.constantFrom("whole", "whole", "whole", "torn", "flipped", "noise"),
  where: fc.nat(),
  noise: fc.uint8Array(),
})

const written = ({ stream, version, format, text, fate, where, noise }, index) => {
  const commit = { id: `c${index}`, stream, version: stream === "user" ? null : version, format }
  const events = [setting("text", text)]
  const bytes = commitBytes({ ...commit, events })
  const at = 1 + (where % (bytes.length - 2))
  if (fate === "torn") return { bytes: bytes.subarray(0, at) }
  if (fate === "flipped") return { bytes: bytes.fill(bytes[at] ^ 0x20, at, at + 1) }
  return fate === "noise" ? { bytes: Buffer.from(noise) } : { bytes, commit, events }
}

/** The rule itself, over what was written, with no bytes in it. */
const winners = (pieces) => {
  const heads = {}
  return pieces.flatMap(({ commit, events }) => {
    if (!commit || (commit.version !== null && commit.version <= (heads[commit.stream] ?? 0))) return []
    heads[commit.stream] = commit.version
    return [{ id: commit.id, events }]
  })
}

const readerOf = (bytes) => (into, position) => (position < bytes.length ? bytes.copy(into, 0, position) : 0)

const readUpTo = (bytes, sizes, pageBytes?) => {
  const won = []
  const visit = ({ outcome, commit }) => outcome === "won" && won.push({ id: commit.id, events: commit.events() })
  const cursors = [startOf(1)]
  for (const size of sizes) cursors.push(readOn(readerOf(bytes), cursors.at(-1), size, visit, pageBytes))
  return { won, cursors }
}

describe("the log reader", () => {
  it("finds the winners among any damage, whether it reads at once, as the file grows, or in pages", () => {
    const property = fc.property(fc.array(piece, { maxLength: 25, size: "max" }), fc.array(fc.nat()), (drawn, cuts) => {
      const pieces = drawn.map(written)
      const bytes = Buffer.concat(pieces.map(({ bytes }) => bytes))
      const sizes = [...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b), bytes.length]
      const atOnce = readUpTo(bytes, [bytes.length])
      expect(atOnce.won).toEqual(winners(pieces))
      for (const { won, cursors } of [readUpTo(bytes, sizes), readUpTo(bytes, Array(40).fill(bytes.length), 300)]) {
        expect(won).toEqual(atOnce.won)
        expect(cursors.at(-1)).toEqual(atOnce.cursors.at(-1))
        expect(cursors.every((cursor) => isPlaceIn(readerOf(bytes), cursor))).toBe(true)
      }
    })
    fc.assert(property, { seed: 20260301, numRuns: 300 })
  })

  it("reads commits that straddle its buffer, and passes over a line too long to be one", () => {
    const large = Array.from({ length: 12 }, (_, n) => ({
      id: `c${n}`,
      events: [setting("k", `${n}`.repeat(110_000))],
    }))
    const bytes = Buffer.concat(large.map(commitBytes).toSpliced(3, 0, Buffer.alloc(1_500_000, "x")))
    expect(readUpTo(bytes, [bytes.length]).won).toEqual(large)
  })
})
