import { CONVERSATIONS_ELEMENT, type ReportLine } from "../report-data.ts"
import { el } from "./dom.ts"

let stored: ReadonlyArray<string> | undefined

const linesOf = (conversation: number): ReadonlyArray<ReportLine> => {
  stored ??= document.getElementById(CONVERSATIONS_ELEMENT)?.textContent?.split("\n")
  return JSON.parse(stored?.[conversation] ?? "[]")
}

const drawLine = ([turn, speaker, text, isCode, cited, gap]: ReportLine): ReadonlyArray<HTMLElement> => [
  ...(gap === null ? [] : [el("li", { class: "gap" }, gap)]),
  el(
    "li",
    { class: cited === null ? "context" : "cited" },
    el("span", { class: "speaker" }, speaker, el("span", { class: "turn" }, ` ${turn}`)),
    el("span", { class: isCode ? "said code" : "said", dir: "auto" }, text),
    cited && el("span", { class: "why" }, cited),
  ),
]

export const conversation = (index: number): HTMLElement =>
  el("ol", { class: "conversation" }, ...linesOf(index).flatMap(drawLine))
