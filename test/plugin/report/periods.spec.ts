import fc from "fast-check"
import { describe, expect, it } from "vitest"
import { isIn, periodsOver } from "../../../src/plugin/report/browser/periods.ts"

const DAY_MS = 86_400_000

describe("the columns of the time chart", () => {
  it("hold every dated finding exactly once, however far apart, and are never too many", () => {
    const times = fc
      .tuple(fc.integer({ min: 1, max: 2e12 }), fc.constantFrom(1, 30, 170, 740, 20_000))
      .chain(([first, days]) => fc.array(fc.integer({ min: first, max: first + days * DAY_MS }), { minLength: 1 }))
    fc.assert(
      fc.property(times, (dated) => {
        const { periods } = periodsOver([0, ...dated])
        expect(periods.length).toBeLessThanOrEqual(26)
        for (const at of dated) expect(periods.filter((period) => isIn(period, at))).toHaveLength(1)
      }),
    )
  })

  it("are days, weeks from Monday, or months", () => {
    const over = (...dates) =>
      periodsOver(dates.map((date) => Date.parse(`${date}T12:00`))).periods.map(({ name }) => name)
    expect(over("2026-02-28", "2026-03-01")).toEqual(["28 Feb 2026", "1 Mar 2026"])
    expect(over("2026-03-01", "2026-03-31").slice(0, 2)).toEqual(["week of 23 Feb 2026", "week of 2 Mar 2026"])
    expect(over("2025-12-31", "2026-08-01").slice(0, 2)).toEqual(["Dec 2025", "Jan 2026"])
    expect(over()).toEqual([])
  })
})
