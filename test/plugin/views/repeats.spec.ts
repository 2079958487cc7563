import { expect, it } from "vitest"
import { judgedShop, textOf } from "../../support/pane.ts"
import { readReport } from "../../support/reports.ts"
import { transcript } from "../../support/transcript.ts"

it("the pane, the CLI and the report lead with the same repeats", () => {
  const user = judgedShop()
  const retried = transcript("retried-here", user.on(5)).prompt("Rename the cart.")
  user.save(
    retried.refusedEdit("cart.ts").edit("cart.ts").prompt("Now the till.").refusedEdit("till.ts").edit("till.ts"),
  )
  user.ok("scan")
  const counts = (text) => text.match(/\d times in \d sessions/g)
  const inPane = textOf(user.draw({ all: true }).view.screens.findings).split("The rest, by kind")[0]
  const inCli = user.ok("insights", "--all").split("\nFindings\n")[0]
  for (const text of [inPane, inCli]) {
    expect(counts(text)).toEqual(["2 times in 2 sessions", "3 times in 2 sessions"])
    expect(text).toContain("2 projects")
  }
  const { findings } = readReport(user.json("report", "--all").path)
  expect(findings.slice(0, 5).map(({ kinds }) => kinds[0])).toEqual([
    ...Array(2).fill("constraint_violation"),
    ...Array(3).fill("edit_retry"),
  ])
})
