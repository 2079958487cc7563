import { readFileSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest"
import { launchChromium } from "../../scripts/chromium.mjs"
import { machine, writeFile } from "../support/machine.ts"
import { MARKUP, plantMarkup } from "../support/reports.ts"
import { transcript } from "../support/transcript.ts"

let browser = null
beforeAll(async () => {
  browser = await launchChromium()
})
afterAll(() => browser?.close())

/** `trouble` gathers every request but the page's own, every error, and all that the policy had to block. */
const open = async (path, options = {}) => {
  const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options })
  onTestFinished(() => context.close())
  const page = await context.newPage()
  const address = pathToFileURL(path).href
  const trouble = []
  page.on("request", (request) => request.url() !== address && trouble.push(`request ${request.url()}`))
  page.on("console", (message) => trouble.push(message.text()))
  page.on("pageerror", (error) => trouble.push(error.message))
  await page.goto(address)
  return {
    ...{ page, trouble },
    shown: () => page.locator(".finding").count(),
    /** The counts of one chart, by label. */
    bars: async (chart) =>
      Object.fromEntries(
        await page.$$eval(`#by-${chart} button`, (all) =>
          all.map((bar) => [bar.firstChild.textContent, +bar.lastChild.textContent]),
        ),
      ),
    layOutForPrint: () => page.evaluate(() => dispatchEvent(new Event("beforeprint"))),
    overflow: () => page.evaluate(() => document.documentElement.scrollWidth - innerWidth),
  }
}

const sample = () => machine().json("demo", "--report", "sample.html").path

const planted = () => {
  const user = machine()
  return user.json("report", "--project", plantMarkup(user)).path
}

describe("filters", () => {
  it("narrow the findings and the other charts, together, and clear", async () => {
    const { page, shown, bars, trouble } = await open(sample())
    expect([await shown(), await bars("project")]).toEqual([13, { bookshop: 8, "tide-tables": 5 }])

    await page.getByLabel("Kind", { exact: true }).selectOption("Overreach")
    expect([await shown(), await bars("project")]).toEqual([2, { bookshop: 1, "tide-tables": 1 }])
    await page.locator("#by-project button", { hasText: "tide-tables" }).click()
    expect(await page.locator(".finding q").allTextContents()).toEqual([expect.stringContaining("600 lines")])
    expect(await bars("kind")).toMatchObject({ "Constraint violation": 3, Overreach: 1, "Edit retry": 0 })
    expect(await page.getByLabel("Project", { exact: true }).inputValue()).toBe("tide-tables")
    expect(await page.textContent("#matching")).toBe("1 of 13 findings · Overreach · tide-tables")

    await page.getByRole("button", { name: "Clear filters" }).click()
    expect([await shown(), trouble]).toEqual([13, []])
  })

  it("by period split the findings between the columns", async () => {
    const { page, shown } = await open(sample())
    let total = 0
    for (const column of await page.locator("#by-period button").all()) {
      await column.click()
      expect(await shown()).toBe(Number(await column.locator(".count").textContent()))
      total += await shown()
    }
    expect(total).toBe(13)
  })

  it("by search take words, phrases and fixes, in any case, and never a pattern", async () => {
    const { page, shown } = await open(sample())
    const searches = { FRÉEZE: 1, "freeze release": 1, '"freeze release"': 0, "don’t push": 1, "Bash(git": 3, ".*": 0 }
    for (const [search, count] of Object.entries(searches)) {
      await page.getByLabel("Search findings").fill(search)
      expect([search, await shown()]).toEqual([search, count])
    }
    expect(await page.getByText("No finding matches").isVisible()).toBe(true)
  })

  it("lead from a repeat to its findings", async () => {
    const { page, shown } = await open(sample())
    expect(await page.locator(".lead").first().textContent()).toContain("3 times in 3 sessions")
    await page.getByRole("button", { name: "See the 3 findings" }).first().click()
    expect([await shown(), await page.evaluate(() => document.activeElement.id)]).toEqual([3, "findings"])
  })
})

describe("planted markup", () => {
  // With the policy off, only the page's own code stands in the way.
  it.for([false, true])("stays text and asks for nothing (policy off: %s)", async (bypassCSP) => {
    const { page, trouble, layOutForPrint, overflow } = await open(planted(), {
      bypassCSP,
      viewport: { width: 320, height: 640 },
    })
    await layOutForPrint()
    await page.getByLabel("Search findings").fill(MARKUP)
    await page.getByLabel("Search findings").fill("")
    for (const place of [".finding q", ".finding h3", ".evidence dd", ".said", "pre", ".fix h3", ".examples"]) {
      expect([place, (await page.locator(place).allTextContents()).join()]).toEqual([
        place,
        expect.stringContaining("</script>"),
      ])
    }
    expect(await page.textContent("h1")).toContain("<img src=x onerror=window.ran=1>&amp;")
    expect(await page.locator("img, #planted, a:not([href^='#'])").count()).toBe(0)
    expect(await page.textContent("main")).not.toMatch(/[\p{Bidi_Control}]|(?![\n\t])\p{Cc}/u)
    expect([await page.evaluate(() => window.ran), await overflow(), trouble]).toEqual([undefined, 0, []])
  })

  it("would be stopped by the policy, had it got into the page", async () => {
    const path = sample()
    const markup = '<script>window.ran=1</script><img src="picture.png" onerror="window.ran=1">'
    const tampered = writeFile(
      join(path, "..", "tampered.html"),
      readFileSync(path, "utf8").replace("<footer>", markup),
    )
    const { page, trouble } = await open(tampered)
    expect(await page.evaluate(() => window.ran)).toBeUndefined()
    expect(trouble.join()).toMatch(/picture\.png.*Content Security Policy/)
  })
})

describe("the page", () => {
  it("is used by keyboard alone: a chart, the search, a fix and its copy button", async () => {
    const { page, shown } = await open(sample())
    const focused = () => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent)
    const tabTo = async (name) => {
      for (let tabs = 0; tabs < 15 && !(await focused()).startsWith(name); tabs++) await page.keyboard.press("Tab")
      expect(await focused()).toContain(name)
    }
    await tabTo("bookshop: 8 findings")
    await page.keyboard.press("ArrowDown")
    await page.keyboard.press("Enter")
    expect([await shown(), await focused()]).toEqual([5, "tide-tables: 5 findings in 9 sessions"])
    await page.keyboard.press("Space")

    await page.keyboard.press("/")
    await page.keyboard.type("freeze")
    await tabTo("FixAsk before git push")
    await page.keyboard.press("Enter")
    await page.locator(".finding pre").first().waitFor()
    await tabTo("Copy the fix")
    await page.keyboard.press("Enter")
    await page.getByText("Copied").waitFor()
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('"Bash(git push *)"')
  })

  it("copies a one-session prompt, or selects it where the clipboard is refused", async () => {
    const { page } = await open(sample())
    await page.getByText("One-session prompt").first().click()
    const copy = page.getByRole("button", { name: "Copy the prompt" })
    await copy.click()
    await page.getByText("Copied").waitFor()
    const copied = await page.evaluate(() => navigator.clipboard.readText())
    expect(copied).toMatch(/^Commit locally and stop there/)

    await page.evaluate(() => Object.assign(navigator.clipboard, { writeText: () => Promise.reject(new Error("no")) }))
    await copy.click()
    await page.getByText("Selected").waitFor()
    expect(await page.evaluate(() => String(getSelection()))).toBe(copied)
  })

  it("labels the sample, and shows a fix's outcome and the cache rebuilds", async () => {
    const { page } = await open(sample())
    expect(await page.textContent("header")).toContain("Sample: made-up sessions")
    expect(await page.textContent(".outcome")).toMatch(
      /^Before2 in 2 sessions readSince0 in 7 sessions read.*less often/,
    )
    expect(await page.textContent("#rebuilds")).toContain("rebuilt 3 times")
  })

  it("follows a dark setting, except on paper", async () => {
    const { page } = await open(sample(), { colorScheme: "dark" })
    const red = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]))
    expect(await red()).toBeLessThan(50)
    await page.emulateMedia({ media: "print" })
    expect(await red()).toBe(255)
  })

  it("draws a long list a page at a time, and prints all of it with the conversations", async () => {
    const user = machine()
    const session = transcript()
    for (let round = 0; round < 45; round++) session.prompt(`Round ${round}`).refusedEdit("a.ts").edit("a.ts")
    user.save(session)
    user.ok("scan")
    const { page, shown } = await open(user.json("report").path)
    expect(await shown()).toBe(20)
    await page.getByRole("button", { name: "Show 20 more of 25" }).click()
    expect(await shown()).toBe(40)

    await page.evaluate(() =>
      addEventListener("beforeprint", () => {
        window.printed = document.querySelectorAll(".finding [open] .conversation").length
      }),
    )
    await page.pdf()
    expect([await page.evaluate(() => window.printed), await shown(), await page.locator("[open]").count()]).toEqual([
      45, 40, 0,
    ])
  })

  it("opens with nothing to show", async () => {
    const { page, trouble } = await open(machine().json("report").path)
    expect([await page.textContent(".summary"), trouble]).toEqual(["No findings in 0 sessions", []])
  })
})
