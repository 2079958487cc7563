import fc from "fast-check"
import { expect, it } from "vitest"
import { clip, clipStart, excerpt } from "../../../src/pipeline/redaction/excerpt.ts"
import { plantedSecrets } from "../../support/secrets.ts"

it("keeps text that fits", () => expect(excerpt("short", 5)).toBe("short"))

it("keeps two thirds from the start and the rest from the end", () => {
  expect(clip("abcdefghijklmnopqrstuvwxyz", 14)).toBe("abcdef […] xyz")
})

it("keeps only the end when asked", () => expect(clipStart("abcdefghijklmnopqrstuvwxyz", 8)).toBe(" […] xyz"))

it("replaces lone surrogates", () => expect(excerpt("a\ud83d b", 10)).toBe("a\ufffd b"))

it("stays within the limit and splits no character or marker", () => {
  const texts = fc.array(fc.constantFrom("😀", "[redacted]", "[email]", "z", " "), { size: "medium" })
  fc.assert(
    fc.property(texts, fc.integer({ min: 5, max: 80 }), fc.constantFrom(clip, clipStart), (parts, max, cut) => {
      const result = cut(parts.join(""), max)
      expect(result.length).toBeLessThanOrEqual(max)
      expect(result).toMatch(/^(?:😀|\[(?:redacted|email|…)\]|z| )*$/u)
    }),
    { seed: 7, numRuns: 1000 },
  )
})

it.each(plantedSecrets)("leaves neither end of a $name at any cut point", ({ text, secret }) => {
  for (const padded of [`${text}\n${"~".repeat(400)}`, `${"~".repeat(400)}\n${text}`]) {
    const excerpts = Array.from({ length: padded.length }, (_, max) => excerpt(padded, max)).join("\n")
    expect(excerpts).not.toContain(secret.slice(0, 6))
    expect(excerpts).not.toContain(secret.slice(-6))
  }
})
