import type { Report, ReportFinding } from "../report-data.ts"
import { isIn, type Period } from "./periods.ts"

export interface Filter {
  readonly search?: string | undefined
  readonly kind?: string | undefined
  readonly project?: string | undefined
  readonly period?: Period | undefined
  readonly fix?: string | undefined
}

/** A part of the page that follows the filter. */
export interface Filtered {
  readonly element: HTMLElement
  readonly update: (filter: Filter) => void
}

export type Narrow = (change: Filter) => void
export type Select = (filter: Filter) => ReadonlyArray<ReportFinding>

/** Case, accents and the shape of quotation marks make no difference to a search. */
const folded = (text: string): string =>
  text.toLowerCase().replace(/[\u0080-\uffff]+/g, (foreign) =>
    foreign
      .normalize("NFKD")
      .replace(/[\u0300-\u036f]/g, "")
      .replace(/[‘’]/g, "'")
      .replace(/[“”]/g, '"'),
  )

/** Words, and phrases in quotation marks. A finding must hold them all. */
const termsOf = (search: string): ReadonlyArray<string> =>
  Array.from(folded(search).matchAll(/"([^"]+)"?|[^\s"]+/g), ([word, phrase]) => phrase ?? word)

export const makeSelect = ({ findings, fixes }: Report): Select => {
  const fixTexts = new Map(fixes.map(({ id, title, change }) => [id, `${title}\n${change}`]))
  const texts = new Map<ReportFinding, string>()
  const textOf = (finding: ReportFinding): string => {
    const { id, label, words, headline, project, session, evidence, fix, prompt } = finding
    const text =
      texts.get(finding) ??
      folded(
        [id, label, words, headline, project, session, prompt, fixTexts.get(fix ?? "")]
          .concat(evidence.map((quote) => quote.text))
          .join("\n"),
      )
    texts.set(finding, text)
    return text
  }
  // Every chart asks again with the same search.
  let last = { search: "", found: findings }
  const searched = (search: string): ReadonlyArray<ReportFinding> => {
    if (search === last.search) return last.found
    const terms = termsOf(search)
    last = { search, found: findings.filter((finding) => terms.every((term) => textOf(finding).includes(term))) }
    return last.found
  }
  return ({ search = "", kind, project, period, fix }) =>
    searched(search).filter(
      (finding) =>
        (kind === undefined || finding.kinds.includes(kind)) &&
        (project === undefined || finding.project === project) &&
        (period === undefined || isIn(period, finding.at)) &&
        (fix === undefined || finding.fix === fix),
    )
}
