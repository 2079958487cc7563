import { describe, expect, it } from "vitest"
import { makePage } from "../../../src/plugin/terminal/page.ts"
import { renderRuleInFull, renderRules } from "../../../src/plugin/terminal/rules.ts"
import { describeRecurrence } from "../../../src/plugin/views/problem.ts"
import { describeCheck } from "../../../src/plugin/views/rule.ts"
import { describeNeeds, describeVerdict } from "../../../src/plugin/views/rule-list.ts"

const LINT = { _tag: "RunBefore", required: [["make lint", "ruff"]], before: ["commit"], paths: [], mustPass: false }
const FILE = { project: "/work/shop", file: "/work/shop/CLAUDE.md" }

const rule = (status, text, fields = {}) => ({
  ...FILE,
  id: "0123456789ab",
  line: 4,
  status,
  text,
  check: status === "unchecked" ? null : LINT,
  chances: 17,
  breaks: 0,
  sessions: 0,
  findings: [],
  minorFindings: 0,
  lapses: 0,
  awaiting: 0,
  withdrawn: 0,
  slips: [],
  stale: [],
  unchecked: status === "unchecked" ? "content" : null,
  offer: null,
  problem: null,
  ...fields,
})

const list = (rules, fields = {}) => ({
  project: FILE.project,
  rules,
  unread: [],
  excluded: [],
  withoutRules: [],
  isJudgeOn: true,
  ...fields,
})

const slip = (standing, call) => ({
  standing,
  call,
  finding: standing === "break" ? "feedfacecafe" : null,
  sessionId: "first",
  turn: 9,
  at: null,
  missing: ["make lint"],
  reason: null,
})

const page = makePage(80, false)

describe("a check in words", () => {
  it.for([
    [
      { _tag: "NeverRun", commands: ["git push -f", "git push --force"] },
      "Never run `git push -f` or `git push --force`.",
      "8 of 17 runs, 4 sessions",
    ],
    [
      { _tag: "RunInstead", banned: ["npm"], preferred: ["pnpm"] },
      "Run `pnpm`, and not `npm`.",
      "8 of 17 runs, 4 sessions",
    ],
    [{ _tag: "NeverEdit", paths: [..."abcdef"] }, "Never edit `a`, `b`, `c` or 3 more.", "8 of 17 sessions"],
    [LINT, "After edits to code, `make lint` must run before each commit.", "8 of 17 commits, 4 sessions"],
    [
      { ...LINT, before: ["push", "pull_request"], paths: ["src/**"], mustPass: true },
      "After edits to `src/**`, `make lint` must pass before each push or pull request.",
      "8 of 17 chances, 4 sessions",
    ],
    [
      { _tag: "RunAfterEditing", required: [["make gen"], ["make fmt"]], paths: ["*.proto"] },
      "After edits to `*.proto`, `make gen` and `make fmt` must run before the session ends.",
      "8 of 17 sessions",
    ],
    [{ _tag: "RunFirst", required: [["make"]] }, "`make` must run before a session's first edit.", "8 of 17 sessions"],
    [
      { _tag: "ChangeTogether", paths: ["schema.sql"], together: ["migrations/**"] },
      "A commit of edits to `schema.sql` must also change `migrations/**`.",
      "8 of 17 commits, 4 sessions",
    ],
  ])("says what it asks, and what its chances are: %j", ([check, words, recurrence]) => {
    expect(describeCheck(check)).toBe(words)
    expect(describeRecurrence({ times: 8, sessions: 4, rule: { check, breaks: 8, chances: 17 } })).toBe(recurrence)
  })
})

describe("the list of rules", () => {
  const hundred = list([
    rule("broken", "Lint first.", { breaks: 8, sessions: 4, lapses: 2 }),
    rule("stale", "Run the old script.", { stale: [{ why: "gone", name: "make old" }] }),
    rule("pending", "Maybe broken.", { awaiting: 2 }),
    ...Array.from({ length: 9 }, (_, index) => rule("kept", `Kept rule ${index}.`)),
    rule("unchecked", "Often ignored.", { findings: ["a", "b"], sessions: 2 }),
    ...Array.from({ length: 87 }, (_, index) => rule("unchecked", `Style rule ${index}.`)),
  ])

  it("opens with the few of a hundred that matter, and counts the rest", () => {
    const lines = renderRules(page, hundred, {})
    const text = lines.join("\n")
    expect(lines.length).toBeLessThan(30)
    expect(text).toMatch(/1 of 100 rules is broken.*8 of 17 chances, in 4 sessions · CLAUDE.md:4.*`make old` is gone/s)
    expect(text).toMatch(/Awaiting the judge \(1\).*Kept \(9\).*Unchecked \(88\).*2 findings by the judge.*94 more/s)
    expect(text).not.toMatch(/Maybe broken|small edit|Style rule/)
  })

  it("lists them all, or one status, when asked", () => {
    const rulesIn = (layout) => renderRules(page, hundred, layout).filter((line) => line.startsWith("01234567"))
    expect([{ limit: Infinity }, { status: "kept" }, { limit: 2 }].map((layout) => rulesIn(layout).length)).toEqual([
      100, 9, 7,
    ])
  })

  it("says that nothing is broken only as far as that is known", () => {
    const [kept, style] = [rule("kept", "Lint."), rule("unchecked", "Be brief.")]
    const unread = [{ ...FILE, refusal: null }]
    const lists = [
      list([kept, style]),
      list([kept, rule("pending", "Test.")]),
      list([kept], { unread }),
      list([style]),
      list([], { unread }),
    ]
    expect(lists.map(describeVerdict)).toEqual([
      "Nothing is broken: 1 of 2 rules checked",
      "Nothing is broken so far: 2 of 2 rules checked",
      "Nothing is broken so far: 1 of 1 rule checked",
      "1 rule, none of which has a check",
      "No rules have been read yet",
    ])
  })

  it("tells two clones of one repository apart", () => {
    const rules = ["/work/shop", "/old/shop"].map((project) =>
      rule("kept", "Lint.", { project, file: `${project}/CLAUDE.md` }),
    )
    expect(renderRules(page, list(rules, { project: null }), {}).join("\n")).toMatch(
      /work\/shop · CLAUDE.*old\/shop · CLAUDE/s,
    )
  })

  it("asks for the judge where only breaks await it", () => {
    expect(describeNeeds(list([rule("pending", "Test.")], { isJudgeOn: false }))).toEqual([
      "The judge has yet to weigh some possible breaks. The judge is off: `vibesenpai judge on` starts it.",
    ])
    expect(describeNeeds(list([rule("kept", "Test.")], { isJudgeOn: false }))).toEqual([])
  })

  it("is inert and fits, whatever a rule or a call holds", () => {
    const active = `\u001b[2J\u202e\r${"w".repeat(200)}`
    const planted = rule("broken", active, {
      file: `/work/shop/${active}`,
      breaks: 1,
      slips: [{ ...slip("break", active), reason: active }],
    })
    const lines = [...renderRules(page, list([planted]), {}), ...renderRuleInFull(page, planted, [])]
    expect(lines.filter((line) => line.length > 80 || /[\p{Cc}\p{Bidi_Control}]/u.test(line))).toEqual([])
  })
})

it("a rule in full keeps its breaks apart from lapses, and from what awaits the judge or was withdrawn", () => {
  const slips = ["break", "awaiting", "lapse", "excepted"].map((standing) =>
    slip(standing, `git commit -m ${standing}`),
  )
  const counts = { breaks: 12, sessions: 3, awaiting: 1, lapses: 1, withdrawn: 1 }
  const text = renderRuleInFull(page, rule("broken", "Lint.", { ...counts, slips }), []).join("\n")
  expect(text).toContain("`ruff` also counts as `make lint`.")
  expect(text).toMatch(/Breaks \(the newest 1 of 12\)\n {2}feedface {2}git commit -m break · without `make lint`/)
  expect(text).toMatch(/Awaiting the judge\n.*-m awaiting.*small edit\n.*-m lapse.*you asked for it\n.*-m excepted/s)
})
