// What the Problems tab says when it has none to list.
import { hint } from "../../hints/hint.ts"
import type { Block } from "../reply.ts"
import { line, titled } from "./blocks.ts"
import type { PaneContext } from "./context.ts"

export const firstRun = ({ status, isRunning }: PaneContext): ReadonlyArray<Block> => {
  const { finishedAt, holder, launched, failures } = status.jobs.history
  if ((holder && isRunning(holder)) || launched) {
    return titled("Reading your history…", [line("Problems will appear here. You can keep working.")])
  }
  if (finishedAt === null && failures.length > 0) return [line("Nothing has been read yet.", "bold")]
  return titled(finishedAt === null ? "Nothing has been read yet." : "No sessions were found.", [
    line("Your sessions are read in the background each time the agent finishes a turn."),
    line(`To see a sample now, run ${hint("demo")}.`, "dim"),
  ])
}

export const noProblems = (context: PaneContext): ReadonlyArray<Block> => {
  const { project, answered } = context
  const isJudged = context.projects.sessionsIn(project).wasJudged
  const elsewhere = context.findings.listed().some((finding) => finding.project !== project && !finding.answer)
  const why = context.settings["judge.enabled"] ? "has not read them yet" : "is off"
  return [
    line(answered > 0 ? "No problems are left unanswered." : "No problems.", "bold"),
    ...(isJudged ? [] : [line(`Only the free checks have read these sessions: the judge ${why}. See Health.`)]),
    ...(project !== undefined && elsewhere ? [line("Other projects have findings.")] : []),
  ]
}
