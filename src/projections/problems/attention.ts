import { Kind } from "../../events/kinds.ts"
import type { ListedFinding } from "../findings/listed.ts"
import { isRepeat, occurrencesOf } from "../findings/repeat.ts"
import type { Choose } from "../fixes/choose.ts"
import { memo } from "../memo.ts"

/** When the user last looked at each project's findings. The empty key stands for a look at all projects. */
export type LastLooks = ReadonlyMap<string, number>

const lastLookAt = (looks: LastLooks, project: string): number => Math.max(looks.get(project) ?? 0, looks.get("") ?? 0)

/** Nothing is new in a project that was never looked at: there, all of it would be. */
export const isNewSince = (looks: LastLooks, { project, foundAt }: ListedFinding): boolean => {
  const lookedAt = lastLookAt(looks, project)
  return lookedAt > 0 && foundAt > lookedAt
}

/** Whether logging a look at these findings, of one project or of all, would change what counts as new. */
export const isLookNews = (looks: LastLooks, findings: ReadonlyArray<ListedFinding>, project = ""): boolean =>
  lastLookAt(looks, project) === 0 || findings.some((finding) => isNewSince(looks, finding))

/** One problem: a finding, and the earlier ones like it. */
export interface Problem {
  readonly place: "repeats" | "new" | Kind
  readonly findings: readonly [ListedFinding, ...Array<ListedFinding>]
}

const PLACES: ReadonlyArray<Problem["place"]> = ["repeats", "new", ...Kind.literals]

interface Group {
  readonly hasFix: boolean
  readonly alike: [ListedFinding, ...Array<ListedFinding>]
}

/**
 * Findings are alike if one fix was made for them. Two misreadings are not one problem for having their kind's general
 * rule in common, though two refused edits are, even in different projects.
 */
const groupsOf = (choose: Choose, findings: ReadonlyArray<ListedFinding>): ReadonlyArray<Group> => {
  const groups: Array<Group> = []
  const ofKind = memo((_: Kind) => new Map<string | undefined, Group>())
  const ofProject = memo((_: string) => new Map<string | undefined, Group>())
  for (const finding of findings) {
    const idea = choose(finding)?.idea
    const hasOwnFix = idea !== undefined && idea._tag !== "KindRule"
    const byKey = finding.method === "free" ? ofKind(finding.kind) : hasOwnFix ? ofProject(finding.project) : undefined
    if (byKey?.get(idea?.key)?.alike.push(finding)) continue
    const group: Group = { hasFix: idea !== undefined, alike: [finding] }
    byKey?.set(idea?.key, group)
    groups.push(group)
  }
  return groups
}

/**
 * What repeats, then what is new, then the rest by kind. `findings` come newest first. A mistake in the work outranks
 * one in handling tools, however often that one happens, and a repeat that no fix answers is not put first.
 */
export const byAttention = (
  choose: Choose,
  findings: ReadonlyArray<ListedFinding>,
  looks: LastLooks,
): ReadonlyArray<Problem> =>
  groupsOf(choose, findings)
    .map(({ hasFix, alike }) => {
      const [newest] = alike
      const repeats = hasFix && isRepeat(occurrencesOf(alike))
      const place: Problem["place"] = repeats ? "repeats" : isNewSince(looks, newest) ? "new" : newest.kind
      return { place, findings: alike, rank: PLACES.indexOf(place) * 2 + Number(newest.method === "free") }
    })
    .sort((a, b) => a.rank - b.rank || b.findings.length - a.findings.length)
