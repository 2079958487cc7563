import { readFileSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest"
import { launchChromium } from "../../scripts/chromium.mjs"
import { BANNED_PUSH, bannedPush, judgeWith } from "../support/judge.ts"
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
    page,
    trouble,
    ranks: async () => (await page.locator(".rank").allTextContents()).map(Number),
    search: (text) => page.getByLabel("Search", { exact: true }).fill(text),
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

it("marks a minor problem and its finding, and says so in their counts", async () => {
  const { page, search } = await open(sample())
  expect(await page.locator(".problem").last().textContent()).toMatch(/minor · once.*Too small to need a fix/)
  expect(await page.textContent("#matching-findings")).toBe("27 findings (1 minor)")
  await search("TTL")
  expect(await page.locator(".finding").allTextContents()).toEqual([expect.stringContaining("minor")])
})

describe("filters", () => {
  it("narrow the findings and the other charts, together, and clear", async () => {
    const { page, shown, bars, trouble } = await open(sample())
    expect([await shown(), await bars("project")]).toEqual([20, { bookshop: 15, "tide-tables": 12 }])

    await page.getByLabel("Kind", { exact: true }).selectOption("Overreach")
    expect([await shown(), await bars("project")]).toEqual([2, { bookshop: 1, "tide-tables": 1 }])
    await page.locator("#by-project button", { hasText: "tide-tables" }).click()
    expect(await page.locator(".finding q").allTextContents()).toEqual([expect.stringContaining("600 lines")])
    expect(await bars("kind")).toMatchObject({ "Constraint violation": 7, Overreach: 1, "Edit retry": 0 })
    expect(await page.getByLabel("Project", { exact: true }).inputValue()).toBe("tide-tables")
    expect(await page.textContent("#matching-findings")).toBe("1 of 27 findings · Overreach · tide-tables")

    await page.getByRole("button", { name: "Clear filters" }).first().click()
    expect([await shown(), trouble]).toEqual([20, []])
  })

  it("by period split the findings between the columns", async () => {
    const { page, shown } = await open(sample())
    let total = 0
    for (const column of await page.locator("#by-period button").all()) {
      await column.click()
      expect(await shown()).toBe(Number(await column.locator(".count").textContent()))
      total += await shown()
    }
    expect(total).toBe(27)
  })

  it("by search take words, phrases and fixes, in any case, and never a pattern", async () => {
    const { page, shown, search } = await open(sample())
    const searches = { FRÉEZE: 1, "freeze release": 1, '"freeze release"': 0, "don’t push": 1, "Bash(git": 3, ".*": 0 }
    for (const [text, count] of Object.entries(searches)) {
      await search(text)
      expect([text, await shown()]).toEqual([text, count])
    }
    expect(await page.getByText("No finding matches").isVisible()).toBe(true)
  })

  it("by search cover every quote and cited turn, and not the turns around them", async () => {
    const user = machine()
    user.save(
      transcript("pushed")
        .prompt("Never run git push.\nThe aardvark deploys from main.")
        .bash("git push origin badger")
        .bash("git push --tags")
        .say("The dingo is shipped.")
        .prompt("I told you not to push, by the eland!")
        .say("Sorry."),
    )
    judgeWith(user, [{ ...BANNED_PUSH, quotes: { ...BANNED_PUSH.quotes, action: ["git push", "git push --tags"] } }])
    const { shown, search } = await open(user.json("report").path)
    const searches = { aardvark: 1, '"push. the aardvark"': 1, badger: 1, "--tags": 1, eland: 1, dingo: 0 }
    for (const [text, count] of Object.entries(searches)) {
      await search(text)
      expect([text, await shown()]).toEqual([text, count])
    }
  })

  it("leave a problem its rank, counts and cost, and say how much of its evidence they keep", async () => {
    const { page, search, ranks } = await open(sample())
    const problem = page.locator(".problem", { hasText: "Ask before git push" })
    const [before, rank] = [await problem.locator("header").textContent(), await problem.locator(".rank").textContent()]
    await search("freeze")
    expect([await ranks(), await problem.locator("header").textContent()]).toEqual([[Number(rank)], before])
    expect(await page.textContent("#matching-problems")).toMatch(/^1 of \d+ problems · matching “freeze”$/)
    expect(await page.textContent(".mended")).toContain("The filters keep 0 of them")
    await problem.getByText("1 of 3 findings").click()
    await page.locator(".occurrence").waitFor()
    expect(await page.locator(".occurrence q").allTextContents()).toEqual([expect.stringContaining("freeze")])
  })

  it("keep a bar under the pointer when it is pressed", async () => {
    const { page } = await open(sample())
    const bar = page.locator("#by-kind button").last()
    await bar.scrollIntoViewIfNeeded()
    const { y } = await bar.boundingBox()
    await bar.click()
    expect(Math.abs((await bar.boundingBox()).y - y)).toBeLessThan(2)
  })
})

describe("what to fix first", () => {
  it("opens the page, with a problem's words, cost, fix and backtest on the first screen", async () => {
    const { page } = await open(sample(), { viewport: { width: 390, height: 844 } })
    const first = page.locator("main > section:first-child .problem").first()
    expect(await first.textContent()).toMatch(
      /3 sessions\d+ min · [\d,k]+ tokens.*third time.*git push.*Catches 3 of 3/,
    )
    const { y, height } = await first.locator(".remedy").boundingBox()
    expect(y + height).toBeLessThan(844)
    expect(await page.textContent(".mended")).toMatch(/^The agent mended 3 slips/)
  })

  it("has the prompts of a routine one step away, and counts none of them as a finding", async () => {
    const { page, shown } = await open(sample())
    await page.getByLabel("Kind", { exact: true }).selectOption("Said again")
    expect([await page.textContent(".remedy"), await shown()]).toEqual([expect.stringMatching(/^Skill/), 0])
    await page.getByText("3 prompts").click()
    await page.locator(".occurrence summary").first().click()
    expect(await page.textContent(".occurrence .cited")).toContain("bump the patch version")
    expect(await page.locator(".occurrence q").count()).toBe(3)
  })

  it("says how many findings the preset hides, and shows them in one step", async () => {
    const user = machine()
    user.save(bannedPush())
    user.save(transcript("guessed").prompt("Why is it slow?").say("It is the cache.").prompt("No, it was the index."))
    const quotes = { action: "It is the cache", pushback: "it was the index" }
    judgeWith(user, [BANNED_PUSH, { kind: "wrong_diagnosis", quotes }])
    const { page, shown, ranks, trouble } = await open(user.json("report").path)
    const state = async () => [(await page.textContent(".summary")).split(",")[0], await ranks(), await shown()]
    expect(await page.textContent(".preset")).toContain("The core preset hides 1 finding")
    await page.getByRole("button", { name: "Show it" }).click()
    expect(await state()).toEqual(["2 problems in 2 sessions", [1, 2], 2])
    await page.getByRole("button", { name: "Hide it" }).click()
    expect([await state(), trouble]).toEqual([["1 problem in 2 sessions", [1], 1], []])
  })
})

describe("your rules", () => {
  it("opens the broken and stale ones, and has a break's conversation one step further, at 390 px", async () => {
    const { page, overflow, layOutForPrint, trouble } = await open(sample(), { viewport: { width: 390, height: 844 } })
    const shown = page.locator(".rule").filter({ visible: true })
    expect([await page.textContent("#matching-rules"), await shown.count()]).toEqual(["1 of 8 rules is broken", 2])
    expect(await shown.first().textContent()).toMatch(/3 of 5 chances, in 3 sessionsCLAUDE.md:7Guard: Refuse/)
    await shown.first().getByText("Check and evidence").click()
    await shown.first().getByText("Conversation").first().click()
    expect(await page.textContent(".rule .cited")).toContain("git commit")
    await layOutForPrint()
    expect([await shown.count(), await overflow(), trouble]).toEqual([8, 0, []])
  })

  it("follows the search into a closed group, and the project", async () => {
    const { page, search } = await open(sample())
    const shown = () => page.locator(".rule h3").filter({ visible: true }).allTextContents()
    await search("type hints")
    expect(await shown()).toEqual(["Give every public function type hints."])
    await search("")
    await page.getByLabel("Project", { exact: true }).selectOption("bookshop")
    expect([await shown(), await page.textContent("#matching-rules")]).toEqual([[], "The filters keep 0 of 8 rules"])
  })
})

describe("planted markup", () => {
  // With the policy off, only the page's own code stands in the way.
  it.for([false, true])("stays text and asks for nothing (policy off: %s)", async (bypassCSP) => {
    const { page, trouble, search, layOutForPrint, overflow } = await open(planted(), {
      bypassCSP,
      viewport: { width: 320, height: 640 },
    })
    await layOutForPrint()
    await search(MARKUP)
    await search("")
    for (const place of [
      ".finding q",
      ".finding h3",
      ".evidence dd",
      ".said",
      "pre",
      ".problem h3",
      ".remedy",
      ".examples",
    ]) {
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
      for (let tabs = 0; tabs < 60 && !(await focused()).startsWith(name); tabs++) await page.keyboard.press("Tab")
      expect(await focused()).toContain(name)
    }
    await tabTo("bookshop: 15 findings")
    await page.keyboard.press("ArrowDown")
    await page.keyboard.press("Enter")
    expect([await shown(), await focused()]).toEqual([12, "tide-tables: 12 findings in 9 sessions"])
    await page.keyboard.press("Space")

    await page.keyboard.press("/")
    await page.keyboard.type("freeze")
    await tabTo("How to apply it")
    await page.keyboard.press("Enter")
    await page.locator(".problem pre").first().waitFor()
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
    expect([await page.textContent("main"), trouble]).toEqual(["", []])
    expect(await page.textContent(".missing")).toMatch(/No session has been read yet.*vibesenpai scan/)
  })

  it("cuts off neither the Tokens column nor a project's name at 390 px", async () => {
    const user = machine()
    const names = ["customer_billing_reconciliation_service", "shop"]
    for (const name of names) {
      const session = transcript(name, { cwd: `/work/${name}` }).prompt("Round the total.")
      session.say("Reading.", { usage: { cache_read_input_tokens: 1_234_567 } }).wait(600_000)
      session.say("Still here.", { usage: { cache_read_input_tokens: 0, cache_creation_input_tokens: 1_234_567 } })
      user.save(session.refusedEdit("a.ts").edit("a.ts"))
    }
    user.ok("scan")
    const { page, layOutForPrint, overflow } = await open(user.json("report").path, {
      viewport: { width: 390, height: 844 },
    })
    await layOutForPrint()
    expect(await page.locator("td:last-child").allTextContents()).toEqual(["1,234,567", "1,234,567"])
    const cutOff = await page.$$eval("th, td, .bars .label, .facts bdi", (all) =>
      all
        .filter((cell) => {
          const card = cell.closest(".card, figure").getBoundingClientRect()
          return cell.scrollWidth > cell.clientWidth || cell.getBoundingClientRect().right > card.right
        })
        .map(({ textContent }) => textContent),
    )
    const menuLacks = await page.getByLabel("Project", { exact: true }).evaluate((menu) => {
      const shown = menu.offsetWidth
      Object.assign(menu.style, { flex: "none", width: "max-content", maxWidth: "none" })
      return menu.offsetWidth > shown
    })
    expect([cutOff, menuLacks, await overflow()]).toEqual([[], false, 0])
  })
})
