import { counted, grouped } from "../../views/words.ts"
import type { Report } from "../report-data.ts"
import { button, el } from "./dom.ts"
import type { Filter, Filtered, Narrow, Select } from "./filter.ts"

export const NO_FILTER: Record<keyof Filter, undefined> = {
  search: undefined,
  kind: undefined,
  project: undefined,
  period: undefined,
  fix: undefined,
}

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

export const controls = (report: Report, select: Select, narrow: Narrow): Filtered => {
  const search = el("input", {
    type: "search",
    name: "search",
    placeholder: "Search your words, commands, files…",
    "aria-label": "Search findings",
    "aria-keyshortcuts": "/",
    autocomplete: "off",
    spellcheck: "false",
  })
  search.addEventListener("input", () => narrow({ search: search.value }))
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search || event.ctrlKey || event.metaKey) return
    event.preventDefault()
    search.focus()
  })
  const projects = report.projects.map((project) => ({ key: project, label: project }))
  const kind = choice("Kind", "All kinds", report.kinds, (key) => narrow({ kind: key }))
  const project = choice("Project", "All projects", projects, (key) => narrow({ project: key }))
  const status = el("span", { id: "matching", role: "status" })
  const clearAll = (): void => {
    narrow(NO_FILTER)
    // The button is about to vanish, and the focus must not go with it.
    kind.focus()
  }
  const clear = button({ class: "link" }, clearAll, "Clear filters")

  return {
    element: el(
      "div",
      { class: "controls", role: "search" },
      el("div", { class: "inputs" }, search, kind, projects.length > 1 && project),
      el("p", { class: "note" }, status, clear),
    ),
    update: (filter) => {
      if (search.value !== (filter.search ?? "")) search.value = filter.search ?? ""
      kind.value = filter.kind ?? ""
      project.value = filter.project ?? ""
      const fix = report.fixes.find(({ id }) => id === filter.fix)
      const named = [
        filter.search?.trim() && `matching “${filter.search.trim()}”`,
        report.kinds.find(({ key }) => key === filter.kind)?.label,
        filter.project,
        filter.period?.name,
        fix && `with the fix “${fix.title}”`,
      ].filter(Boolean)
      const all = counted(report.findings.length, "finding")
      status.textContent =
        named.length === 0 ? all : [`${grouped(select(filter).length)} of ${all}`, ...named].join(" · ")
      clear.hidden = named.length === 0
    },
  }
}
