import { expect, it } from "vitest"
import { summaryOf } from "../../../src/plugin/hooks/summary.ts"
import { statusProjection } from "../../../src/projections/status/status.ts"

const linesOf = (status, tally) => {
  const fresh = statusProjection.empty()
  const jobs = { ...fresh.jobs, history: { ...fresh.jobs.history, finishedAt: 1 } }
  const core = { problems: 0, minor: 0, foundAt: [], leads: [], verdicts: [], ...tally }
  const saved = { sessions: 4, tallies: { core } }
  return summaryOf({ ...fresh, jobs, settings: { "judge.enabled": false }, ...status }, saved, 2, "core").lines
}

it("gives the first results when all of them are minor", () =>
  expect(linesOf({}, { problems: 2, minor: 2 })).toEqual([
    "vibesenpai: only 2 minor problems in 4 sessions. It will speak up when one matters.",
  ]))

it("tells of a fix that has stopped working again", () => {
  const counts = { findings: 3, sessions: 6 }
  const verdict = { fix: "a", verdict: "still_happening", title: "t", project: "shop", before: counts, since: counts }
  const after = (...said) =>
    linesOf(
      { announcedThrough: 1, verdictsAnnounced: said.map((each) => ({ fix: "a", verdict: each })) },
      { verdicts: [verdict] },
    )
  expect(after("still_happening", "fewer")[0]).toContain("is not working")
  expect(after("fewer", "still_happening")).toEqual([])
})
