import { grouped } from "../../text/words.ts"
import type { ReportFinding } from "../report-data.ts"
import { button, el } from "./dom.ts"
import type { Filtered, Select } from "./filter.ts"

/** Only this many are drawn at a time, so a report of thousands opens and filters as fast as a small one. */
const PAGE = 20

export interface FindingList extends Filtered {
  /** Draws every matching finding, and gives the way back. */
  readonly showAll: () => () => void
}

export const findingList = (select: Select, draw: (finding: ReportFinding) => HTMLElement): FindingList => {
  const list = el("div", { class: "list" })
  const empty = el("p", { class: "empty" }, "No finding matches these filters.")
  // A card keeps what the reader opened in it while the filters change.
  const cards = new Map<ReportFinding, HTMLElement>()
  const cardOf = (finding: ReportFinding): HTMLElement => {
    const card = cards.get(finding) ?? draw(finding)
    cards.set(finding, card)
    return card
  }
  let matching: ReadonlyArray<ReportFinding> = []

  const showFirst = (count: number): void => {
    while (list.childElementCount > count) list.lastElementChild?.remove()
    for (const finding of matching.slice(list.childElementCount, count)) list.append(cardOf(finding))
    const left = matching.length - list.childElementCount
    more.hidden = left === 0
    more.textContent = left > PAGE ? `Show ${PAGE} more of ${grouped(left)}` : `Show ${left} more`
    empty.hidden = matching.length > 0
  }
  const showMore = (): void => {
    const next = matching[list.childElementCount]
    showFirst(list.childElementCount + PAGE)
    if (next) cardOf(next).focus()
  }
  const more = button({ class: "more" }, showMore)

  return {
    element: el("div", {}, list, empty, more),
    update: (filter) => {
      matching = select(filter)
      list.replaceChildren()
      showFirst(PAGE)
    },
    showAll: () => {
      const shown = list.childElementCount
      showFirst(matching.length)
      return () => showFirst(shown)
    },
  }
}
