import { isAnswering } from "../answering.ts"
import type { Button, Card, Drawing, Notice, PaneView, Press, Screen } from "../reply.ts"
import type { Action, PaneRequest, Place, Tab } from "../request.ts"
import { START } from "../start.ts"
import { ROOMY_ROWS } from "./fit.ts"
import type { Timer } from "./host.ts"
import { askForDrawing, causeOf, copyText, draft, type Host, noticeOf } from "./host-calls.ts"

const TICK_MS = 2000
/** With nothing logged, only the times shown go stale. */
const IDLE_TICKS_BETWEEN_REFRESHES = 30
const TICKS_A_NOTICE_STAYS = 10

export interface Shown {
  readonly tabs: PaneView["tabs"]
  readonly tab: Tab
  readonly screen: Screen
  readonly picked: ReadonlyArray<string>
  readonly notice: Notice | undefined
  readonly focus: string | undefined
  /** What the user opened has not come yet. */
  readonly isOpening: boolean
  /** The key that a card or button is drawn under. */
  readonly drawnKey: (key: string) => string
}

export interface Pane {
  readonly start: () => void
  readonly close: () => void
  /** Told how many rows there are to draw in. */
  readonly resized: (rows: number) => void
  readonly shown: () => Shown
  readonly press: (press: Press) => Promise<void>
  readonly focused: (drawnKey: string | undefined) => void
  /** Handles a key that is no hotkey, and says whether it did. */
  readonly takes: (key: string) => boolean
}

const LOADING: Screen = { id: "loading", body: [{ type: "line", text: "Reading…", tone: "dim" }], buttons: [] }

const failing = (cause: string): Screen => ({
  id: "failing",
  body: [
    { type: "line", text: "vibesenpai could not read its results.", tone: "bad" },
    { type: "line", text: cause, tone: "plain" },
    { type: "gap" },
    { type: "line", text: "`/vibesenpai:doctor` checks the whole setup.", tone: "dim" },
  ],
  buttons: [{ key: "retry", label: "Try again", hotkey: "r" }],
})

/** Its drawing is thrown away, so it asks for a tab that is not taken for a look at the problems. */
const RECOUNT: PaneRequest = { place: { tab: "fixes" }, action: { _tag: "Recount" } }
const NO_FIX: Press = { action: { _tag: "Apply" } }

const cardsOf = ({ body }: Screen): ReadonlyArray<Card> => body.filter((block) => block.type === "card")

export const toggled = (picked: ReadonlyArray<string>, id: string): Press => ({
  go: { picked: picked.includes(id) ? picked.filter((other) => other !== id) : [...picked, id] },
})

/** One opening of the pane: where the user is, and the CLI's last drawing of that. */
export const openPane = (host: Host, all: boolean): Pane => {
  let place: Place = { ...START, all }
  let drawing: Drawing | undefined
  let failure: string | undefined
  let notice: Notice | undefined
  let openedDrawn: Place["opened"] = null
  let timer: Timer | undefined
  let queue = Promise.resolve()
  let waiting = 0
  let idleTicks = 0
  let noticeTicks = 0
  let layouts = 0
  let isCramped = false
  let sizeSeen: number | undefined
  /** The card last focused on each screen, and where it stood, for when it has gone. */
  const cursors = new Map<string, { readonly key: string; readonly index: number }>()

  const screen = (): Screen => {
    if (!drawing) return failure === undefined ? LOADING : failing(failure)
    return (place.opened && drawing.view.opened) || drawing.view.screens[place.tab] || LOADING
  }
  const back = (): Button | undefined => screen().buttons.find(({ key }) => key === "back")
  const cursor = (): Card | undefined => {
    const cards = cardsOf(screen())
    // What was opened is read from its top, so its cards get the cursor only when the user moves to them.
    if (back() && !cursors.has(screen().id)) return undefined
    const { key, index = 0 } = cursors.get(screen().id) ?? {}
    return cards.find((card) => card.key === key) ?? cards[Math.min(index, cards.length - 1)]
  }
  /** Never a button that acts, so that a stray Enter changes nothing. */
  const focus = (): string | undefined => (cursor() ?? back())?.key ?? (drawing ? place.tab : screen().buttons[0]?.key)

  const remember = (list: Screen, key: string | undefined): void => {
    const index = cardsOf(list).findIndex((card) => card.key === key)
    if (key !== undefined && index >= 0) cursors.set(list.id, { key, index })
  }
  const focused = (key: string | undefined): void => remember(screen(), key)

  // Claude Code keeps the focus by position, so it slips when a button comes or goes. Each layout therefore has keys
  // of its own: asking for one of those waits for that layout to be drawn.
  const drawnKey = (key: string): string => `${layouts} ${key}`
  const layout = (): string =>
    JSON.stringify([screen().id, cardsOf(screen()).map(({ key, pick }) => [key, pick]), notice?.undo?.key])

  const moveFocus = async (toTop: boolean): Promise<void> => {
    if (toTop) await host.scrollToTop()
    const key = focus()
    if (key !== undefined) await host.focus(drawnKey(key))
  }

  const change = (update: () => void): void => {
    const before = { id: screen().id, from: screen().from, layout: layout(), notice }
    update()
    if (notice !== before.notice) noticeTicks = 0
    if (layout() !== before.layout) layouts += 1
    if (screen().id !== before.id && back()) {
      cursors.delete(screen().id)
      focused(before.from)
    }
    focused(focus())
    if (drawing) remember(drawing.view.screens[place.tab] ?? LOADING, screen().from)
    host.redraw()
    if (layout() !== before.layout) moveFocus(screen().id !== before.id).catch(() => {})
  }

  const exchange = async (action: Action | undefined): Promise<void> => {
    try {
      const asked = place
      const reply = await askForDrawing(host, { place: asked, action })
      const outcome = reply.draft === undefined ? reply.notice : await draft(host, reply.draft)
      const arePicksDrafted = action?._tag === "ApplyPicked" && outcome?.line.tone === "good"
      change(() => {
        // The user may have moved on, and then another drawing is on its way.
        const opened = asked.opened === place.opened ? reply.view.opened : (drawing?.view.opened ?? null)
        const screens = { ...drawing?.view.screens, ...reply.view.screens }
        drawing = { ...reply, view: { tabs: reply.view.tabs, screens, opened } }
        place = { ...place, lastLooks: reply.lastLooks, picked: arePicksDrafted ? [] : place.picked }
        openedDrawn = asked.opened
        notice = outcome ?? notice
        failure = undefined
      })
      if (arePicksDrafted) void send()
      // It is not queued, so no key waits for it. Should it fail, the next pass does the same.
      if (isAnswering(action)) askForDrawing(host, RECOUNT).catch(() => {})
    } catch (error) {
      change(() => {
        if (action) notice = noticeOf(`That was not done. ${causeOf(error)}`, "bad")
        else failure = causeOf(error)
      })
    }
  }

  /** One request at a time, so that actions are logged and answered in the order of their presses. */
  const send = (action?: Action): Promise<void> => {
    waiting += 1
    idleTicks = 0
    queue = queue.then(async () => {
      if (action || waiting === 1) await exchange(action)
      waiting -= 1
    })
    return queue
  }

  const press = async (pressed: Press): Promise<void> => {
    // Looked up now and not when it was drawn, since the cursor moves without a new drawing.
    const { go, action, copy } = pressed.appliesCursor ? (cursor()?.apply ?? NO_FIX) : pressed
    const copied = copy === undefined ? undefined : await copyText(host, copy)
    change(() => {
      if (place.opened === null && drawing) drawing = { ...drawing, view: { ...drawing.view, opened: null } }
      place = { ...place, ...go }
      notice = copied
    })
    if (copy === undefined) void send(action)
  }

  const tick = async (): Promise<void> => {
    noticeTicks += 1
    if (notice && !notice.undo && noticeTicks >= TICKS_A_NOTICE_STAYS) {
      notice = undefined
      host.redraw()
    }
    if (waiting > 0) return
    const size = drawing ? await host.sizeOf(drawing.log.path).catch(() => 0) : 0
    // A torn last line keeps the file longer than what was read, and is worth one refresh only.
    const hasGrown = drawing && size !== drawing.log.size && size !== sizeSeen
    sizeSeen = size
    idleTicks += 1
    if (hasGrown || idleTicks >= IDLE_TICKS_BETWEEN_REFRESHES) await send()
  }

  /** Past either end the arrow is left to scroll, since there may be more to read than cards. */
  const step = (by: 1 | -1): boolean => {
    const [card, cards] = [cursor(), cardsOf(screen())]
    // In a few rows, a jump to the evidence would skip the fix above it.
    if (back() && isCramped) return false
    const next = cards[(card ? cards.indexOf(card) : -1) + by]
    if (!next) return false
    focused(next.key)
    moveFocus(next === cards[0]).catch(() => {})
    return true
  }

  const takes = (key: string): boolean => {
    if (key === "up" || key === "down") return step(key === "up" ? -1 : 1)
    const card = cursor()
    const ticking = card?.pick ? toggled(place.picked, card.pick) : undefined
    const pressed = key === "right" ? (card ?? cardsOf(screen())[0]) : key === "space" ? ticking : back()
    if (pressed) void press(pressed)
    // A key that is let go takes the keyboard to the prompt, which only Escape is meant to do.
    return pressed !== undefined || key !== "escape"
  }

  return {
    start: () => {
      timer = host.every(TICK_MS, tick)
      void send()
    },
    close: () => timer?.cancel(),
    resized: (rows) => {
      isCramped = rows < ROOMY_ROWS
    },
    shown: () => ({
      tabs: drawing?.view.tabs ?? [],
      tab: place.tab,
      screen: screen(),
      picked: place.picked,
      notice: drawing && failure !== undefined ? noticeOf(`This may be out of date. ${failure}`, "bad") : notice,
      focus: focus(),
      isOpening: place.opened !== null && place.opened !== openedDrawn && failure === undefined,
      drawnKey,
    }),
    press,
    focused: (key) => focused(key?.replace(/^\d+ /, "")),
    takes,
  }
}
