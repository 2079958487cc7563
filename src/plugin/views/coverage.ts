// What every surface says about how much was read, what could not be, and the rebuilds of the prompt cache.

import type { RebuildTotals } from "../../projections/findings/rebuilds.ts"
import type { Coverage, FileProblem } from "../../projections/queries/coverage.ts"
import type { RebuildView } from "../../projections/queries/insights.ts"
import { hint } from "../hints/hint.ts"
import { compact, counted, day, grouped, span } from "./words.ts"

/** `, 1 Mar 2026 to 9 Mar 2026`, to end a sentence with. */
export const periodOf = ({ from, to }: Coverage): string => {
  if (from === null || to === null) return ""
  return day(from) === day(to) ? `, ${day(from)}` : `, ${day(from)} to ${day(to)}`
}

export const describeJudgedShare = ({ sessions, judged, pending }: Coverage): string => {
  if (pending > 0)
    return `The judge has begun on ${grouped(judged)} of them, and has yet to weigh or group some of what it found.`
  return judged === sessions
    ? `The judge has looked at ${sessions === 1 ? "it" : "all of them"}.`
    : `The judge has looked at ${grouped(judged)} of them, and only the free checks at the rest.`
}

export const describeUnreadFiles = (files: number): string =>
  `${counted(files, "file")} could not be read in full: ${hint("scan")} says which.`

const WHY_SKIPPED = { broken: "not a valid row", oversized: "over 64 MB" }

export const describeFileProblem = ({ skippedLines, firstSkipped, unreadable }: FileProblem): string => {
  if (unreadable !== null) return `Could not be read (${unreadable.split(",", 1)[0]})`
  if (skippedLines === 0) return "The last line is half written, and will be read once it is whole"
  const named = firstSkipped.map(({ line, why }) => `line ${line}: ${WHY_SKIPPED[why]}`)
  return `Skipped ${counted(skippedLines, "line")} (${named.join("; ")}${skippedLines > named.length ? "; …" : ""})`
}

export const rebuildCause = ({ modelChanged, pauseMs }: RebuildView): string =>
  modelChanged ? "a change of model" : `a pause of ${span(pauseMs)}`

export const describeRebuilds = ({ times, tokens, afterPause, afterModelChange }: RebuildTotals): string => {
  const causes = [
    afterPause > 0 && `${afterPause} after a pause of over 5 minutes`,
    afterModelChange > 0 && `${afterModelChange} after a change of model`,
  ].filter(Boolean)
  const summary = `The prompt cache was rebuilt ${counted(times, "time")}, writing ${compact(tokens)} tokens again`
  return `${summary}${causes.length > 0 ? `: ${causes.join(", ")}` : ""}.`
}
