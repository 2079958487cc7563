import { button, el } from "./dom.ts"

const CONFIRMED_MS = 2500

/** A browser may refuse the clipboard. The text on show is then selected, for the reader to copy by hand. */
const copy = async (text: string, shown: Node): Promise<string> => {
  try {
    await navigator.clipboard.writeText(text)
    return "Copied"
  } catch {
    getSelection()?.selectAllChildren(shown)
    return "Selected: press Ctrl+C or ⌘C"
  }
}

/** Text under a caption, with a button that copies exactly what is shown. */
export const copyable = (caption: string, text: string, what: string, look: "code" | "prose" = "code"): HTMLElement => {
  const shown = el("pre", { class: look }, text)
  const status = el("span", { role: "status" })
  const press = async (): Promise<void> => {
    status.textContent = await copy(text, shown)
    setTimeout(() => status.replaceChildren(), CONFIRMED_MS)
  }
  return el(
    "div",
    { class: "copyable" },
    el(
      "div",
      { class: "caption" },
      el("bdi", {}, caption),
      status,
      button({ "aria-label": `Copy ${what}` }, press, "Copy"),
    ),
    shown,
  )
}
