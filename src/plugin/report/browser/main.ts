import { el, openAll } from "./dom.ts"
import { type Filter, type Narrow, NO_FILTER } from "./filter.ts"
import { type Listing, listingOf } from "./listing.ts"
import { type Page, pageOf } from "./page.ts"
import { presetSwitch } from "./preset-switch.ts"
import { report } from "./report.ts"

let filter: Filter = NO_FILTER
const narrow: Narrow = (change) => {
  filter = { ...filter, ...change }
  page.update(filter)
}

/** A filter may name what another list does not have, so each list starts with none. */
const show = (listing: Listing): Page => {
  const shown = pageOf(report, listing, narrow)
  filter = NO_FILTER
  shown.update(filter)
  const links = shown.sections
    .slice(1)
    .map(({ id, firstElementChild }) => el("a", { href: `#${id}` }, firstElementChild?.textContent))
  document.querySelector("nav")?.replaceChildren(...links)
  document.querySelector(".summary")?.replaceChildren(listing.summary)
  document.querySelector("main")?.replaceChildren(...shown.sections)
  return shown
}

let page = show(listingOf(report))

const { beyondPreset } = report
if (beyondPreset) {
  const onSwitch = (showsAll: boolean): void => {
    page = show(showsAll ? listingOf(beyondPreset.list, report.findings) : listingOf(report))
  }
  document.querySelector(".summary")?.after(presetSwitch(beyondPreset, onSwitch))
}

addEventListener("keydown", (event) => {
  const search = document.querySelector("input")
  if (event.key !== "/" || !search || event.target === search || event.ctrlKey || event.metaKey) return
  event.preventDefault()
  search.focus()
})

// Paper has no buttons, so what they would reveal is laid out first: the cards held back, then what is closed in them.
addEventListener("beforeprint", () => {
  const waysBack = [...page.lists.map(({ unfold }) => unfold()), openAll()]
  const restore = (): void => {
    for (const back of waysBack) back()
  }
  addEventListener("afterprint", restore, { once: true })
})
