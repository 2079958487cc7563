import { pathToFileURL } from "node:url"
import type { Page } from "../terminal/page.ts"
import { oneLine } from "../views/plain.ts"
import type { SavedReport } from "./save-report.ts"

/** The path and the address each stand whole on a line, to be copied or clicked. */
export const renderSaved = (page: Page, { path, covers, summary, sessions }: SavedReport): ReadonlyArray<string> => [
  ...page.paragraph(`Wrote the report on ${covers}: ${summary.replace(/^No/, "no")}.`),
  ...(sessions === 0
    ? page.paragraph("If that is a surprise, check the filters, or run `vibesenpai scan` first.")
    : []),
  `  ${oneLine(path)}`,
  page.paint("dim", "Open it in a browser:"),
  `  ${pathToFileURL(path)}`,
]
