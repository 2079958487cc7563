import { isRepeat, type Occurrences, occurrencesOf } from "../../projections/findings/repeat.ts"
import type { FixSummary } from "../../projections/fixes/fix.ts"
import type { FindingView } from "../../projections/queries/insights.ts"
import { counted, projectName } from "./words.ts"

/** `4 times in 3 sessions` */
export const describeRepeats = ({ times, sessions }: Occurrences): string =>
  times === 1 ? "Once" : `${counted(times, "time")} in ${counted(sessions, "session")}`

/** The project's name, or `3 projects`. */
export const describeProjects = (findings: ReadonlyArray<{ readonly project: string }>): string => {
  const [first = "", ...others] = new Set(findings.map(({ project }) => project))
  return others.length === 0 ? projectName(first) : counted(others.length + 1, "project")
}

/** Findings that one fix answers, and that came back. */
interface Repeat extends Occurrences {
  readonly fix: FixSummary
  readonly findings: ReadonlyArray<FindingView>
}

/** In the pane's order: mistakes in the work before those in handling tools, then the most frequent first. */
export const repeatsAmong = (findings: ReadonlyArray<FindingView>): ReadonlyArray<Repeat> => {
  const byFix = new Map<string, { readonly fix: FixSummary; readonly findings: Array<FindingView> }>()
  for (const finding of findings) {
    const { fix, method, kind, project } = finding
    // Two misreadings are not one problem for sharing their kind's general rule, though two refused edits are.
    if (fix === null || (fix.origin === "kind" && method === "model")) continue
    // How an agent handles its tools is the same problem in every project.
    const key = method === "free" ? `${kind} ${fix.text}` : `${project} ${fix.id}`
    const group = byFix.get(key) ?? { fix, findings: [] }
    group.findings.push(finding)
    byFix.set(key, group)
  }
  const isMechanical = ({ findings }: Repeat): number => Number(findings[0]?.method === "free")
  return Array.from(byFix.values(), (group): Repeat => ({ ...group, ...occurrencesOf(group.findings) }))
    .filter(isRepeat)
    .sort((a, b) => isMechanical(a) - isMechanical(b) || b.times - a.times)
}
