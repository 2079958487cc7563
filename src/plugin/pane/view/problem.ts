import { inFull, isFinding } from "../../../projections/findings/listed.ts"
import { type Find, isNewSince } from "../../../projections/problems/last-looks.ts"
import { lastAtOf, type Problem } from "../../../projections/problems/problem.ts"
import type { OutlinedProblem } from "../../../projections/queries/outline.ts"
import { type ProblemView, problemView } from "../../../projections/queries/problem-view.ts"
import { ANSWERED } from "../../views/finding.ts"
import { describeNoFix, describeToll, describeWhere } from "../../views/problem.ts"
import { counted, grouped, joined } from "../../views/words.ts"
import type { Block, Screen } from "../reply.ts"
import type { Opened } from "../request.ts"
import { answerButtons, groupButtons } from "./answers.ts"
import { line, quoted, section, spaced } from "./blocks.ts"
import type { PaneContext } from "./context.ts"
import { conversationBlocks, evidenceBlocks, findingCards } from "./evidence.ts"
import { fixBlocks, fixButtons, hookToCopy } from "./fix.ts"
import { backTo, shortDay, stepButtons } from "./lists.ts"

/** A problem of one finding has no list to choose from, so it opens with that finding's conversation. */
export const openProblem = ({ id, only }: OutlinedProblem): Opened => ({
  type: "problem",
  id,
  finding: only,
})

/** `New`, or `2 new` if it was there at the last look too. */
export const newMark = ({ lastLooks }: PaneContext, findings: ReadonlyArray<Find>): string | undefined => {
  const fresh = findings.filter((finding) => isNewSince(lastLooks, finding)).length
  return fresh === 0 ? undefined : fresh === findings.length ? "New" : `${grouped(fresh)} new`
}

const fixSection = (context: PaneContext, view: ProblemView): ReadonlyArray<Block> =>
  section("Fix", [
    ...(view.fix ? fixBlocks(context, view.fix) : [line(describeNoFix(view), "dim")]),
    ...(view.isQuietSinceFix ? [line("It has not happened since this fix.", "good")] : []),
  ])

export const problemScreen = (context: PaneContext, problem: Problem, opened: Opened): Screen => {
  const { problems, findings, conversation } = context
  const [lead] = problem.findings
  const view = problemView(problem, findings.load)
  const index = problems.findIndex(({ id }) => id === problem.id)
  // A problem that is off the list was worked out as if its findings had no answers.
  const members = index < 0 ? findings.withIds(problem.findings.map(({ id }) => id)) : problem.findings
  const answer = members[0]?.answer
  const lastDay = shortDay(context, lastAtOf(problem.findings))
  const isAlone = opened.finding !== undefined
  const count = counted(problem.times, isFinding(lead) ? "finding" : "prompt")
  return {
    id: `problem ${problem.id} ${opened.page ?? 0}`,
    from: `problem ${problem.id}`,
    body: spaced([
      [
        line(view.title, "bold"),
        line(describeToll(view), "plain", { mark: answer ? ANSWERED[answer] : newMark(context, problem.findings) }),
        line(
          joined(view.label, describeWhere(view), lastDay && (view.times > 1 ? `last on ${lastDay}` : lastDay)),
          "dim",
        ),
      ],
      isAlone ? evidenceBlocks(inFull(lead, findings.load), conversation.length > 0) : [],
      isAlone || view.words === null
        ? []
        : [line("You said", "dim"), line(quoted(view.words), "bold", { lead: "  ", maxLines: 4 })],
      fixSection(context, view),
      isAlone
        ? section("Conversation", conversationBlocks(conversation))
        : section(`Evidence: ${count}`, findingCards(context, members, opened)),
      hookToCopy(view.fix),
    ]),
    buttons: [
      backTo(null),
      ...(index < 0 ? [] : fixButtons(view.fix, opened)),
      ...answerButtons(problem.id, answer !== undefined, null),
      ...groupButtons(lead, false, null),
      ...stepButtons(problems, index, openProblem),
    ],
  }
}
