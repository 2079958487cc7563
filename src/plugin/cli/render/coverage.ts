import type { Coverage, FileProblem } from "../../../projections/coverage.ts"
import type { Page } from "../../text/page.ts"
import { oneLine } from "../../text/plain.ts"
import { counted, day, shortPath } from "../../text/words.ts"

const PROBLEMS_SHOWN = 10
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
export const renderProblems = (page: Page, { problems, unknownRows }: Coverage): ReadonlyArray<string> => [
  ...problems
    .slice(0, PROBLEMS_SHOWN)
    .flatMap((problem) => [...page.paragraph(describe(problem)), `  ${oneLine(shortPath(problem.path))}`]),
  ...(problems.length > PROBLEMS_SHOWN
    ? page.paragraph(`And ${counted(problems.length - PROBLEMS_SHOWN, "more file")}: \`scan --json\` names them all.`)
    : []),
  ...(unknownRows > 0
    ? page.paragraph(`Passed over ${counted(unknownRows, "row")} of unknown type.`, { tone: "dim" })
    : []),
]

export const renderNoHistory = (page: Page, sources: ReadonlyArray<string>): ReadonlyArray<string> => [
  "No Claude Code sessions were found. Looked in:",
  ...sources.map((source) => `  ${oneLine(source)}`),
  ...page.paragraph("If they are elsewhere, set CLAUDE_CONFIG_DIR or run `vibesenpai scan --source DIR`."),
]
