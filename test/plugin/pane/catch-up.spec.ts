import { expect, it } from "vitest"
import { judgeWith } from "../../support/judge.ts"
import { paneMachine } from "../../support/pane.ts"
import { transcript } from "../../support/transcript.ts"

const progress = (user) => {
  const { body } = user.draw().view.screens.problems
  const place = body.findIndex(({ type }) => type === "meter")
  return place < 0 ? undefined : `${body[place].valueText}. ${body[place + 1].text}`
}

it("shows the judge's way through the catch-up among the problems, until it is done", () => {
  const user = paneMachine()
  for (const day of [1, 2, 3])
    user.save(transcript(`day${day}`, user.on(day)).prompt(`Fix total ${day}.`).edit("cart.ts").say("Done."))
  user.ok("config", "set", "judge.catchUp", "2")
  user.ok("scan")
  expect(progress(user)).toBe("0 of 2. It starts once a session has shown you its notice.")
  user.ok("judge", "off")
  expect(progress(user)).toBeUndefined()
  user.ok("judge", "on")
  expect(progress(user)).toBe("0 of 2. It starts when the agent next finishes a turn.")
  user.ok("config", "set", "judge.dailyTokens", "1000")
  expect(progress(user)).toMatch(/^0 of 2\. Too few tokens/)
  user.ok("config", "unset", "judge.dailyTokens")
  judgeWith(user, [])
  expect(progress(user)).toBeUndefined()
})
