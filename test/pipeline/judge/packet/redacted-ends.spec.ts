import { expect, it } from "vitest"
import { redactedEnds } from "../../../../src/pipeline/judge/packet/redacted-ends.ts"
import { redact } from "../../../../src/pipeline/redaction/redact.ts"

const filled = (unit, length) => unit.repeat(length / unit.length)
const LOG = filled("the order was served in good time\n", 400_000)
const KEY_LINE = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj\n"
const endsOf = (text) => [text.slice(0, 6000), text.slice(-6000)]

it.each([
  ["a key with no end", `${LOG}-----BEGIN PRIVATE KEY-----\n${filled(KEY_LINE, 700_000)}`],
  ["a quoted value of many words", `${LOG}password="${filled("horse battery9 ", 700_000)}" and so on`],
  ["a password that only its end shows to be one", `https://me:${filled("pw", 700_000)}@host.example ${LOG}`],
  ["secrets on every line", filled("write to bob@example.com with password=hunter2abc today\n", 700_000)],
])("gives the ends of the whole text's redaction, for %s", (_, raw) => {
  expect(endsOf(redactedEnds(raw, redact))).toEqual(endsOf(redact(raw)))
})

it("never redacts more than a small piece of an ordinary paste at once", () => {
  const lengths = []
  const measured = (text) => {
    lengths.push(text.length)
    return text
  }
  const raw = LOG.repeat(10)
  expect(endsOf(redactedEnds(raw, measured))).toEqual(endsOf(raw))
  expect(Math.max(...lengths)).toBeLessThan(300_000)
  expect(lengths.reduce((sum, length) => sum + length)).toBeLessThan(1.5 * raw.length)
})
