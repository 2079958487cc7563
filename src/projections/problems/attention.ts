import { Kind } from "../../events/kinds.ts"
import type { ListedFinding } from "../findings/listed.ts"
import { isRepeat, occurrencesOf } from "../findings/repeat.ts"
import type { Choose, FixIdea } from "../fixes/choose.ts"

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

/**
 * What a finding shares with those like it: one fix, made for them. Two misreadings are not one problem for having
 * their kind's general rule in common, though two refused edits are.
 */
const likenessOf = (finding: ListedFinding, idea: FixIdea | undefined): string => {
  if (finding.method === "free") return `${finding.kind} ${idea?.key}`
  return idea && idea._tag !== "KindRule" ? `${finding.project} ${idea.key}` : finding.id
}

/**
 * What repeats, then what is new, then the rest by kind. `findings` come newest first. A mistake in the work outranks
 * one in handling tools, however often that one happens, and a repeat that no fix answers is not put first.
 */
export const byAttention = (
  choose: Choose,
  findings: ReadonlyArray<ListedFinding>,
  looks: LastLooks,
): ReadonlyArray<Problem> => {
  const groups = new Map<
    string,
    { readonly hasFix: boolean; readonly alike: [ListedFinding, ...Array<ListedFinding>] }
  >()
  for (const finding of findings) {
    const idea = choose(finding)?.idea
    const likeness = likenessOf(finding, idea)
    if (!groups.get(likeness)?.alike.push(finding))
      groups.set(likeness, { hasFix: idea !== undefined, alike: [finding] })
  }
  return Array.from(groups.values(), ({ hasFix, alike }) => {
    const [newest] = alike
    const repeats = hasFix && isRepeat(occurrencesOf(alike))
    const place: Problem["place"] = repeats ? "repeats" : isNewSince(looks, newest) ? "new" : newest.kind
    return { place, findings: alike, rank: PLACES.indexOf(place) * 2 + Number(newest.method === "free") }
  }).sort((a, b) => a.rank - b.rank || b.findings.length - a.findings.length)
}
