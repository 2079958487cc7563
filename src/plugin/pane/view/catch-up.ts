import type { CatchUpProgress } from "../../../projections/jobs/catch-up.ts"
import { tokensLeft } from "../../../projections/jobs/due.ts"
import type { Block } from "../reply.ts"
import { line, meter } from "./blocks.ts"
import type { PaneContext } from "./context.ts"

const whatComesNext = (
  { status, now, isRunning }: PaneContext,
  { read, tokensNeeded }: CatchUpProgress,
): string | undefined => {
  const { holder, failures } = status.jobs.judge
  if (holder && isRunning(holder)) return "Problems appear here as it reads. You can keep working."
  // A failing job has a line of its own.
  if (failures.length > 0) return undefined
  if (!status.noticeShown) return "It starts once a session has shown you its notice."
  if (tokensLeft(status, now) < tokensNeeded) return "Too few tokens are left for a pass today."
  return `It ${read > 0 ? "goes on" : "starts"} when the agent next finishes a turn.`
}

/** While the judge has past sessions left to read, the list of problems is not yet the whole story. */
export const catchUpBlocks = (context: PaneContext): ReadonlyArray<Block> => {
  const { catchUp } = context
  if (!catchUp || catchUp.left === 0) return []
  const { read, left } = catchUp
  const next = whatComesNext(context, catchUp)
  return [meter("Sessions judged", read, read + left), ...(next ? [line(next, "dim")] : [])]
}
