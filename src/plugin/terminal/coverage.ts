import type { Coverage, FileProblem } from "../../projections/queries/coverage.ts"
import { oneLine } from "../views/plain.ts"
import { counted, day, shortPath } from "../views/words.ts"
import type { Page } from "./page.ts"

const PROBLEMS_SHOWN = 10
/** A new Claude Code release can put such a row in every file. */
const UNKNOWN_SHOWN = 2
const WHY = { broken: "not a valid row", oversized: "over 64 MB" }

export const periodOf = ({ from, to }: Coverage): string => {
  if (from === null || to === null) return ""
  return day(from) === day(to) ? `, ${day(from)}` : `, ${day(from)} to ${day(to)}`
}

const describe = ({ skippedLines, firstSkipped, unreadable }: FileProblem): string => {
  if (unreadable !== null) return `Could not be read (${unreadable.split(",", 1)[0]}):`
  if (skippedLines === 0) return "The last line is half written, and will be read once it is whole:"
  const named = firstSkipped.map(({ line, why }) => `line ${line}: ${WHY[why]}`)
  return `Skipped ${counted(skippedLines, "line")} (${named.join("; ")}${skippedLines > named.length ? "; …" : ""}):`
}

/** Paths are printed whole on their own line, so that they can be copied. */
const renderFiles = (
  page: Page,
  files: ReadonlyArray<{ readonly path: string; readonly note: string }>,
  limit: number,
): ReadonlyArray<string> => [
  ...files.slice(0, limit).flatMap(({ path, note }) => [...page.paragraph(note), `  ${oneLine(shortPath(path))}`]),
  ...(files.length > limit
    ? page.paragraph(`And ${counted(files.length - limit, "more file")}: \`scan --json\` names them all.`)
    : []),
]

export const renderProblems = (page: Page, { problems, unknownRowsIn }: Coverage): ReadonlyArray<string> => {
  const damaged = problems.map((problem) => ({ path: problem.path, note: describe(problem) }))
  const unknown = unknownRowsIn.map(({ path, rows }) => ({
    path,
    note: `Passed over ${counted(rows, "row")} of unknown type:`,
  }))
  return [...renderFiles(page, damaged, PROBLEMS_SHOWN), ...renderFiles(page, unknown, UNKNOWN_SHOWN)]
}

export const renderNoHistory = (page: Page, sources: ReadonlyArray<string>): ReadonlyArray<string> => [
  "No Claude Code sessions were found. Looked in:",
  ...sources.map((source) => `  ${oneLine(source)}`),
  ...page.paragraph("If they are elsewhere, set CLAUDE_CONFIG_DIR or run `vibesenpai scan --source DIR`."),
]
