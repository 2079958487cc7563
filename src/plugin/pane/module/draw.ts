import type { Tone } from "../../text/page.ts"
import type { Block, Button, Card, Line, Press } from "../reply.ts"
import type { Element, Elements, RenderEvent, TextStyle } from "./host.ts"
import { type Shown, toggled } from "./pane.ts"

/** Above the prompt of a 24-row terminal the pane gets six rows. With fewer than this, it drops all it can. */
const ROOMY_ROWS = 16

/** Theme keys, so that the pane follows the user's light, dark or colour-blind theme. */
const STYLES: Readonly<Record<Tone, TextStyle>> = {
  plain: {},
  bold: { bold: true },
  dim: { dimColor: true },
  accent: { color: "suggestion" },
  good: { color: "success" },
  bad: { color: "error" },
}
const TICKED = "[x]"
const TITLE: TextStyle = { ...STYLES.accent, bold: true }

/** An older Claude Code refuses a whole drawing for one card, meter, row limit or scrolling box. `basic` has none. */
export type Manner = "rich" | "basic"

export interface Controls {
  readonly manner: Manner
  readonly press: (press: Press) => Promise<void>
  readonly enlarge: () => Promise<void>
}

export const draw = (
  { Box, Text, Button, Progress }: Elements,
  { bodyColumns, isFocused, placement, scroll }: RenderEvent["props"],
  { tabs, tab, screen, picked, notice, focus }: Shown,
  { press, enlarge, manner }: Controls,
): Element => {
  const isRich = manner === "rich"
  const isCramped = scroll.bodyRows < ROOMY_ROWS
  const column = (children: ReadonlyArray<Element>): Element => Box({ flexDirection: "column", children })
  const row = (children: ReadonlyArray<Element>): Element => Box({ flexWrap: "wrap", columnGap: 2, children })
  const fixed = (child: Element): Element => Box({ flexShrink: 0, children: [child] })
  const autoFocus = (key: string): { readonly autoFocus?: true } => (key === focus ? { autoFocus: true } : {})

  const line = ({ text, tone, lead, leadTone = "dim", mark, maxLines }: Line): Element => {
    const marked = mark ? [Text({ ...STYLES.accent, children: mark }), Text({ ...STYLES[tone], children: " · " })] : []
    const children = [...marked, Text({ ...STYLES[tone], children: text })]
    const words = Text({ ...(maxLines && isRich ? { maxLines } : {}), children })
    return lead ? Box({ children: [fixed(Text({ ...STYLES[leadTone], children: lead })), words] }) : words
  }

  const button = (it: Button, style: TextStyle = {}, onPress = () => press(it)): Element =>
    Button({
      ...{ key: it.key, plain: true, onPress, ...(it.hotkey ? { hotkey: it.hotkey } : {}), ...autoFocus(it.key) },
      children: [Text({ ...style, children: it.label })],
    })

  const card = (it: Card): Element => {
    const { key, pick, lines } = it
    const ends = lines.filter((_, index) => index === 0 || index === lines.length - 1)
    const drawn = (isCramped ? ends.map((end) => ({ ...end, maxLines: 1 })) : lines).map(line)
    const pressable = (children: ReadonlyArray<Element>): Element =>
      Button({ key, plain: true, ...autoFocus(key), children, onPress: () => press(it) })
    const body = isRich ? pressable([column(drawn)]) : column([pressable(drawn.slice(0, 1)), ...drawn.slice(1)])
    if (pick === undefined) return body
    if (pick === null) return Box({ paddingLeft: TICKED.length, children: [body] })
    const box = button({ key: `pick ${pick}`, label: picked.includes(pick) ? TICKED : "[ ]", ...toggled(picked, pick) })
    return Box({ children: [fixed(box), body] })
  }

  const block = (it: Block): Element => {
    switch (it.type) {
      case "line":
        return line(it)
      case "card":
        return card(it)
      case "meter":
        return isCramped || !isRich
          ? Text({ children: `${it.label}: ${it.valueText}` })
          : Progress({ label: it.label, value: it.value, max: it.max, valueText: it.valueText })
      case "heading":
        return Text({ ...TITLE, children: it.text })
      case "gap":
        return Text({ children: " " })
    }
  }

  const rule = isCramped ? [] : [Text({ dimColor: true, children: "─".repeat(bodyColumns) })]
  const zoom =
    placement === "inline" ? [button({ key: "enlarge", label: "Full screen", hotkey: "f" }, STYLES.dim, enlarge)] : []
  const header = row([...tabs.map((it) => button(it, it.key === tab ? TITLE : STYLES.dim)), ...zoom])
  const body = screen.body.filter(({ type }) => !isCramped || type !== "gap").map((it) => fixed(block(it)))
  const footer = [
    ...(notice ? [row([line(notice.line), ...(notice.undo ? [button(notice.undo)] : [])])] : []),
    ...(screen.buttons.length > 0 ? [row(screen.buttons.map((it) => button(it)))] : []),
    ...(isFocused || isCramped
      ? []
      : [Text({ dimColor: true, children: "For the keys, click here or press ctrl+x tab." })]),
  ]
  const top = tabs.length > 0 ? [header, ...rule] : []
  // Where the whole drawing scrolls, buttons at its foot would be out of sight.
  if (!isRich) return column([...top, ...footer, ...rule, ...body])
  const scrolling = Box({ flexDirection: "column", overflowY: "scroll", children: body })
  return column([...top, scrolling, ...(footer.length > 0 ? [...rule, ...footer] : [])])
}
