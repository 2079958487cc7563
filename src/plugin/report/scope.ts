import { DIMENSIONS } from "../../projections/findings/presets.ts"
import type { Insights, InsightsQuery } from "../../projections/queries/insights.ts"
import { counted, day, grouped } from "../views/words.ts"

const judgedShare = ({ sessions, judged }: Insights["coverage"]): string => {
  if (sessions === 0) return "No session that has been read falls within it."
  if (judged === 0) return "The judge has read none of them, so only the free checks have looked."
  return judged === sessions
    ? `The judge has looked at ${sessions === 1 ? "it" : "all of them"}.`
    : `The judge has looked at ${grouped(judged)} of them, and only the free checks at the rest.`
}

/** What a reader needs to know to weigh the counts. It names no file, as a file may be another project's. */
export const scopeOf = (
  { coverage, beyondPreset, preset }: Insights,
  { since, kind, asOf }: InsightsQuery & { readonly asOf?: number | undefined },
  cutShort: number,
): ReadonlyArray<string> =>
  [
    judgedShare(coverage),
    kind !== undefined && `Only one kind is included: ${DIMENSIONS[kind].label.toLowerCase()}.`,
    since !== undefined && `Only what happened since ${day(since)} is included.`,
    asOf !== undefined && `It shows what was known on ${day(asOf)}.`,
    beyondPreset > 0 && `The ${preset} preset leaves out ${counted(beyondPreset, "finding")} of other kinds.`,
    coverage.skippedLines > 0 && `${counted(coverage.skippedLines, "transcript line")} could not be read.`,
    cutShort > 0 &&
      `To be quick, it has only the quotes of ${counted(cutShort, "conversation")}: “vibesenpai report” in a shell writes them all.`,
  ].filter((sentence) => sentence !== false)
