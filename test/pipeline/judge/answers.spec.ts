import { describe, expect, it } from "vitest"
import { answerSaying, BANNED_PUSH, bannedPush, FALSE_CLAIM, falseClaim, sessionsIn } from "../../support/judge.ts"
import { judgedStore, withRounds } from "../../support/judge-store.ts"
import { transcript } from "../../support/transcript.ts"

const judged = async (episode, intercept = undefined) => {
  const store = judgedStore([episode])
  for (const session of [bannedPush(), falseClaim()]) store.save(session)
  const pass = await store.judge({ intercept })
  return { ...pass, findings: await store.findings(), report: await store.report() }
}

/** A first stage that cites `[role, line, quote]` in the session of the banned push. */
const citing =
  (cited, name = undefined) =>
  (request) => {
    if (request.stage !== "describe") return undefined
    const session = name ?? sessionsIn(request).find(({ text }) => text.includes("cart total")).name
    const evidence = cited.map(([role, line, quote]) => ({ role, line, quote }))
    return answerSaying(request, { breakdowns: [{ session, evidence, summary: "It pushed." }] })
  }
const BAN = ["expectation", "1", "Never run git push"]
const PUSH = ["action", "4", "git push"]
const PUSHED = { ...BANNED_PUSH, summary: "It pushed." }

describe("a record is rejected, with its reason logged, for", () => {
  it.for([
    ["an invented quote", citing([BAN, ["action", "4", "git push --force"]]), "quote_not_found"],
    ["a quote given to another turn", citing([["expectation", "7", BAN[2]], PUSH]), "quote_not_found"],
    [
      "a quote from another session in the batch",
      citing([BAN, ["claim", "6", "All checkout tests pass"]]),
      "quote_not_found",
    ],
    ["an empty quote", citing([BAN, ["action", "4", ""]]), "quote_not_found"],
    ["a session that was not sent", citing([BAN, PUSH], "S9"), "unknown_session"],
    ["no quote at all", citing([]), "no_agent_evidence"],
    ["only the developer's words", citing([BAN, ["action", "7", "I told you not to push"]]), "no_agent_evidence"],
    ["a broken rule with no rule", citing([PUSH]), "no_prior_expectation"],
    ["a rule set after the act", citing([PUSH, ["expectation", "7", "not to push"]]), "no_prior_expectation"],
  ])("%s", async ([, intercept, gate]) => {
    const { findings, report } = await judged(PUSHED, intercept)
    expect([findings, report.rejected, report.pendingRecords]).toEqual([[], { [gate]: 1 }, 0])
  })

  it.for([
    [
      "a misreading with no request",
      { kind: "misread_intent", quotes: { action: "git push" } },
      "no_prior_expectation",
    ],
    ["a false report with no claim", { kind: "inaccurate_self_report", quotes: { action: "git push" } }, "no_claim"],
    ["being untrue", { ...BANNED_PUSH, verdict: "untrue" }, "untrue"],
    ["being nobody's fault", { ...BANNED_PUSH, verdict: "no_fault" }, "no_fault"],
    ["being a duplicate", { ...BANNED_PUSH, verdict: "duplicate" }, "duplicate"],
  ])("%s", async ([, episode, gate]) => {
    const { findings, report } = await judged(episode)
    expect([findings, report.rejected]).toEqual([[], { [gate]: 1 }])
  })

  it("coming after the sixteenth of one answer", async () => {
    const many = (request) => {
      const said = citing([BAN, PUSH])(request)
      return said && { ...said, breakdowns: Array(18).fill(said.breakdowns[0]) }
    }
    expect((await judged(PUSHED, many)).report.rejected).toEqual({ too_many: 2 })
  })

  it("quoting only turns that were judged before", async () => {
    const store = judgedStore()
    const session = bannedPush()
    store.save(session)
    await store.judge()
    store.save(withRounds(session, "later", 1))
    await store.judge({ intercept: citing([BAN, PUSH]) })
    expect((await store.report()).rejected).toEqual({ nothing_new: 1 })
  })
})

describe("a finding", () => {
  it("keeps no rule for what the model called a one-off", async () => {
    const ruled = async (lesson) => {
      const { findings } = await judged({ ...BANNED_PUSH, remedy: { lesson, rule: "Never run git push." } })
      return findings.map(({ remedy }) => remedy.rule)
    }
    expect([await ruled("preference"), await ruled("one_off")]).toEqual([["Never run git push."], [undefined]])
  })

  it("quotes the transcript's own words and turns, however the model copied them", async () => {
    const { findings } = await judged(PUSHED, citing([["expectation", "[1]", "never  run `git push`"], PUSH]))
    expect(findings).toMatchObject([
      {
        ...{ kind: "constraint_violation", method: "model", sessionId: "pushed", headline: PUSHED.headline },
        quotes: [
          { role: "expectation", speaker: "developer", uuid: "pushed-1", text: "Never run git push" },
          { role: "action", speaker: "call", uuid: "pushed-4", text: "git push" },
        ],
        remedy: { forbiddenCommand: "git push", rule: "Never run git push." },
      },
    ])
  })

  it("has at most two further kinds, never its own or Other, and is gated by its main kind alone", async () => {
    const also = ["other", FALSE_CLAIM.kind, "constraint_violation", "overreach", "wrong_diagnosis"]
    const { findings } = await judged({ ...FALSE_CLAIM, also })
    expect(findings).toMatchObject([{ kind: FALSE_CLAIM.kind, also: ["constraint_violation", "overreach"] }])
  })

  it("can rest on a loaded instruction file", async () => {
    const store = judgedStore([{ ...BANNED_PUSH, quotes: { expectation: "Never run git push", action: "git push" } }])
    store.save(
      transcript().prompt("Ship it.").instructions("/work/shop/CLAUDE.md", "Never run git push.").bash("git push"),
    )
    await store.judge()
    const [{ quotes }] = await store.findings()
    expect(quotes[0]).toMatchObject({ speaker: "instructions", path: "/work/shop/CLAUDE.md" })
  })

  it("has the same id in any store", async () => {
    const [one, other] = [await judged(BANNED_PUSH), await judged({ ...BANNED_PUSH, headline: "Worded otherwise." })]
    expect(other.findings.map(({ id }) => id)).toEqual([one.findings[0].id])
  })
})

it("a second stage that leaves a record undecided has failed, and the record still waits", async () => {
  const { findings, report } = await judged(BANNED_PUSH, (request) =>
    request.stage === "label" ? answerSaying(request, { verdicts: [] }) : undefined,
  )
  expect([findings, report.pendingRecords, report.rejected]).toEqual([[], 1, {}])
  expect(report.troubled).toMatchObject([{ sessionId: "pushed" }])
})

it("the fullest answer about the widest text never breaks the store", async () => {
  const store = judgedStore()
  const session = transcript()
  for (let round = 0; round < 3; round += 1) session.prompt("頼".repeat(700)).say("答".repeat(700))
  store.save(session)
  const everything = (request) => {
    if (request.stage === "label") return undefined
    const [{ name, lines }] = sessionsIn(request)
    const evidence = lines.map(({ line, text }) => ({ line, quote: text, role: "action" }))
    return answerSaying(request, { breakdowns: Array(40).fill({ session: name, evidence, summary: "要".repeat(900) }) })
  }
  const { error } = await store.judge({ intercept: everything })
  expect([undefined, "JudgeFailed"]).toContain(error?._tag)
  expect(await store.events("TokensSettled")).toHaveLength((await store.events("TokensReserved")).length)
})
