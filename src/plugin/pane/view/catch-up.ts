import { tokensLeft, tokensNeeded } from "../../../projections/jobs/due.ts"
import type { PendingWork } from "../../../projections/queries/hook-summary.ts"
import { hint } from "../../hints/hint.ts"
import type { Block } from "../reply.ts"
import { line, meter } from "./blocks.ts"
import type { PaneContext } from "./context.ts"

const whatComesNext = (
  { status, settings, now, isRunning }: PaneContext,
  { backlog }: PendingWork,
): string | undefined => {
  const { holder, failures, finishedAt } = status.jobs.judge
  if (holder && isRunning(holder)) return "Problems appear here as it reads. You can keep working."
  // A failing job has a line of its own.
  if (failures.length > 0) return undefined
  if (!status.noticeShown) return "It starts once a session has shown you its notice."
  if (tokensLeft(status, now) < tokensNeeded(settings, backlog.shortfall, now))
    return "Too few tokens are left for a pass today."
  return finishedAt === null
    ? "It starts when the agent next finishes a turn."
    : `It goes on after the agent's next turn. ${hint("judge status")} lists any that wait for another account.`
}

/** While the judge has past sessions left to read, the list of problems is not yet the whole story. */
export const catchUpBlocks = (context: PaneContext): ReadonlyArray<Block> => {
  const { judgeWork } = context
  if (!judgeWork || judgeWork.catchUp.left === 0) return []
  const { read, left } = judgeWork.catchUp
  const next = whatComesNext(context, judgeWork)
  return [meter("Sessions judged", read, read + left), ...(next ? [line(next, "dim")] : [])]
}
