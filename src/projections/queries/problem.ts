// Finds one problem by an id that some list showed.
import type { ProblemId } from "../../events/ids.ts"
import { inFull } from "../findings/listed.ts"
import { listProblems, type ProblemSources } from "../problems/list.ts"
import type { Problem } from "../problems/problem.ts"
import type { Query } from "../store/store.ts"
import { askFindings, type Findings } from "./findings-model.ts"
import { type FindingView, findingView, type InsightsQuery } from "./insights.ts"
import { type ProblemView, problemView } from "./problem-view.ts"

/** One problem as its list has it. If no list has it under this preset or with its answers, as it would be there. */
export const problemWithId = (findings: Findings, id: ProblemId, { preset }: InsightsQuery): Problem | undefined => {
  const members = findings.inProblem(id)
  const unanswered = members.map((finding) => ({ ...finding, answer: undefined }))
  const listed = (among: typeof members, under: typeof preset): Problem | undefined => {
    const sources: ProblemSources = { ...findings, around: () => among }
    return listProblems(sources, { preset: under }).problems[0]
  }
  return listed(members, preset) ?? listed(members, "all") ?? listed(unanswered, "all")
}

export interface ProblemWithEvidence {
  readonly problem: ProblemView
  /** Its findings or prompts, newest first and the minor ones last. The fix is the problem's, so they carry none. */
  readonly evidence: ReadonlyArray<FindingView>
}

export const readProblem = (id: ProblemId, query: InsightsQuery): Query<ProblemWithEvidence | undefined> =>
  askFindings((findings) => {
    const problem = problemWithId(findings, id, query)
    const answers = new Map(findings.inProblem(id).map((finding) => [finding.id, finding.answer]))
    return (
      problem && {
        problem: problemView(problem, findings.load),
        evidence: problem.findings.map((finding) =>
          findingView({ ...inFull(finding, findings.load), answer: answers.get(finding.id) }, undefined),
        ),
      }
    )
  })
