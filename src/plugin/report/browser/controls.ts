import { minorMark, minorShare } from "../../views/minor.ts"
import { counted, grouped, joined } from "../../views/words.ts"
import type { ReportFinding } from "../report-data.ts"
import { button, el } from "./dom.ts"
import { type Filter, type Filtered, isNarrowed, type Narrow, NO_FILTER } from "./filter.ts"
import type { Listing } from "./listing.ts"

const choice = (
  name: string,
  any: string,
  options: ReadonlyArray<{ readonly key: string; readonly label: string }>,
  onChoice: (key: string | undefined) => void,
): HTMLSelectElement => {
  const listed = [{ key: "", label: any }, ...options].map(({ key, label }) => el("option", { value: key }, label))
  const menu = el("select", { name: name.toLowerCase(), "aria-label": name }, ...listed)
  menu.addEventListener("change", () => onChoice(menu.value || undefined))
  return menu
}

export const controls = (listing: Listing, narrow: Narrow): Filtered => {
  const search = el("input", {
    type: "search",
    name: "search",
    placeholder: "Search words, commands…",
    "aria-label": "Search",
    "aria-keyshortcuts": "/",
    autocomplete: "off",
    spellcheck: "false",
  })
  search.addEventListener("input", () => narrow({ search: search.value }))
  const projects = listing.projects.map((project) => ({ key: project, label: project }))
  const kind = choice("Kind", "All kinds", listing.kinds, (key) => narrow({ kind: key }))
  const project = choice("Project", "All projects", projects, (key) => narrow({ project: key }))
  return {
    element: el("div", { class: "inputs", role: "search" }, search, kind, projects.length > 1 && project),
    update: (filter) => {
      if (search.value !== (filter.search ?? "")) search.value = filter.search ?? ""
      kind.value = filter.kind ?? ""
      project.value = filter.project ?? ""
    },
  }
}

interface Tally {
  readonly element: HTMLElement
  readonly update: (filter: Filter, matching: number) => void
}

/** `2 of 9 problems · Overreach · shop`, with the way to clear those filters. */
export const tally = (
  noun: string,
  items: ReadonlyArray<Pick<ReportFinding, "severity">>,
  { kinds }: Listing,
  narrow: Narrow,
): Tally => {
  const total = items.length
  const status = el("span", { id: `matching-${noun}s`, role: "status" })
  const clearAll = (): void => {
    narrow(NO_FILTER)
    // The button has vanished, and the focus must not go with it.
    element.focus()
  }
  const clear = button({ class: "link" }, clearAll, "Clear filters")
  const element = el("p", { class: "note tally", tabindex: "-1" }, status, clear)
  return {
    element,
    update: (filter, matching) => {
      const all = counted(total, noun)
      const narrowed = joined(
        `${grouped(matching)} of ${all}`,
        filter.search?.trim() && `matching “${filter.search.trim()}”`,
        kinds.find(({ key }) => key === filter.kind)?.label,
        filter.project,
        filter.period?.name,
      )
      status.textContent = isNarrowed(filter) ? narrowed : all + minorShare(items.filter(minorMark).length, total)
      clear.hidden = !isNarrowed(filter)
    },
  }
}
