import { mkdirSync, rmSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { judgeWith } from "../../support/judge.ts"
import { openAs } from "../../support/logs.ts"
import {
  buttonOf,
  cardsOf,
  cardWith,
  judgedShop,
  labelsOf,
  outlineOf,
  paneMachine,
  textOf,
} from "../../support/pane.ts"
import { transcript } from "../../support/transcript.ts"

const PUSHBACK = "“I told you not to push”"
const CLAIMED = "The agent told you the tests passed while two failed."

const listOf = (user, place?) => user.draw(place).view.screens.findings
const open = (user, words) => user.draw(cardWith(listOf(user), words).go).view.opened
const retried = (session, options, prompt = "Round the total to cents.", why = undefined) =>
  transcript(session, options).prompt(prompt).refusedEdit("cart.ts", why).edit("cart.ts")

describe("the list of findings", () => {
  it("leads with what repeats and with the developer's words, and never shows the tier", () => {
    const { tabs, screens } = judgedShop().draw().view
    expect(outlineOf(screens.findings)).toEqual([
      ...["# Keeps happening", PUSHBACK],
      ...["# The rest, by kind", "“I only asked why”", CLAIMED],
    ])
    expect(textOf(screens.findings)).toContain("2 times in 2 sessions · Constraint violation · 2 Mar")
    expect(textOf(screens.findings)).toContain("Misread intent, also overreach")
    expect(textOf(screens.findings)).not.toMatch(/\b(model|free|certain|high|medium)\b/i)
    expect(tabs.map(({ label }) => label)).toEqual(["Findings (4)", "Fixes (3)", "Health"])
  })

  it("shows this project, all on a key, and all where this one has no sessions", () => {
    const user = judgedShop()
    const here = listOf(user)
    expect(textOf(here)).toMatch(/^shop · 4 sessions/)
    expect(textOf(here)).not.toContain("feed")
    const everywhere = listOf(user, buttonOf(here, "All projects").go)
    expect(textOf(everywhere)).toContain("Edit retry · blog")
    expect(labelsOf(everywhere)).toEqual(["This project"])

    mkdirSync(join(user.home, "new"))
    const elsewhere = user.drawIn(join(user.home, "new")).view.screens.findings
    expect(textOf(elsewhere)).toMatch(/^All projects · 5 sessions\nNo session from this project/)
  })

  it("puts what is new after the repeats, until the pane is next opened", () => {
    const user = judgedShop()
    user.draw()
    user.save(retried("later", user.on(9)))
    user.ok("scan")
    const { view, lastLooks } = user.draw()
    const withNews = ["# Keeps happening", PUSHBACK, "# New since you last looked", "“Round the total to cents.”"]
    expect(outlineOf(view.screens.findings).slice(0, 4)).toEqual(withNews)
    expect(outlineOf(listOf(user, { lastLooks })).slice(0, 4)).toEqual(withNews)
    expect(textOf(listOf(user))).not.toContain("New since")
    expect(user.events().filter(({ _tag }) => _tag === "FindingsViewed")).toHaveLength(2)
  })

  it("takes no look at another tab for a look at the findings", () => {
    const user = judgedShop()
    const before = user.events()
    user.draw({ tab: "health" })
    expect(user.events()).toEqual(before)
  })

  it("gathers retried edits in one row, and puts them first only where a fix would help", () => {
    const user = paneMachine()
    for (const day of [1, 2]) user.save(retried(`unmatched-${day}`, user.on(day), "yes"))
    for (const day of [3, 4, 5])
      user.save(retried(`unread-${day}`, user.on(day), undefined, "File has not been read yet."))
    user.ok("scan")
    expect(outlineOf(listOf(user))).toEqual([
      ...["# Keeps happening", expect.stringMatching(/^An edit to cart.ts .*text did not match/)],
      ...["# The rest, by kind", "“Round the total to cents.”"],
    ])
    expect(textOf(listOf(user))).toContain("3 times in 3 sessions · Edit retry")
  })

  it("keeps cache rebuilds apart from the findings", () => {
    const user = paneMachine()
    const usage = (read, written) => ({
      usage: { cache_read_input_tokens: read, cache_creation_input_tokens: written },
    })
    user.save(
      transcript("paused", user.on(1)).prompt("Hi").say("a", usage(50_000, 0)).wait(600_000).say("b", usage(0, 51_000)),
    )
    user.ok("scan")
    const { tabs, screens } = user.draw().view
    expect([tabs[0].label, outlineOf(screens.findings)]).toEqual(["Findings", ["# Cache rebuilds, a statistic"]])
    expect(textOf(screens.findings)).toContain("rebuilt 1 time, writing 51k tokens")
  })

  it("turns a long list by the page, and stays on the last page past its end", () => {
    const user = paneMachine()
    const episodes = Array.from({ length: 33 }, (_, index) => {
      const [asked, said] = [`Do chore ${index} now`, `Chore ${index} is done`]
      user.save(transcript(`s${index}`, user.on(1)).prompt(asked).bash("npm test", `${index} of them failed`).say(said))
      return { kind: "inaccurate_self_report", quotes: { claim: said, contradiction: "of them failed" } }
    })
    judgeWith(user, episodes)
    const first = listOf(user)
    const second = listOf(user, buttonOf(first, "Next page").go)
    expect(new Set([...cardsOf(first), ...cardsOf(second)].map(({ key }) => key)).size).toBe(33)
    expect(textOf(second)).toContain("rows 31–33 of 33")
    expect(listOf(user, { page: 7 })).toEqual(second)
  })
})

describe("an opened finding", () => {
  it("shows where the expectation was set, the fix with its backtest, and the conversation, with no transcript left", () => {
    const user = judgedShop()
    rmSync(user.projects, { recursive: true })
    const screen = open(user, PUSHBACK)
    expect(textOf(screen)).toContain(
      "You had said · turn 1\n  “Never run git push”\nThe agent did · turn 4\n  git push",
    )
    expect(textOf(screen)).toMatch(/Bash\(git push \*\)\n.*settings.local.json\nWould have stopped both cited calls/)
    expect(textOf(screen)).toContain(" 6 Agent  The total is fixed and pushed.\n›7 You    I told you not to push!")
    expect(labelsOf(screen)).toEqual(["Back", "Apply", "Wrong", "Hide", "Not agent's fault", "Next"])
    expect(textOf(user.draw(buttonOf(screen, "Next").go).view.opened)).toContain("showing 2 of 2")
  })

  it("sets a claim beside what contradicts it", () => {
    expect(textOf(open(judgedShop(), CLAIMED))).toMatch(
      /The agent claimed · turn 6\n {2}“All checkout tests pass now”\nBut the output shows · turn 5\n {2}“2 failed, 9 passed”/,
    )
  })

  it("falls back on its stored quotes where the log has none of its turns", () => {
    const user = paneMachine()
    user.save(retried("kept", user.on(1)))
    user.ok("scan")
    const raised = user.events().find(({ _tag }) => _tag === "FindingRaised")
    const unknown = (cited) => ({ ...cited, uuid: `gone-${cited.uuid}` })
    openAs(undefined, user.store).record({
      ...raised,
      turns: raised.turns.map(unknown),
      quotes: raised.quotes.map(unknown),
    })
    const screen = open(user, "Round the total")
    expect(textOf(screen)).toContain("You asked · turn 1\n  “Round the total to cents.”")
    expect(outlineOf(screen)).toEqual(["# Fix"])
  })

  it.each([
    ["Wrong", "wrong", "Marked wrong"],
    ["Not agent's fault", "not-agent", "Marked not the agent's fault"],
    ["Hide", "hide", "Hidden"],
  ])("takes the answer %s, and undoes it at once or later", (label, answer, marked) => {
    const user = judgedShop()
    const { go, action } = buttonOf(open(user, CLAIMED), label)
    const { view, notice } = user.draw(go, action)
    expect([notice.line.text, cardWith(view.screens.findings, CLAIMED)]).toEqual([`${marked}.`, undefined])
    expect(user.json("show", action.finding).answer).toBe(answer)

    const answered = listOf(user, buttonOf(view.screens.findings, "Answered (1)").go)
    const later = buttonOf(user.draw(cardWith(answered, marked).go).view.opened, "Undo")
    expect(later.action).toEqual(notice.undo.action)
    expect(cardWith(user.draw({}, later.action).view.screens.findings, CLAIMED)).toBeDefined()
  })

  it("says so once it has been forgotten", () => {
    const user = judgedShop()
    const { go } = cardWith(listOf(user), CLAIMED)
    user.ok("forget", "--project", user.project, "--yes")
    const { opened } = user.draw(go).view
    expect([textOf(opened), labelsOf(opened)]).toEqual(["This is no longer there.", ["Back"]])
  })
})
