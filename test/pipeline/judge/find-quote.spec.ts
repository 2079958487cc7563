import { expect, it } from "vitest"
import { findInText } from "../../../src/pipeline/judge/find-quote.ts"

it.for([
  ["First, `npm test` must pass.", "npm test must pass", "`npm test` must pass"],
  ["Do it, but **never push**.", "but never push", "but **never push**"],
  ["Do it, but **never push** it.", "**never push**", "never push"],
])("keeps the marks in %s in pairs", ([text, quote, found]) => {
  expect(findInText(text, quote)).toBe(found)
})
