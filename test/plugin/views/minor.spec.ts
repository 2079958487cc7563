import { describe, expect, it } from "vitest"
import { replay } from "../../../src/index.ts"
import { BANNED_PUSH, bannedPush, FALSE_CLAIM, falseClaim, judgeWith } from "../../support/judge.ts"
import { openAs } from "../../support/logs.ts"
import { cardsOf, paneMachine, textOf } from "../../support/pane.ts"
import { reportOf } from "../../support/reports.ts"

/** Two banned pushes and a false claim. The pane was looked at before they were found. */
const shopWhereMinor = (isMinor) => {
  const user = paneMachine()
  for (const day of [1, 2]) user.save(bannedPush(`pushed-${day}`, user.on(day)))
  user.save(falseClaim("claimed", user.on(3)))
  user.ok("scan")
  user.draw()
  judgeWith(user, [BANNED_PUSH, FALSE_CLAIM])
  user.ok("judge", "off")
  const small = new Set(
    user
      .json("insights", "--all")
      .findings.filter(isMinor)
      .map(({ id }) => id),
  )
  const raised = user.events("--type", "FindingRaised").filter(({ id }) => small.has(id))
  openAs(undefined, user.store).record(...raised.map(({ log, ...event }) => ({ ...event, minor: true })))
  user.ok("scan")
  return user
}

const greeting = (user) => user.runScript(["scripts/hook.cjs", "SessionStart"], "{}").stdout

describe("every surface", () => {
  it("puts a minor problem last, says that it is minor, and counts it apart", async () => {
    const user = shopWhereMinor(({ kind }) => kind === "constraint_violation")
    const total = "1 problem and 1 minor one in 3 sessions"
    const { problems, findings } = user.json("insights", "--all")
    const [claim, pushes] = problems
    const severities = (items) => items.map(({ severity }) => severity)
    expect(severities(findings)).toEqual(["breach", "minor", "minor"])
    expect(severities((await replay(user.store)).insights.findings)).toEqual(severities(findings))

    expect(user.ok("scan")).toContain(total)
    expect(user.ok("insights", "--all")).toMatch(new RegExp(`${total}.*once.*minor · 2 sessions.*Too small`, "s"))
    expect(user.ok("show", pushes.id)).toMatch(/Seen +minor · 2 sessions.*minor · turn/s)
    expect(user.json("show", pushes.findings[0]).severity).toBe("minor")
    for (const command of ["show", "explain"]) {
      expect(user.ok(command, pushes.findings[0])).toContain("Severity Minor")
      expect(user.ok(command, claim.findings[0])).not.toContain("Severity")
    }

    const { tabs, screens } = user.draw().view
    expect(tabs[0].label).toBe("Problems (1)")
    expect(textOf(screens.problems)).toContain(`${total}\n1 new since you last looked`)
    const cards = cardsOf(screens.problems)
    expect(cards.map(({ lines: [{ mark, aside }] }) => [mark, aside])).toEqual([
      ["New", "once"],
      [undefined, "minor · 2 sessions"],
    ])
    const { opened } = user.draw(cards[1].go).view
    expect(textOf(user.draw(cardsOf(opened)[0].go).view.opened)).toContain("Constraint violation · minor")

    const report = reportOf(user, "--all")
    expect(report.summary).toContain(total)
    expect([severities(report.problems), severities(report.findings)]).toEqual([
      ["breach", "minor"],
      ["breach", "minor", "minor"],
    ])

    expect(JSON.parse(greeting(user)).systemMessage.split("\n")).toEqual([
      "vibesenpai: 1 problem in 3 sessions. See /vibesenpai:insights.",
      `In shop: ${claim.title}`,
    ])
  })

  it("shows a mixed problem by the finding that matters, and says how much of it is minor", () => {
    const user = shopWhereMinor(({ sessionId }) => sessionId === "pushed-2")
    const { id, findings } = user.json("insights", "--all").problems.find(({ times }) => times === 2)
    expect(user.ok("show", id)).toMatch(/2 sessions \(1 minor\).*The latest conversation that matters/s)
    expect(user.ok("fixes", "--all")).toContain("(1 minor)")
    expect(reportOf(user, "--all").problems.find((problem) => problem.id === id)).toMatchObject({
      recurrence: "2 sessions (1 minor)",
      evidence: findings.toReversed(),
    })
  })

  it("raises no alarm where all is minor", () => {
    const user = shopWhereMinor(() => true)
    const total = "Only 2 minor problems in 3 sessions"
    const { tabs, screens } = user.draw().view
    expect(user.ok("insights", "--all")).toContain(total)
    expect(textOf(screens.problems)).toContain(total)
    expect(textOf(screens.problems)).not.toMatch(/\bnew\b/i)
    expect(tabs.slice(0, 2).map(({ label }) => label)).toEqual(["Problems", "Fixes"])
    expect(reportOf(user, "--all").summary).toContain(total)
    expect(greeting(user)).toContain(total.toLowerCase())
    expect(greeting(user)).toBe("")
  })
})
