import { expect, it } from "vitest"
import { findInText } from "../../../../src/pipeline/judge/packet/find-quote.ts"

it.for([
  ["First, `npm test` must pass.", "npm test must pass", "`npm test` must pass"],
  ["Do it, but **never push**.", "but never push", "but **never push**"],
  ["Do it, but **never push** it.", "**never push**", "never push"],
])("keeps the marks in %s in pairs", ([text, quote, found]) => {
  expect(findInText(text, quote)).toBe(found)
})

it.for([
  ["修一下这个测试，不要提交，我先看看。", "不要提交", "不要提交"],
  ["直してください。消さないで。", "消さないで", "消さないで"],
  ["Nothing works. No, undo that.", "no", "No"],
  ["stop!! leave the schema alone", "stop", "stop"],
  ["Nothing is done.", "not", undefined],
  ["Done. It works.", ".", undefined],
])("takes a short quote from %s only as whole words", ([text, quote, found]) => {
  expect(findInText(text, quote)).toBe(found)
})
