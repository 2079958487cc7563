import { allUnderPreset } from "../findings/presets.ts"
import type { FixableFinding } from "../fixes/facts.ts"
import { type ListedFix, listFixes } from "../fixes/fixes.ts"
import { byAttention, type LastLooks, type Problem } from "../problems/attention.ts"
import type { Findings } from "./findings-model.ts"
import type { InsightsQuery } from "./insights.ts"

/** A project's findings and fixes, grouped and counted. Each is only an entry, so that a page loads just its own. */
export interface Overview {
  /** Those with no answer. */
  readonly open: ReadonlyArray<FixableFinding>
  readonly problems: ReadonlyArray<Problem>
  readonly answered: ReadonlyArray<FixableFinding>
  readonly fixes: ReadonlyArray<ListedFix>
}

export const overviewOf = (
  findings: Findings,
  { project, current, preset }: InsightsQuery,
  looks: LastLooks,
): Overview => {
  const shown = allUnderPreset(findings.listed(project), preset)
  const open = shown.filter(({ answer }) => !answer)
  return {
    open,
    problems: byAttention(findings.choose, open, looks),
    answered: shown.filter(({ answer }) => answer),
    fixes: listFixes(findings, shown, current),
  }
}
