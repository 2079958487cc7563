import fc from "fast-check"
import { expect, it } from "vitest"
import { linesOf } from "../../src/events/platform/lines.ts"

const LINES = 3000
const linesMadeOf = (letter) => {
  const file = Buffer.from(`${letter.repeat(999)}\n`.repeat(LINES))
  return linesOf((into, position) => file.copy(into, 0, position), 0, file.length, 1000)
}

it("never lends a buffer that another reader still uses", () => {
  expect([...linesMadeOf("a")]).toHaveLength(LINES)
  const [kept] = linesMadeOf("b")
  expect([...linesMadeOf("c")]).toHaveLength(LINES)
  const inner = linesMadeOf("e")
  const pairs = Array.from(linesMadeOf("d"), (line) => `${inner.next().value.bytes}${line.bytes}`)
  expect(new Set(pairs)).toEqual(new Set(["e".repeat(999) + "d".repeat(999)]))
  expect(String(kept.bytes)).toBe("b".repeat(999))
})

it("gives what splitting the whole file would, however the reads are cut and wherever it starts", () => {
  const bytes = fc.array(fc.constantFrom(10, 10, 13, 0, 97, 97, 97, 0xe2, 0x80, 0xa8), { maxLength: 200, size: "max" })
  const holds = fc.property(
    bytes,
    fc.nat(),
    fc.integer({ min: 1, max: 40 }),
    fc.nat(12),
    (drawn, start, most, limit) => {
      const file = Buffer.from(drawn)
      const from = start % (file.length + 1)
      // Short reads stand in for the edges of the reader's buffer. A line that it goes back for comes whole.
      const read = (into, position) => {
        const isChunk = into.length > limit
        return file.copy(into, 0, position, Math.min(file.length, position + (isChunk ? most : into.length)))
      }
      let offset = from
      const expected = file
        .toString("latin1", from)
        .split("\n")
        .flatMap((text, index, all) => {
          const terminated = index < all.length - 1
          const line = { offset, length: text.length, text: text.length > limit ? undefined : text, terminated }
          offset += text.length + 1
          return terminated || text !== "" ? [line] : []
        })
      const found = Array.from(linesOf(read, from, file.length, limit), ({ bytes, ...line }) => ({
        ...line,
        text: bytes?.toString("latin1"),
      }))
      expect(found).toEqual(expected)
    },
  )
  fc.assert(holds, { seed: 20260301, numRuns: 2000 })
})
