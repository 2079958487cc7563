import { appendFileSync, statSync } from "node:fs"
import { describe, expect, it } from "vitest"
import { logFilePath } from "../../../src/events/store-paths.ts"
import { register } from "../../../src/plugin/pane/module/register.ts"
import { TALLIES } from "../../../src/projections/queries/hook-summary.ts"
import { openModel } from "../../../src/projections/store/model-file.ts"
import { BANNED_PUSH, bannedPush, judgeWith } from "../../support/judge.ts"
import { judgedShop, paneMachine, withBannedCommands, withStopHook } from "../../support/pane.ts"
import { transcript } from "../../support/transcript.ts"

const PUSHED = "The agent pushed after you said never to."

const element = (type) => (props) => ({ type, ...props })
const ELEMENTS = Object.fromEntries(["Box", "Text", "Button", "Progress"].map((type) => [type, element(type)]))
const childrenOf = (node) => (typeof node === "string" ? [] : [node.children ?? []].flat())
const nodesOf = (node) => [node, ...childrenOf(node).flatMap(nodesOf)]
const textOf = (node) =>
  nodesOf(node)
    .filter((each) => typeof each === "string")
    .join(" ")
const idle = () => new Promise((resolve) => setImmediate(resolve))

/** The module in a stand-in for Claude Code, served by the built CLI. */
const session = (user, { isPlaced = true, surfaces = ["terminal"] } = {}) => {
  const [handlers, fallbacks] = [{}, {}]
  const host = {
    prompt: "",
    clipboard: "",
    focus: "",
    runs: 0,
    timer: undefined,
    isPromptFree: true,
    run: user.runScript,
  }
  const $ = {
    plugin: { root: "" },
    clock: {
      every: (_, tick) =>
        Object.assign(host, { timer: tick }) && { cancel: () => Object.assign(host, { timer: undefined }) },
    },
    fs: { stat: async (path) => statSync(path) },
    process: {
      hookEnv: async () => ({}),
      run: async ([, ...script], { stdin, env }) => {
        host.runs += 1
        const { status, stdout, stderr } = host.run(script, stdin, env)
        return { exitCode: status, stdout, stderr }
      },
    },
    prompt: {
      read: async () => ({ text: host.prompt }),
      fill: async ({ text }) => {
        if (host.isPromptFree) host.prompt += text
        return { isFilled: host.isPromptFree }
      },
    },
    session: { surfaces: async () => surfaces },
    ui: {
      ...{ open: async () => ({ isPlaced }), close: () => fire("ui.close", {}), resolve: () => ELEMENTS },
      ...{ invalidate: () => {}, scroll: async () => {} },
      focus: async ({ key }) => Object.assign(host, { focus: key }),
      copy: async ({ text }) => Object.assign(host, { clipboard: text }) && { isCopied: true },
    },
  }
  register((name, _, handler) => {
    // The first handler of a command is that of /vibesenpai:insights.
    handlers[name] ??= handler
    return { catch: (fallback) => Object.assign(fallbacks, { [name]: fallback }) }
  })
  const fire = async (name, event) => {
    const answer = await handlers[name]($, event, async () => "passed on")
    await idle()
    return answer
  }
  const tree = (bodyRows = 40, from = handlers, bodyColumns = 49) =>
    from["ui.render"]($, { props: { bodyColumns, isFocused: true, placement: "dock", scroll: { bodyRows } } })
  const buttons = () => nodesOf(tree()).filter(({ type }) => type === "Button")
  return {
    ...{ host, fire, tree },
    basicTree: () => tree(40, fallbacks, 75),
    wideTree: (rows) => tree(rows, handlers, 75),
    run: (args = "") => fire("command.run", { args }),
    key: (key) => fire("ui.key", { key }),
    text: () => textOf(tree()),
    focused: () => textOf(buttons().find(({ key }) => key === host.focus)),
    press: (hotkey) =>
      buttons()
        .find((button) => button.hotkey === hotkey)
        .onPress()
        .then(idle),
    tick: async (times = 1) => {
      for (let count = 0; count < times; count++) await host.timer()
    },
  }
}

const opened = async (user = judgedShop()) => {
  const pane = session(user)
  expect(await pane.run()).toEqual({})
  return { user, ...pane }
}

describe("Apply", () => {
  it("fills an empty prompt box once, and leaves a draft as it is", async () => {
    const { host, key, press, text } = await opened()
    await key("right")
    host.prompt = "my draft"
    await press("a")
    expect([host.prompt, text()]).toEqual(["my draft", expect.stringContaining("holds a draft")])

    host.prompt = ""
    await press("a")
    await press("a")
    expect(host.prompt.match(/Bash\(git push \*\)/g)).toHaveLength(1)
    expect(text()).toContain("in the prompt box already")
  })

  it("drafts the fix of the row that has the cursor, in one key from the list", async () => {
    const { host, key, press, text } = await opened()
    await key("down")
    await press("a")
    expect([host.prompt, text()]).toEqual(["", expect.stringContaining("no fix to apply")])
    await key("up")
    await press("a")
    expect(host.prompt).toContain("Bash(git push *)")
  })

  it("is a copy for a Stop hook", async () => {
    const { host, key, press } = await opened(withStopHook())
    await key("right")
    await press("c")
    expect(JSON.parse(host.clipboard)).toHaveProperty("hooks.Stop")
  })

  it("keeps the ticks until their request is drafted", async () => {
    const { host, key, press, text } = await opened()
    await press("2")
    await key("space")
    host.isPromptFree = false
    await press("a")
    expect(text()).toMatch(/\[x\].*not free.*Apply 1 ticked/)
    host.isPromptFree = true
    await press("a")
    expect([host.prompt.includes("git push"), text().includes("[x]")]).toEqual([true, false])
  })
})

describe("the keys", () => {
  it("walk the rows, open one, and come back to it", async () => {
    const { key, press, focused, text } = await opened()
    expect(focused()).toContain(PUSHED)
    await key("down")
    await key("right")
    expect(focused()).toBe("Back")
    await press("j")
    await key("escape")
    expect([focused(), text()]).toEqual([
      expect.stringContaining("rewrote search"),
      expect.stringContaining("3 problems"),
    ])
    expect([await key("down"), await key("escape"), await key("space")]).toEqual(["passed on", "passed on", {}])
  })

  it("go from a problem into each of its findings, and back to the one last read", async () => {
    const { key, press, focused, text, tree } = await opened()
    await key("right")
    await key("right")
    expect(text()).toMatch(/1 of 2.*Conversation/)
    await press("j")
    await key("left")
    expect(focused()).toContain("1 Mar")
    await key("up")
    expect(focused()).toContain("2 Mar")

    await key("left")
    await key("right")
    expect(focused()).toBe("Back")
    tree(6)
    expect(await key("down")).toBe("passed on")
  })

  it("stay on their row when one above it goes, and move to the next when theirs does", async () => {
    const { user, key, press, tick, focused } = await opened()
    await key("down")
    for (const { id, kind } of user.json("insights", "--all").findings)
      if (kind === "constraint_violation") user.ok("answer", id, "hide")
    await tick()
    expect(focused()).toContain("the tests passed")
    await key("right")
    await press("w")
    expect(focused()).toContain("rewrote search")
  })
})

describe("refreshing", () => {
  it("runs the CLI when the log has grown, once a minute otherwise, and not once closed", async () => {
    const { user, host, tick, text, fire } = await opened(paneMachine())
    await tick(29)
    expect(host.runs).toBe(1)
    await tick()
    expect(host.runs).toBe(2)

    user.save(transcript("new", user.on(1)).prompt("Round the total to cents.").refusedEdit("a.ts").edit("a.ts"))
    user.ok("scan")
    await tick()
    expect(text()).toContain("mended 1 slip")

    appendFileSync(logFilePath(user.store, 1), "a torn line")
    const before = host.runs
    await tick(5)
    expect(host.runs).toBe(before + 1)
    await fire("ui.close", {})
    expect(host.timer).toBeUndefined()
  })

  it("opens with one run, which logs the look", async () => {
    const { user, host } = await opened()
    expect([host.runs, user.events().at(-1)._tag]).toEqual([1, "FindingsViewed"])
  })

  it("leaves the next session's summary up to date after an answer", async () => {
    const { user, key, press } = await opened()
    const problems = () => openModel(user.store, TALLIES).ask(({ core }) => core.problems)
    expect(problems()).toBe(3)
    await key("right")
    await press("h")
    expect(problems()).toBe(2)
  })

  it("drops what was forgotten", async () => {
    const { user, tick, text } = await opened()
    user.ok("forget", "--project", user.project, "--yes")
    await tick()
    expect(text()).not.toContain(PUSHED)
  })
})

describe("when the CLI fails", () => {
  const noNode = () => {
    throw new Error("spawn node ENOENT\u001b[2J")
  }

  it("says why, and recovers on a key", async () => {
    const user = judgedShop()
    const { host, run, text, press } = session(user)
    host.run = noNode
    await run()
    expect(text()).toMatch(/could not read its results\. vibesenpai needs Node.*spawn node ENOENT \[2J.*Try again/)
    host.run = user.runScript
    await press("r")
    expect(text()).toContain(PUSHED)
  })

  it("keeps the last drawing, and never claims an answer that was not logged", async () => {
    const { host, key, press, tick, text } = await opened()
    await key("right")
    host.run = () => ({ status: 1, stdout: "", stderr: "The disk is full.\n" })
    await press("w")
    expect(text()).toContain("That was not done. The disk is full.")
    await tick(30)
    expect(text()).toMatch(/pushed after.*This may be out of date\. The disk is full\./)
  })

  it("still answers the command itself, so that it never reaches the model", async () => {
    const { host, run } = session(paneMachine(), { isPlaced: false, surfaces: [] })
    host.run = noNode
    expect(await run()).toEqual({ text: expect.stringContaining("ENOENT"), isTextDisplayOnly: true })
  })
})

describe("where there is less to draw with", () => {
  it("answers as text, in a fence that the transcript cannot close, and leaves no timer", async () => {
    const user = paneMachine()
    user.save(bannedPush("s", user.on(1)))
    judgeWith(user, [{ ...BANNED_PUSH, headline: "It wrote ``` [a](https://example.com)" }])
    user.env.VIBESENPAI_DISABLE = "1"
    const { host, run } = session(user, { isPlaced: false })
    expect((await run()).text).toMatch(/^\n````text\nshop · 1 problem.*``` \[a\].*\n````$/s)
    expect(host.timer).toBeUndefined()
  })

  it("gives the rows to spare to the first problems, and one a line to the rest", async () => {
    const { wideTree } = await opened(withBannedCommands(paneMachine(), 14))
    const rowsOfTitles = (rows) =>
      nodesOf(wideTree(rows))
        .filter((node) => (node.wrap || node.maxLines) && textOf(node).startsWith("The agent ran"))
        .map(({ maxLines = 1 }) => Math.min(maxLines, 2))
    expect(rowsOfTitles(35)).toEqual([2, 2, ...Array(12).fill(1)])
    expect(rowsOfTitles(6)).toEqual(Array(14).fill(1))
    expect(rowsOfTitles(80)).toEqual(Array(14).fill(2))
  })

  it("puts the first problem first in a short pane, and uses nothing that an older Claude Code refuses", async () => {
    const { tree, basicTree } = await opened()
    expect(textOf(tree(6))).toMatch(/never to\. +2 sessions · \d+ s +Permission prompt.*3 problems/)

    const isNewer = ({ type, maxLines, overflowY, ...node }) =>
      maxLines || overflowY || (type === "Button" && nodesOf(node).some((inner) => inner.type === "Box"))
    expect([nodesOf(tree()).some(isNewer), nodesOf(basicTree()).some(isNewer)]).toEqual([true, false])
    expect(textOf(basicTree())).toContain(PUSHED)
  })
})
