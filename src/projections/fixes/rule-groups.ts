import type { Finding } from "../findings/merge.ts"
import { ruleGlobs, ruleLine } from "./remedy.ts"
import { makeWordingIndex, saySame, type Wording, wordingOf } from "./wording.ts"

export interface Proposal {
  readonly finding: Finding
  readonly rule: string
  readonly paths: ReadonlyArray<string>
  readonly wording: Wording
}

/** Rules that ask for the same thing, oldest first. */
export type RuleGroup = readonly [Proposal, ...Array<Proposal>]
type GrowingGroup = [Proposal, ...Array<Proposal>]

/** A rule is compared with the first few of a group, however large that grows. */
const COMPARED = 5

/** The same words about `docs/**` and about `src/**` are two rules. */
const mayShareFiles = (a: Proposal, b: Proposal): boolean => {
  const folders = ({ paths }: Proposal): ReadonlyArray<string> =>
    paths.length === 0 ? [""] : paths.map((glob) => glob.replace(/(?<!\\)[*{[].*/, ""))
  return folders(a).some((one) => folders(b).some((other) => one.startsWith(other) || other.startsWith(one)))
}

const areAlike = (a: Proposal, b: Proposal): boolean =>
  a.rule === b.rule || (saySame(a.wording, b.wording) && mayShareFiles(a, b))

/**
 * Groups one project's rules, by finding. They join in the order found, so a new finding never moves an old one, and
 * each must match half of its group, so a chain of near misses does not tie different rules together.
 */
export const ruleGroups = (findings: ReadonlyArray<Finding>): ReadonlyMap<string, RuleGroup> => {
  const groups = makeWordingIndex<GrowingGroup>()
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
    const joined = groups.near(proposal.wording, 0.25).find((group) => {
      const compared = group.slice(0, COMPARED)
      return compared.filter((other) => areAlike(other, proposal)).length * 2 >= compared.length
    })
    const group: GrowingGroup = joined ?? [proposal]
    if (joined) joined.push(proposal)
    else groups.add(proposal.wording, group)
    ofFinding.set(finding.id, group)
  }
  return ofFinding
}
