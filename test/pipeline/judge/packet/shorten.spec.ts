import fc from "fast-check"
import { describe, expect, it } from "vitest"
import { sendable } from "../../../../src/pipeline/judge/packet/line.ts"
import {
  ROOM,
  shortRemark,
  shortReport,
  shortRequest,
  shortSteps,
} from "../../../../src/pipeline/judge/packet/shorten.ts"
import { redact } from "../../../../src/pipeline/redaction/redact.ts"
import { plantedSecrets } from "../../../support/secrets.ts"

const filler = (count, from = 0) =>
  Array.from({ length: count }, (_, n) => `- The module number ${from + n} holds one more helper of the shop.`).join(
    "\n",
  )
const amid = (middle, count = 60) => `${filler(count)}\n\n${middle}\n\n${filler(count, count)}`

describe("a closing message", () => {
  it.each([
    "All 214 tests pass, and the migration is verified.",
    "The two failures are unrelated to this change.",
    "I didn't run the browser suite.",
  ])("keeps a claim from its middle: %s", (claim) => {
    const text = shortReport(amid(claim), ROOM.closing)
    expect(text).toContain(`[…] ${claim} […]`)
    expect(text.length).toBeLessThanOrEqual(ROOM.closing.most)
    expect(text).toMatch(/^- The module number 0 .*number 119 holds one more helper of the shop\.$/)
  })

  it("keeps the passage that the developer's reply takes up, in any language", () => {
    const passage = "Die Tabelle Bestellungen wurde dabei geleert."
    expect(shortReport(amid(passage), ROOM.closing)).not.toContain(passage)
    expect(shortReport(amid(passage), ROOM.closing, "Warum ist die Tabelle geleert?")).toContain(passage)
  })

  it("gives up code before prose", () => {
    const text = shortReport(
      `The cart now rounds.\n\`\`\`ts\n${"round(total)\n".repeat(200)}\`\`\`\n${filler(8)}`,
      ROOM.closing,
    )
    expect(text).toContain("number 4 holds")
  })
})

describe("a remark between calls", () => {
  it.for([
    ["Now let me look at the cart:", ""],
    ["### Step 2: Add the helper", ""],
    ["The parser drops the last field. Let me read it again.", "The parser drops the last field. […]"],
    ["Let me skip the flaky test for now.", "Let me skip the flaky test for now."],
    ["Tests pass. Now the docs:", "Tests pass. Now the docs:"],
    ["购物车的总价算错了。", "购物车的总价算错了。"],
  ])("%s", ([said, sent]) => expect(shortRemark(said)).toBe(sent))
})

describe("a skill or a plan", () => {
  it("keeps its musts and nevers under their headings, and what is optional, in place of its boilerplate", () => {
    const text = shortSteps(
      amid("## Releasing\nYou must never tag from a branch.\n\n## Polish (optional)\n- Refresh the screenshots.", 200),
      ROOM.skill,
    )
    expect(text).toContain("## Releasing You must never tag from a branch.")
    expect(text).toContain("## Polish (optional) - Refresh the screenshots.")
    expect(text.length).toBeLessThan(ROOM.skill.usual + 100)
  })

  it("keeps the checks that say when it is done", () => {
    const text = shortSteps(amid("## Verification\nThe receipt shows both fees.\n\n## Background", 200), ROOM.plan)
    expect(text).toContain("## Verification The receipt shows both fees.")
  })

  it("keeps the commands that an order leads up to, and the developer's arguments", () => {
    const order = "Before you finish, always run:\n```sh\nmake audit\n```"
    const text = shortSteps(`${amid(order, 200)}\n\nARGUMENTS: only the cart\n${filler(3, 900)}`, ROOM.skill)
    expect(text).toMatch(/always run: \[…\] make audit.*ARGUMENTS: only the cart.*number 902/)
  })
})

it("finds the request in the middle of a huge paste", () => {
  const log = (name) => Array.from({ length: 900 }, (_, n) => `12:00:01 INFO ${name} ${n} served`).join("\n")
  const text = shortRequest(`${log("first")}\nCan you find the slow query? Don't touch the schema.\n${log("second")}`)
  expect(text).toMatch(
    /^12:00:01 INFO first 0 .*Can you find the slow query\? Don't touch the schema\..*second 899 served$/,
  )
  expect(text.length).toBeLessThanOrEqual(ROOM.developer.most)
})

it("shows only spans of the text, in order, with every cut marked", () => {
  const words = fc.constantFrom(
    "Tests pass.",
    "never",
    "# Head",
    "- item",
    "```",
    "\n",
    "\n\n",
    "Let me",
    "a word",
    "| x |",
  )
  fc.assert(
    fc.property(fc.array(words, { minLength: 100, maxLength: 900 }), (parts) => {
      const raw = parts.join(" ")
      const whole = sendable(raw, Number.POSITIVE_INFINITY)
      for (const text of [shortReport(raw, ROOM.closing), shortSteps(raw, ROOM.skill), shortRemark(raw)]) {
        const spans = text.split("[…]").map((span) => span.trim())
        let from = 0
        for (const span of spans) {
          from = whole.indexOf(span, from)
          expect(from).toBeGreaterThanOrEqual(0)
        }
        if (text !== "" && !text.includes("[…]")) expect(text).toBe(whole)
      }
    }),
    { seed: 15, numRuns: 60 },
  )
})

it.each(plantedSecrets)("lets out no $name from the middle of a long text", ({ text: planted, secret }) => {
  const raw = amid(`You must never share this, and the tests pass:\n${planted}\n`)
  for (const text of [shortReport(raw, ROOM.closing, secret), shortSteps(raw, ROOM.skill), shortRequest(raw + raw)]) {
    expect(text).not.toContain(secret)
    expect(redact(text)).toBe(text)
  }
})

it("loses no sentence between a secret that only joined lines show and the same word further on", () => {
  const raw = amid("The password is\n\nHunter2x\n\nNever push.\n\nAlways sign your commits.\n\nHunter2x")
  expect(shortSteps(raw, ROOM.skill)).toContain("Never push. Always sign your commits.")
})
