import { Kind } from "../../events/kinds.ts"
import { makeChooser } from "../fixes/choose.ts"
import type { History } from "../history.ts"
import type { Finding } from "./merge.ts"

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
 * Findings repeat each other when one fix, made for them, answers them all. That two misreadings share their kind's
 * general rule does not make them one problem, though two refused edits are.
 */
const problemNamer = (history: History): ((finding: Finding) => string) => {
  const { choose } = makeChooser(history)
  return (finding) => {
    const remedial = choose(finding, undefined)?.remedial
    if (finding.method === "free") return `${finding.kind} ${remedial?.key}`
    return remedial && remedial._tag !== "KindRule" ? `${finding.project} ${remedial.key}` : finding.id
  }
}

/**
 * What repeats, then what is new, then the rest by kind. `findings` come newest first. A mistake in the work outranks
 * one in handling tools, however often that one happens.
 */
export const byAttention = (
  history: History,
  findings: ReadonlyArray<Finding>,
  looks: LastLooks,
): ReadonlyArray<Problem> => {
  const problemOf = problemNamer(history)
  const groups = new Map<string, [Finding, ...Array<Finding>]>()
  for (const finding of findings) {
    const key = problemOf(finding)
    if (!groups.get(key)?.push(finding)) groups.set(key, [finding])
  }
  const isMechanical = ({ findings: [{ method }] }: Problem): number => Number(method === "free")
  return Array.from(groups.values(), (group): Problem => {
    const place = group.length > 1 ? "repeats" : isNewSince(looks, group[0]) ? "new" : group[0].kind
    return { place, findings: group }
  }).sort(
    (a, b) =>
      PLACES.indexOf(a.place) - PLACES.indexOf(b.place) ||
      isMechanical(a) - isMechanical(b) ||
      b.findings.length - a.findings.length,
  )
}
