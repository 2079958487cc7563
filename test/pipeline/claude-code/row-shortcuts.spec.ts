import fc from "fast-check"
import { describe, expect, it } from "vitest"
import { makeParser } from "../../../src/pipeline/claude-code/transcripts/parser.ts"
import { parseRow } from "../../../src/pipeline/claude-code/transcripts/row.ts"
import { transcript } from "../../support/transcript.ts"

const RUNS = { seed: 20260301, numRuns: 500 }
const payload = { toolUseResult: { stdout: "x".repeat(1600) } }

const resultLine = (content, { failed = false, ...fields } = {}) => {
  const { rows } = transcript().row({
    type: "user",
    message: { role: "user", content: [{ tool_use_id: "call-1", type: "tool_result", content, is_error: failed }] },
    ...payload,
    ...fields,
  })
  return JSON.stringify(rows[0])
}

const entriesOf = (line, extent) => {
  const row = parseRow(Buffer.from(line), extent)
  const start = { thread: "t", session: "session-1", subagent: false, earlier: [], turns: 0, isForgotten: () => false }
  return row && makeParser(start).parse(row, { offset: 0, length: 1 })
}

const outputOf = (line, extent) => parseRow(Buffer.from(line), extent).message.content[0].content

const awkward = fc.constantFrom(
  ...'"\\/\n\t\0\x1b\x7fé→😀\u2028',
  "\ud800",
  ',"toolUseResult":{',
  '"is_error":true',
  "a",
)
const outputs = fc.oneof(fc.string({ unit: awkward }), fc.string({ unit: "binary" }))

describe("tool output left as bytes", () => {
  it("is what a common result gives the log, and no other reader", () => {
    const line = resultLine('→ "one"\n\x1b[0m')
    expect(outputOf(line, "logged")).toEqual(Buffer.from(String.raw`"→ \"one\"\n\u001b[0m"`))
    expect(outputOf(line, "used")).toBe('→ "one"\n\x1b[0m')
  })

  it("gives the entries of a plain parse", () => {
    const contents = fc.oneof(outputs, fc.array(fc.record({ type: fc.constant("text"), text: outputs })))
    fc.assert(
      fc.property(contents, fc.boolean(), outputs, (content, failed, folder) => {
        const line = resultLine(content, { failed, cwd: folder, toolDenialByPerson: failed })
        expect(entriesOf(line, "whole")).toHaveLength(1)
        expect(entriesOf(line, "logged")).toEqual(entriesOf(line, "whole"))
      }),
      RUNS,
    )
  })

  it.each([
    ["é", "\\u00e9"],
    ["/", "\\/"],
    ["\\n", "\\u000a"],
    ["\\u001b", "\\u001B"],
  ])("hashes %s and %s alike", (usual, other) => {
    const line = resultLine("<here>")
    const [expected, found] = [usual, other].map((spelling) => entriesOf(line.replace("<here>", spelling), "logged"))
    expect(found).toEqual(expected)
    expect(found).not.toEqual(entriesOf(line, "logged"))
  })

  it("judges a line with any byte of its message damaged as a plain parse does", () => {
    const line = Buffer.from(resultLine('é "a"\n\\'))
    for (let at = 0; at < line.indexOf(',"uuid"'); at++) {
      for (const byte of [0, 9, 0x22, 0x5c, 0x7d, 0xff]) {
        const damaged = Buffer.from(line).fill(byte, at, at + 1)
        expect(entriesOf(damaged, "logged")).toEqual(entriesOf(damaged, "whole"))
      }
    }
  })

  it("sees a row torn at any byte with the next written into it", () => {
    const line = resultLine("some output")
    for (let at = 1; at < line.length; at++) expect(entriesOf(line.slice(0, at) + line, "logged")).toBeUndefined()
  })

  it.each([500_000, 20_000_000])("reads an output of %i escapes", (escapes) => {
    const line = resultLine("\n".repeat(escapes))
    expect(entriesOf(line, "logged")).toEqual(entriesOf(line, "whole"))
  })
})

describe("the hash of a call's arguments", () => {
  const hashOf = (input) =>
    entriesOf(JSON.stringify(transcript().call("Grep", input).rows[0]), "logged").at(-1).argsHash
  const inputs = fc.dictionary(fc.string(), fc.oneof(fc.string(), fc.integer(), fc.dictionary(fc.string(), fc.nat())))
  const reversed = (value) =>
    typeof value === "object"
      ? Object.fromEntries(
          Object.entries(value)
            .reverse()
            .map(([key, inner]) => [key, reversed(inner)]),
        )
      : value

  it("ignores the order of keys, and no value, in flat and nested inputs", () => {
    fc.assert(
      fc.property(inputs, (input) => {
        expect(hashOf(reversed(input))).toBe(hashOf(input))
        expect(hashOf({ ...input, more: 1 })).not.toBe(hashOf({ ...input, more: 2 }))
        expect(hashOf({ ...input, more: { inner: 1 } })).not.toBe(hashOf({ ...input, more: { inner: 2 } }))
      }),
      RUNS,
    )
  })
})
