import { fenced } from "../../../projections/code-fence.ts"
import { SLASH_NAMES } from "../../hints/slash-names.ts"
import { draw, type Manner } from "./draw.ts"
import type { CommandAnswer, Element, Engine, On, RenderEvent } from "./host.ts"
import { type Host, tell } from "./host-calls.ts"
import { openPane, type Pane } from "./pane.ts"

const ID = "vibesenpai"
const ANSWERED_IN_TEXT = SLASH_NAMES.filter((name) => name !== "insights").map((name) => `vibesenpai:${name}`)
const OPENING = { id: ID, title: "Insights", focus: true, rows: 32 } as const
/** Rebuilding every view of a long history can take minutes, and a run that is cut short saves none of it. */
const CLI_TIMEOUT_MS = 600_000

// Claude Code reads the calls off the source: `$` may be passed only to a function declaration, and never kept.
function hostOf($: Engine): Host {
  return {
    run: async (script, args, stdin) => {
      // That switch is for what runs unasked, and the user has asked for this.
      const env = { ...(await $.process.hookEnv()), VIBESENPAI_DISABLE: "0" }
      return $.process.run(["node", `${$.plugin.root}/scripts/${script}`, ...args], {
        stdin,
        env,
        timeoutMs: CLI_TIMEOUT_MS,
      })
    },
    sizeOf: async (path) => (await $.fs.stat(path)).size,
    every: (milliseconds, tick) => $.clock.every(milliseconds, tick),
    redraw: () => $.ui.invalidate("ui.render"),
    focus: (key) => $.ui.focus({ requestId: ID, key }),
    scrollToTop: () => $.ui.scroll({ in: ID, to: "start" }),
    readPrompt: async () => (await $.prompt.read()).text,
    // Appending cannot lose what the user types between the read and the fill.
    fillPrompt: async (text) => (await $.prompt.fill({ text, mode: "append" })).isFilled,
    copy: async (text) => (await $.ui.copy({ text })).isCopied,
  }
}

let pane: Pane | undefined

function drawPane($: Engine, event: RenderEvent, manner: Manner): Element {
  // Reloading plugins loses this module's memory, and leaves the pane open.
  if (pane === undefined) {
    pane = openPane(hostOf($), false)
    pane.start()
  }
  pane.resized(event.props.scroll.bodyRows)
  const resize = async (toFull: boolean): Promise<void> =>
    void (await $.ui.open(toFull ? { ...OPENING, placement: "full" } : OPENING))
  return draw($.ui.resolve(event), event.props, pane.shown(), { press: pane.press, resize, manner })
}

async function answerInText($: Engine, command: string, args: string): Promise<CommandAnswer> {
  const text = await tell(hostOf($), command, args)
  // Whatever draws a command's answer takes it for Markdown, and would make a link in a transcript live.
  const isDrawn = (await $.session.surfaces()).length > 0
  return { text: isDrawn ? `\n${fenced(text, "text")}` : text, isTextDisplayOnly: true }
}

export function register(on: On): void {
  // Answering without `next` keeps the command from the model.
  on("command.run", { command: "vibesenpai:insights" }, async ($, { args }) => {
    const scope = args.trim().toLowerCase()
    const all = scope === "all" || scope === "--all"
    if (all || scope === "") {
      pane?.close()
      pane = openPane(hostOf($), all)
      const { isPlaced } = await $.ui.open(OPENING)
      if (isPlaced) {
        pane.start()
        return {}
      }
      await $.ui.close({ id: ID })
    }
    return answerInText($, "vibesenpai:insights", args)
  })

  on("command.run", { command: ANSWERED_IN_TEXT }, ($, { command, args }) => answerInText($, command, args))

  on("ui.render", { component: "Pane", requestId: "vibesenpai" }, ($, event) => drawPane($, event, "rich")).catch(
    ($, event) => drawPane($, event, "basic"),
  )

  on("ui.focus", { requestId: "vibesenpai" }, (_, event, next) => {
    pane?.focused(event.element)
    return next(event)
  })

  on(
    "ui.key",
    { requestId: "vibesenpai", key: ["up", "down", "left", "right", "escape", "space"] },
    (_, event, next) => (pane?.takes(event.key) ? {} : next(event)),
  )

  // On the full screen no key is announced, and an arrow arrives as a scroll by one row.
  on("ui.scroll", { requestId: "vibesenpai" }, (_, event, next) => {
    const isArrow = event.origin.kind === "person" && event.pointer === undefined && Math.abs(event.by) === 1
    return isArrow && pane?.takes(event.by < 0 ? "up" : "down") ? {} : next(event)
  })

  on("ui.close", { id: "vibesenpai" }, (_, event, next) => {
    pane?.close()
    pane = undefined
    return next(event)
  })
}
