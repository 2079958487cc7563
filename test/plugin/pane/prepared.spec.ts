import { describe, expect, it } from "vitest"
import { START } from "../../../src/plugin/pane/start.ts"
import { openAs } from "../../support/logs.ts"
import { judgedShop } from "../../support/pane.ts"
import { transcript } from "../../support/transcript.ts"

const prepared = () => {
  const user = judgedShop()
  user.runWorker()
  return user
}

describe("the drawing that a pass prepares", () => {
  it("is what would be drawn now, outlasts a hook, and is not a look", () => {
    const user = prepared()
    openAs(undefined, user.store).record({ _tag: "HookRan", hook: "Stop" })
    const { isPrepared, view, lastLooks } = user.draw()
    expect([isPrepared, user.events().at(-1)._tag]).toEqual([true, "HookRan"])
    const current = user.draw({ lastLooks })
    expect(current.isPrepared).toBeUndefined()
    for (const tab of ["findings", "fixes"]) expect(view.screens[tab]).toEqual(current.view.screens[tab])
  })

  it("serves only the opening, of that project, under that preset", () => {
    const user = prepared()
    const widened = user.runScript(["scripts/pane.cjs"], JSON.stringify({ place: START }), { VIBESENPAI_PRESET: "all" })
    expect(JSON.parse(widened.stdout).isPrepared).toBeUndefined()
    user.runWorker()
    expect(user.draw({ tab: "health" }).isPrepared).toBeUndefined()
    expect(user.drawIn(user.home).isPrepared).toBeUndefined()
  })

  it.each([
    ["an answer", (user) => user.ok("answer", user.json("insights").findings[0].id, "hide")],
    ["a setting", (user) => user.ok("config", "set", "preset", "all")],
    ["a scan", (user) => user.save(transcript("new", user.on(9)).prompt("Hello.")) && user.ok("scan")],
    ["an event of a later release", (user) => openAs(undefined, user.store).record({ _tag: "SomethingNew" })],
  ])("is passed over after %s", (_, change) => {
    const user = prepared()
    change(user)
    expect(user.draw().isPrepared).toBeUndefined()
  })

  it("is erased with the words in it", () => {
    const user = prepared()
    user.ok("forget", "--session", "misread", "--yes")
    expect(user.stored()).not.toContain("I only asked why")
    expect(JSON.stringify(user.draw())).not.toContain("I only asked why")
  })
})
