import type { Coverage } from "../../projections/queries/coverage.ts"
import { hint } from "../hints/hint.ts"
import { describeFileProblem } from "../views/coverage.ts"
import { oneLine } from "../views/plain.ts"
import { counted, shortPath } from "../views/words.ts"
import type { Page } from "./page.ts"

const PROBLEMS_SHOWN = 10
/** A new Claude Code release can put such a row in every file. */
const UNKNOWN_SHOWN = 2

/** Paths are printed whole on their own line, so that they can be copied. */
const renderFiles = (
  page: Page,
  files: ReadonlyArray<{ readonly path: string; readonly note: string }>,
  limit: number,
): ReadonlyArray<string> => [
  ...files.slice(0, limit).flatMap(({ path, note }) => [...page.paragraph(note), `  ${oneLine(shortPath(path))}`]),
  ...(files.length > limit
    ? page.paragraph(`And ${counted(files.length - limit, "more file")}: ${hint("scan --json")} names them all.`)
    : []),
]

export const renderProblems = (page: Page, { problems, unknownRowsIn }: Coverage): ReadonlyArray<string> => {
  const damaged = problems.map((problem) => ({ path: problem.path, note: `${describeFileProblem(problem)}:` }))
  const unknown = unknownRowsIn.map(({ path, rows }) => ({
    path,
    note: `Passed over ${counted(rows, "row")} of unknown type:`,
  }))
  return [...renderFiles(page, damaged, PROBLEMS_SHOWN), ...renderFiles(page, unknown, UNKNOWN_SHOWN)]
}

export const renderNoHistory = (page: Page, sources: ReadonlyArray<string>): ReadonlyArray<string> => [
  "No Claude Code sessions were found. Looked in:",
  ...sources.map((source) => `  ${oneLine(source)}`),
  ...page.paragraph(`If they are elsewhere, set CLAUDE_CONFIG_DIR or run ${hint("scan --source DIR")}.`),
]
