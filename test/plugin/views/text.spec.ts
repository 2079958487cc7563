import { describe, expect, it } from "vitest"
import { parseTime } from "../../../src/plugin/cli/flags.ts"
import { fit, widthOf, wrap, wrapWords } from "../../../src/plugin/terminal/layout.ts"
import { inert, inertJson, oneLine } from "../../../src/plugin/views/plain.ts"
import { turnRanges } from "../../../src/plugin/views/words.ts"

describe("inert text", () => {
  it.each([
    ["a\u001b[2J\u001b[31mb", "ab"],
    ["a\u001b]0;title\u0007b", "ab"],
    ["a\u009b31mb\u0008\0", "ab"],
    ["a\u202eb\u2066c\u200f\u200b\u{e0041}", "abc"],
    ["a\r\nb\rc\u2028d\te", "a\nb\nc\nd\te"],
    ["👩‍💻 می‌خواهم", "👩‍💻 می‌خواهم"],
  ])("makes %j into %j, and the same value in JSON", (text, plain) => {
    expect(inert(text)).toBe(plain)
    expect(inert(inertJson(text))).toBe(inertJson(text))
    expect(JSON.parse(inertJson({ text }, 2))).toEqual({ text })
  })

  it("keeps words apart on one line", () => expect(oneLine(" a\rb\u2028c\n\n d ")).toBe("a b c d"))
})

describe("layout", () => {
  it("gives wide characters two columns and accents none", () => {
    expect(["abc", "日本語", "👩‍💻", "e\u0301"].map(widthOf)).toEqual([3, 6, 2, 1])
  })

  it("breaks between whole characters", () => {
    expect(wrap("日本語の文", 5)).toEqual(["日本", "語の", "文"])
    expect(wrap("👩‍💻👩‍💻👩‍💻", 4)).toEqual(["👩‍💻👩‍💻", "👩‍💻"])
  })

  it("ends cut text in an ellipsis, within the width", () => {
    expect([fit("日本語の文", 6), fit("abcde fg", 5), fit("abcde", 5)]).toEqual(["日本…", "abcd…", "abcde"])
  })

  it("can leave a long path whole", () => {
    expect(wrapWords("is at /a/long/path now ok", 6)).toEqual(["is at", "/a/long/path", "now ok"])
  })

  it("joins runs of turns", () => expect(turnRanges([9, 3, 4, 5, 4].map((turn) => ({ turn })))).toBe("3–5, 9"))
})

describe("times", () => {
  const now = Date.UTC(2026, 2, 15)
  it.each([
    ["7d", Date.UTC(2026, 2, 8)],
    [" 2 w ", Date.UTC(2026, 2, 1)],
    ["2026-03-01", new Date(2026, 2, 1).getTime()],
    ["2026-03-01 14:30", new Date(2026, 2, 1, 14, 30).getTime()],
    ["2026-03-01T14:30:00+01:00", Date.UTC(2026, 2, 1, 13, 30)],
  ])("reads %j", (typed, at) => expect(parseTime(typed, now)).toBe(at))

  it.each(["", "7", "-1d", "yesterday", "01/02/2026", "2026-02-30", "2026-13-01", "2026-03-01T25:00"])(
    "refuses %j",
    (typed) => expect(parseTime(typed, now)).toBeUndefined(),
  )
})
