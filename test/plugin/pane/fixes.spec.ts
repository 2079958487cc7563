import { readdirSync } from "node:fs"
import { describe, expect, it } from "vitest"
import { judgeWith } from "../../support/judge.ts"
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

const listOf = (user, place = {}) => user.draw({ tab: "fixes", ...place }).view.screens.fixes
const markersOf = (draft) => draft.match(/\[vibesenpai fix \w+\]/g)

describe("the Fixes tab", () => {
  it("drafts the ticked fixes as one request, and changes no file and no state", () => {
    const user = judgedShop()
    const list = listOf(user)
    const before = user.events()
    const picked = cardsOf(list).flatMap(({ pick }) => pick ?? [])
    const { draft, view } = user.draw({ tab: "fixes", picked }, buttonOf(list, "Apply").action)
    expect(draft).toMatch(/^Make these 2 changes/)
    expect(markersOf(draft)).toEqual(picked.map((id) => `[vibesenpai fix ${id}]`))
    expect(labelsOf(view.screens.fixes)).toContain("Apply 2 ticked")
    expect([user.events(), readdirSync(user.project)]).toEqual([before, [".git"]])
  })

  it("drafts nothing when nothing is ticked, and says what to do", () => {
    const { draft, notice } = judgedShop().draw({ tab: "fixes" }, { _tag: "ApplyPicked" })
    expect([draft, notice.line.text]).toEqual([undefined, expect.stringContaining("Tick a fix first")])
  })

  it("gives a Stop hook no Apply, only a copy", () => {
    const user = judgedShop()
    const card = cardWith(listOf(user), "Stop hook")
    const { opened } = user.draw(card.go).view
    expect([card.pick, labelsOf(opened)]).toEqual([null, ["Back", "Copy"]])
    expect(JSON.parse(buttonOf(opened, "Copy").copy).hooks.Stop[0].hooks[0].command).toContain("npm test")
    expect(user.draw({}, { _tag: "Apply", fix: card.go.opened.id }).draft).toBeUndefined()
  })

  it("follows a fix from waiting to requested to in effect, with before and since", () => {
    const user = judgedShop()
    const { id } = cardWith(listOf(user), "git push").go.opened
    const { draft } = user.draw({}, { _tag: "Apply", fix: id })
    user.save(transcript("applying", user.on(5)).prompt(draft).say("Done."))
    user.ok("scan")
    expect(outlineOf(listOf(user)).slice(-2)).toEqual(["# Requested", "Ask before git push"])

    expect(user.runWith({ cwd: user.project }, "fix", "apply", id, "--yes").status).toBe(0)
    const list = listOf(user)
    expect(outlineOf(list).slice(-2)).toEqual(["# In effect", "Ask before git push"])
    expect(textOf(list)).toMatch(/Before: 2 in 4 sessions read\. Since: 0 in 0 sessions read\. Too early to tell/)
    expect(labelsOf(user.draw(cardWith(list, "git push").go).view.opened)).toEqual(["Back"])
  })

  it("says of a fix from another project where it was built, and drafts it for this one", () => {
    const user = paneMachine()
    user.save(transcript("here", user.on(1)).prompt("Hello.").say("Hello."))
    user.save(
      transcript("there", { cwd: "/work/blog" })
        .prompt("Add a post.")
        .say("Voilà, le billet est publié.")
        .prompt("Answer in English."),
    )
    const quotes = { action: "le billet est publié", pushback: "Answer in English" }
    judgeWith(user, [{ kind: "other", otherLabel: "language", quotes, remedy: { rule: "Always answer in English." } }])

    const card = cardWith(listOf(user, { all: true }), "From another project")
    const { opened } = user.draw({ all: true, ...card.go }).view
    expect(textOf(opened)).toContain("Built in blog. Apply adds it to this project.")
    expect(user.draw({ all: true }, buttonOf(opened, "Apply").action).draft).toContain(`${user.project}/.claude/rules`)
  })

  it("names the project that a fix lands in when the session runs in none", () => {
    const user = judgedShop()
    const card = cardWith(user.drawIn(user.home).view.screens.fixes, "Permission prompt · In shop")
    expect(textOf(user.drawIn(user.home, card.go).view.opened)).toContain("of shop, not in this project")
  })
})
