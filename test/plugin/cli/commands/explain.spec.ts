import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { digest } from "../../../../src/events/ids.ts"
import { applyMarker } from "../../../../src/events/markers.ts"
import { nodeDisk } from "../../../../src/events/platform/disk.ts"
import { BANNED_PUSH, bannedPush, FALSE_CLAIM, falseClaim, judgeWith, stageOf } from "../../../support/judge.ts"
import { openAs } from "../../../support/logs.ts"
import { machine } from "../../../support/machine.ts"
import { transcript } from "../../../support/transcript.ts"

const UNTRUE = { ...FALSE_CLAIM, verdict: "untrue" }

/** Two sessions that share their requests: one gives a finding, and the other's record is rejected. */
const judged = (session = bannedPush()) => {
  const user = machine()
  const path = user.save(session)
  user.save(falseClaim())
  const sent = judgeWith(user, [BANNED_PUSH, UNTRUE])
  const [{ id }] = user.json("insights", "--all").findings
  const outcomes = () => user.json("explain", id).requests.map(({ rebuilt }) => rebuilt.cause ?? rebuilt.outcome)
  return { user, path, sent, id, outcomes }
}

const flat = (text) => text.replace(/\s+/g, " ")

describe("explain", () => {
  it("traces a model finding through every stage, and gives each request as it was sent", () => {
    const { user, path, sent, id } = judged()
    const { findings, requests, events } = user.json("explain", id.slice(0, 6))
    expect(findings).toMatchObject([{ id, method: "model", transcript: path }])
    expect(findings[0].cited.map(({ turn, role }) => [turn, role])).toEqual([
      [1, "expectation"],
      [4, "action"],
      [7, "pushback"],
    ])
    expect(findings[0].judgement).toMatchObject({
      reasons: "The log shows it.",
      describedIn: requests[0].hash,
      labelledIn: requests[1].hash,
      gatesPassed: expect.arrayContaining(["quote_not_found", "no_prior_expectation"]),
    })
    expect(findings[0].judgement.gatesPassed).not.toContain("no_claim")

    expect(requests).toMatchObject(
      sent.map(({ replyPath, ...request }) => ({
        stage: stageOf(request),
        rebuilt: { outcome: "matches", ...request },
        answer: readFileSync(replyPath, "utf8"),
        sessions: expect.arrayContaining(stageOf(request) === "group" ? ["pushed"] : ["pushed", "claimed"]),
      })),
    )
    expect(requests[1].rejected).toMatchObject([{ gate: "untrue" }])
    for (const { hash, rebuilt } of requests) {
      expect(digest(JSON.stringify([rebuilt.system, rebuilt.prompt, rebuilt.schema]), 20)).toBe(hash)
    }

    expect(user.events()).toEqual(expect.arrayContaining(events))
    expect(new Set(events.map(({ _tag }) => _tag))).toEqual(
      new Set([
        ...["DeveloperSpoke", "ToolCalled", "RequestPrepared", "ModelAnswered"],
        ...["RecordDescribed", "RecordRejected", "RecordAccepted", "FindingRaised", "FindingsGrouped"],
      ]),
    )
  })

  it("counts a settled call at what it used, and an unsettled one at what it reserved", () => {
    const { user, id } = judged()
    const [first, second] = user.json("explain", id).requests
    const reserved = (reservation, request, tokens) => ({
      ...{ _tag: "TokensReserved", reservation, request, tokens },
      day: "2026-03-02",
    })
    const { run, store } = openAs(nodeDisk, user.store)
    const events = [
      ...[reserved("a", first.hash, 9000), reserved("b", first.hash, 9000), reserved("c", second.hash, 5000)],
      reserved("elsewhere", "another request", 70_000),
      { _tag: "TokensSettled", reservation: "b", tokens: 1200 },
      { _tag: "TokensSettled", reservation: "c", tokens: 300 },
    ]
    run(store.commit({ stream: "judge", version: 1000, events }))
    expect(user.json("explain", id)).toMatchObject({
      tokens: 10_500,
      requests: [{ tokens: 10_200 }, { tokens: 300 }, { tokens: 0 }],
    })
    expect(flat(user.ok("explain", id))).toMatch(
      /9,000 tokens on 2026-03-02: reserved, and never settled.* 1,200 tokens/,
    )
  })

  it("builds the same request after the session has gone on", () => {
    const session = bannedPush().call("Bash", { command: "npm test" })
    const { user, outcomes } = judged(session)
    user.save(session.result("Tests: 3 passed").say("They pass.").prompt("Now the footer.").edit("footer.ts"))
    user.ok("scan")
    expect(outcomes()).toEqual(["matches", "matches", "matches"])
  })

  it("says when the transcript was altered, replaced or deleted, and shows no text that was not sent", () => {
    const { user, path, id, outcomes } = judged()
    const original = readFileSync(path, "utf8")
    writeFileSync(path, original.replace("Never run", "Maybe run"))
    expect(outcomes()).toEqual(["its transcript has changed, or this build words it differently", "matches", "matches"])
    expect(user.json("explain", id).requests[0].rebuilt).not.toHaveProperty("prompt")
    writeFileSync(path, "\n")
    appendFileSync(path, original)
    expect(outcomes()).toEqual(["its transcript has changed since it was scanned", "matches", "matches"])
    user.ok("scan")
    expect(outcomes()).toEqual(["matches", "matches", "matches"])
    rmSync(path)
    expect(outcomes()).toEqual(["its transcript was deleted", "matches", "matches"])
    expect(flat(user.ok("explain", id))).toMatch(
      /Never run git push.*Cannot be built again: its transcript was deleted/,
    )
  })

  it("does not bring back a forgotten session that shared a request", () => {
    const { user, id, outcomes } = judged()
    expect(user.ok("explain", id, "--full")).toContain("checkout tests")
    const before = user.json("explain", id).requests
    user.ok("forget", "--session", "claimed", "--yes")
    expect(user.json("explain", id).requests).toMatchObject(
      before.map(({ hash, stage, model, transport, at, answer }) => ({
        hash,
        model,
        transport,
        at,
        sessions: ["pushed"],
        answer: stage === "group" ? answer : null,
      })),
    )
    expect(outcomes()).toEqual([...Array(2).fill("it held text that was erased with `forget`"), "matches"])
    expect(user.ok("explain", id, "--json")).not.toContain("checkout")
  })

  it("traces a fix to every finding that it answers, and on through its request, its file and its undoing", () => {
    const user = machine()
    const cwd = join(user.home, "shop")
    mkdirSync(join(cwd, ".git"), { recursive: true })
    user.save(bannedPush("monday", { cwd }))
    user.save(bannedPush("tuesday", { cwd, startAt: Date.UTC(2026, 2, 2) }))
    user.save(falseClaim("other", { cwd }))
    judgeWith(user, [BANNED_PUSH, FALSE_CLAIM])
    const fix = user.json("insights", "--all").fixes.find(({ type }) => type === "permission_prompt")
    user.save(transcript("asked", { cwd }).prompt(`Add it. ${applyMarker(fix.id)}`))
    user.ok("scan")
    user.ok("fix", "apply", fix.id, "--yes")
    user.ok("fix", "undo", fix.id, "--yes")

    const { subject, findings, requests, events, ...explained } = user.json("explain", fix.id.slice(0, 8))
    expect([subject, explained.fix.id, explained.fix.backtest.caught]).toEqual(["fix", fix.id, 2])
    expect(findings.map(({ sessionId }) => sessionId)).toEqual(["tuesday", "monday"])
    expect(requests.map(({ rebuilt }) => rebuilt.outcome)).toEqual(["matches", "matches", "matches"])
    const afterFindings = events.slice(events.findLastIndex(({ _tag }) => _tag === "FindingsGrouped") + 1)
    expect(
      afterFindings
        .map(({ _tag }) => _tag)
        .sort()
        .join(" "),
    ).toBe("AgentFileRead FixApplied FixUndone FixesRequested")
    expect(flat(user.ok("explain", fix.id))).toMatch(/^\w{8} Ask before git push .*2 times in 2 sessions.*FixUndone/)
    expect(user.json("explain", findings[0].id)).toMatchObject({ subject: "finding", fix: { id: fix.id } })
  })

  it("traces a free finding, which has no request, and keeps terminal codes in it inert", () => {
    const user = machine()
    user.save(transcript().prompt("Rename \u001b[2Jit").refusedEdit("a.ts").edit("a.ts"))
    user.ok("scan")
    const [{ id }] = user.json("insights", "--all").findings
    const { findings, requests, tokens, events } = user.json("explain", id)
    expect({ requests, tokens, judgement: findings[0].judgement }).toEqual({ requests: [], tokens: 0, judgement: null })
    expect(events.map(({ _tag, turn }) => turn ?? _tag)).toEqual([1, 2, 3, 4, "FindingRaised"])
    expect(flat(user.ok("explain", id))).toMatch(/A free check, with no model. Confidence: certain.* Rename it/)
    expect(user.run("explain", "zz")).toMatchObject({ status: 1, stderr: expect.stringContaining('has the id "zz"') })
  })
})

it("traces a rule from its reading to the verdict on its break, and answers for it", () => {
  const user = machine()
  user.save(
    transcript("pushed")
      .prompt("Fix the total.")
      .instructions("/work/shop/CLAUDE.md", "Never run `git push`.")
      .bash("git push"),
  )
  judgeWith(user, [{ rule: { quote: "Never run", check: "never_run", banned: ["git push"] } }])
  const [{ id }] = user.json("rules", "--all").rules

  expect(flat(user.ok("explain", id))).toMatch(
    /Broken: 1 of 1 chance.*Kept The log shows it.*Reading of rules.*matches.*Weighing of breaks.*matches/,
  )
  user.ok("answer", id, "wrong")
  expect(user.json("explain", id)).toMatchObject({ subject: "rule", rule: { unchecked: "dropped" }, findings: [] })
})
