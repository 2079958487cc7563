import { expect, it } from "vitest"
import { linesOf } from "../../src/events/lines.ts"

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
