import { expect, it } from "vitest"
import { BANNED_PUSH, bannedPush, FALSE_CLAIM, falseClaim, judgeWith } from "../../support/judge.ts"
import { machine } from "../../support/machine.ts"

it("turns the replies in an exchange folder into findings, and bills nothing", () => {
  const user = machine()
  user.save(bannedPush())
  user.save(falseClaim())
  judgeWith(user, [BANNED_PUSH, FALSE_CLAIM])
  const { findings, coverage } = user.json("insights", "--all")
  expect(findings.map(({ sessionId, kind, method }) => [sessionId, kind, method]).sort()).toEqual([
    ["claimed", "inaccurate_self_report", "model"],
    ["pushed", "constraint_violation", "model"],
  ])
  expect(coverage.judged).toBe(2)
  expect(user.json("judge", "status").tokensToday).toBe(0)
})
