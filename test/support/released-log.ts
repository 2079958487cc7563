import { readFileSync } from "node:fs"
import { join } from "node:path"
import { expect } from "vitest"
import { lastingViews } from "./lasting-views.ts"
import { scratchFolder } from "./machine.ts"

const isBegun = (fix) => !!fix && fix.outcome.status !== "waiting"

const withoutOffer = (each) => ({ ...each, fix: isBegun(each.fix) ? each.fix : null })

const withoutRuleOffer = (rule) => ({ ...rule, offer: isBegun(rule.offer?.fix) ? rule.offer : null })

/** Each line is a finding's id, its session and the status of its fix, if it has one. */
const withoutWaiting = (ids) => ({ ...ids, findings: ids.findings.map((line) => line.replace(/ waiting$/, " ")) })

/** A release may rank problems differently. */
const byId = (list) => Object.fromEntries(list.map((each) => [each.id, each]))

/** Which fixes are merely offered may change between releases. One that was requested, written or in effect may not. */
const withoutOffers = ({ insights: { findings, fixes, problems, ...insights }, rules, earlier, erased, ...rest }) => ({
  ...rest,
  insights: { ...insights, findings: findings.map(withoutOffer), fixes: fixes.filter(isBegun) },
  // Release 0.1.0 had neither.
  ...(problems && { problems: byId(problems.map(withoutOffer)), rules: rules.map(withoutRuleOffer) }),
  earlier: withoutWaiting(earlier),
  erased: withoutWaiting(erased),
})

/** Replays a folder that `npm run log-fixture` wrote, and compares the views with those that it saved. */
export const expectSameViews = async (fixture) => {
  const file = (name) => join(fixture, name)
  const { asOf, ...then } = JSON.parse(readFileSync(file("views.json"), "utf8"))
  const seal = readFileSync(file("seal.ndjson"))
  const now = await lastingViews(file("events.ndjson"), seal, new Date(asOf), scratchFolder())
  const expected = withoutOffers(then)
  expect(expected.insights.fixes).not.toEqual([])
  expect(withoutOffers(now)).toMatchObject(expected)
}
