import type { Finding } from "../findings/merge.ts"
import { ruleGlobs, ruleLine } from "./remedy.ts"
import { saySame, type Wording, wordingOf } from "./wording.ts"

export interface Proposal {
  readonly finding: Finding
  readonly rule: string
  readonly paths: ReadonlyArray<string>
  readonly wording: Wording
}

/** Rules that ask for the same thing, oldest first. */
export type RuleGroup = readonly [Proposal, ...Array<Proposal>]

/**
 * Groups one project's rules, by finding. They join in the order found, so a new finding never moves an old one, and
 * each must match half of its group, so a chain of near misses does not tie different rules together.
 */
export const ruleGroups = (findings: ReadonlyArray<Finding>): ReadonlyMap<string, RuleGroup> => {
  const groups: Array<[Proposal, ...Array<Proposal>]> = []
  const ofFinding = new Map<string, RuleGroup>()
  for (const finding of findings.toSorted((a, b) => a.foundAt - b.foundAt || a.at - b.at || (a.id < b.id ? -1 : 1))) {
    const rule = ruleLine(finding.remedy)
    if (rule === undefined) continue
    const proposal = {
      finding,
      rule,
      paths: ruleGlobs(finding.remedy),
      wording: wordingOf(rule, finding.remedy?.topic),
    }
    const isLike = (other: Proposal): boolean => other.rule === rule || saySame(other.wording, proposal.wording)
    const joined = groups.find((group) => group.slice(0, 6).filter(isLike).length * 2 >= Math.min(group.length, 6))
    const group: [Proposal, ...Array<Proposal>] = joined ?? [proposal]
    if (joined) joined.push(proposal)
    else groups.push(group)
    ofFinding.set(finding.id, group)
  }
  return ofFinding
}
