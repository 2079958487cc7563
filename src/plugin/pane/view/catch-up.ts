import { tokensLeft } from "../../../projections/jobs/due.ts"
import type { Block } from "../reply.ts"
import { line, meter } from "./blocks.ts"
import type { PaneContext } from "./context.ts"

const whatComesNext = ({ status, settings, now, isRunning }: PaneContext, hasBegun: boolean): string | undefined => {
  const { holder, failures } = status.jobs.judge
  if (holder && isRunning(holder)) return "Problems appear here as it reads. You can keep working."
  // A failing job has a line of its own.
  if (failures.length > 0) return undefined
  if (!status.noticeShown) return "It starts once a session has shown you its notice."
  if (tokensLeft(status, now) < settings["judge.minimumTokens"]) return "Today's tokens are spent. It goes on tomorrow."
  return `It ${hasBegun ? "goes on" : "starts"} when the agent next finishes a turn.`
}

/** While the judge has past sessions left to read, the list of problems is not yet the whole story. */
export const catchUpBlocks = (context: PaneContext): ReadonlyArray<Block> => {
  const { read = 0, left = 0 } = context.catchUp ?? {}
  if (left === 0) return []
  const next = whatComesNext(context, read > 0)
  return [meter("Sessions judged", read, read + left), ...(next ? [line(next, "dim")] : [])]
}
