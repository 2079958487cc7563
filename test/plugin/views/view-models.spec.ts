import { describe, expect, it } from "vitest"
import { keyEvidenceOf, leadWordsOf } from "../../../src/plugin/views/finding.ts"
import { repeatsAmong } from "../../../src/plugin/views/repeats.ts"

describe("a repeat", () => {
  const found = (fix, origin, method, ...sessions) =>
    sessions.map((sessionId) => ({ sessionId, method, fix: { id: fix, text: fix, origin } }))
  const repeats = (...groups) =>
    repeatsAmong(groups.flat()).map(({ fix, times, sessions }) => [fix.id, times, sessions])

  it("takes two sessions", () => {
    expect(repeats(found("slip", "own", "model", "a", "a"), found("push", "own", "model", "a", "a", "b"))).toEqual([
      ["push", 3, 2],
    ])
  })

  it("is not made by a kind's general rule, except for the free checks, which come last", () => {
    expect(
      repeats(
        found("general", "kind", "model", "a", "b"),
        found("edits", "kind", "free", "a", "b", "c", "d"),
        found("push", "own", "model", "a", "b"),
        found("commit", "own", "model", "a", "b", "c"),
      ).map(([id]) => id),
    ).toEqual(["commit", "push", "edits"])
  })
})

describe("a finding", () => {
  const quote = (turn, role, speaker, text) => ({ turn, role, speaker, text })
  const captioned = (...quotes) =>
    keyEvidenceOf({ method: "model", quotes }).map(({ caption, text }) => `${caption}: ${text}`)

  it("does not lead with a mere yes that a free check happened to quote", () => {
    const quotes = [quote(1, "request", "developer", "yes")]
    expect(leadWordsOf({ method: "free", quotes })).toBeUndefined()
    expect(leadWordsOf({ method: "model", quotes })).toEqual({ caption: "You said", text: "yes" })
  })

  it("says its lead words a second time only to set them against a claim", () => {
    const reply = quote(3, "pushback", "developer", "It is broken")
    expect(captioned(reply, quote(2, "action", "call", "rm a"))).toEqual(["The agent did: rm a"])
    expect(captioned(reply, quote(2, "claim", "agent", "Fixed"))).toEqual([
      "The agent claimed: Fixed",
      "You replied: It is broken",
    ])
  })
})
