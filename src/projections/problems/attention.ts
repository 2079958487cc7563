import { Kind } from "../../events/kinds.ts"
import type { Finding } from "../findings/merge.ts"
import { makeChooser, type Remedial } from "../fixes/choose.ts"
import type { History } from "../history.ts"

/** When the user last looked at each project's findings. The empty key stands for a look at all projects. */
export type LastLooks = ReadonlyMap<string, number>

const lastLookAt = (looks: LastLooks, project: string): number => Math.max(looks.get(project) ?? 0, looks.get("") ?? 0)

/** Nothing is new in a project that was never looked at: there, all of it would be. */
export const isNewSince = (looks: LastLooks, { project, foundAt }: Finding): boolean =>
  lastLookAt(looks, project) > 0 && foundAt > lastLookAt(looks, project)

/** Whether logging a look at these findings, of one project or of all, would change what counts as new. */
export const isLookNews = (looks: LastLooks, findings: ReadonlyArray<Finding>, project = ""): boolean =>
  lastLookAt(looks, project) === 0 || findings.some((finding) => isNewSince(looks, finding))

/** One problem: a finding, and the earlier ones that repeat it. */
export interface Problem {
  readonly place: "repeats" | "new" | Kind
  readonly findings: readonly [Finding, ...Array<Finding>]
}

const PLACES: ReadonlyArray<Problem["place"]> = ["repeats", "new", ...Kind.literals]

/**
 * What a finding shares with those that repeat it: one fix, made for them. Two misreadings are not one problem for
 * having their kind's general rule in common, though two refused edits are.
 */
const likenessOf = (finding: Finding, remedial: Remedial | undefined): string => {
  if (finding.method === "free") return `${finding.kind} ${remedial?.key}`
  return remedial && remedial._tag !== "KindRule" ? `${finding.project} ${remedial.key}` : finding.id
}

/**
 * What repeats, then what is new, then the rest by kind. `findings` come newest first. A mistake in the work outranks
 * one in handling tools, however often that one happens, and a repeat that no fix answers is not put first.
 */
export const byAttention = (
  history: History,
  findings: ReadonlyArray<Finding>,
  looks: LastLooks,
): ReadonlyArray<Problem> => {
  const { choose } = makeChooser(history)
  const groups = new Map<string, { readonly hasFix: boolean; readonly alike: [Finding, ...Array<Finding>] }>()
  for (const finding of findings) {
    const remedial = choose(finding, undefined)?.remedial
    const likeness = likenessOf(finding, remedial)
    if (!groups.get(likeness)?.alike.push(finding))
      groups.set(likeness, { hasFix: remedial !== undefined, alike: [finding] })
  }
  const isMechanical = ({ findings: [{ method }] }: Problem): number => Number(method === "free")
  return Array.from(groups.values(), ({ hasFix, alike }): Problem => {
    const place = hasFix && alike.length > 1 ? "repeats" : isNewSince(looks, alike[0]) ? "new" : alike[0].kind
    return { place, findings: alike }
  }).sort(
    (a, b) =>
      PLACES.indexOf(a.place) - PLACES.indexOf(b.place) ||
      isMechanical(a) - isMechanical(b) ||
      b.findings.length - a.findings.length,
  )
}
