// Runs the replay's evaluator over the session so far, and then over the call that is about to be made.
import { isSamePath } from "../../events/paths.ts"
import { projectOf, worktreeOf } from "../../pipeline/claude-code/transcripts/project.ts"
import type { RecentCall } from "../../pipeline/claude-code/transcripts/recent-calls.ts"
import type { Context } from "../../projections/checks/context.ts"
import { evaluatorOf, mayBreak, needsHistory, START } from "../../projections/checks/evaluator.ts"
import { runsOf } from "../../projections/checks/runs.ts"
import type { EditStep, Judgement, ShellStep, State } from "../../projections/checks/step.ts"
import type { Guarded } from "../../projections/guards/guarded.ts"
import { bestPast, worstPasts } from "../../projections/guards/unread-past.ts"
import { memo } from "../../projections/memo.ts"
import { type Checkouts, checkoutsOf } from "../../projections/sessions/checkouts.ts"
import { justFailed } from "./excuses.ts"
import { type GuardCall, pastOf, type SessionFiles } from "./guard-call.ts"

/** How far back a guard looks: a little, which settles most calls, and then as far as there is time for. */
export interface Reach {
  /** Of transcript to search. */
  readonly bytes: ReadonlyArray<number>
  /** Of commands to parse. */
  readonly characters: ReadonlyArray<number>
}

const REACH: Reach = { bytes: [300_000, 2_500_000], characters: [0, 600, 2000, 6000] }
/** What a command costs to parse besides its length. The bulk of a long one is text, which costs little. */
const COMMAND_COST = { least: 40, most: 1000 }

type Made = Pick<RecentCall, "deed" | "cwd"> & Partial<Pick<RecentCall, "failure" | "isDevelopers" | "ranAs">>
type CallStep = ShellStep | EditStep

/** What is done outside the project's checkouts is no step. */
const stepOf = ({ deed, cwd, failure, isDevelopers, ranAs }: Made, { locate }: Checkouts): CallStep | undefined => {
  const ending = failure ?? "ok"
  const place = locate(deed.kind === "shell" ? cwd : deed.path)
  if (place === undefined) return undefined
  return deed.kind === "shell"
    ? {
        kind: "shell",
        language: deed.language,
        command: deed.command,
        ending,
        checkout: place.top,
        isDevelopers,
        ranAs,
      }
    : { kind: "edit", path: place.below, ending, checkout: place.top }
}

/** The last steps whose commands come to so many characters. */
const latest = (steps: ReadonlyArray<CallStep>, characters: number): ReadonlyArray<CallStep> => {
  let left = characters
  const tooFar = steps.findLastIndex((step) => {
    if (step.kind === "shell") left -= COMMAND_COST.least + Math.min(step.command.length, COMMAND_COST.most)
    return left < 0
  })
  return steps.slice(tooFar + 1)
}

/** The break that a call would be. `undefined` if it is none, or if what could be read leaves that in doubt. */
export const breakBy = (
  { project, check, scripts, failing = [] }: Guarded,
  call: GuardCall,
  readFiles: () => SessionFiles,
  reach: Reach = REACH,
): Judgement | undefined => {
  const worktreeAt = memo((cwd: string) => {
    const worktree = worktreeOf(cwd)
    return worktree !== undefined && isSamePath(projectOf(worktree), project)
      ? [{ cwd, worktree, isSubagent: false }]
      : []
  })
  const checkoutsFor = (calls: ReadonlyArray<Made>): Checkouts =>
    checkoutsOf(project, [...new Set([call, ...calls].map(({ cwd }) => cwd))].flatMap(worktreeAt))
  let checkouts = checkoutsFor([])
  const step = stepOf(call, checkouts)
  if (step === undefined || !mayBreak(check, step)) return undefined

  const parsed = {
    bash: memo((line: string) => runsOf("bash", line)),
    powershell: memo((line: string) => runsOf("powershell", line)),
  }
  const context: Context = {
    scripts,
    failing,
    topOf: (path) => checkouts.locate(path)?.top,
    runsOf: (language, command) => parsed[language](command),
  }
  const evaluator = evaluatorOf(check, context)
  const breakAfter = (start: State, steps: ReadonlyArray<CallStep>, { take } = evaluator): Judgement | undefined => {
    const state = steps.reduce((before, each) => take(before, each).state, start)
    const { judgement } = take(state, step)
    return judgement?.verdict === "broken" ? judgement : undefined
  }

  if (!needsHistory(check)) {
    const found = breakAfter(START, [])
    if (!found || check._tag !== "RunInstead") return found
    const { own, others } = readFiles()
    const calls = own ? pastOf(call, own, others, reach.bytes[0] ?? 0).calls : []
    const excused = [...failing, ...justFailed(check, calls, context.runsOf)]
    return breakAfter(START, [], evaluatorOf(check, { ...context, failing: excused }))
  }

  const { own, others } = readFiles()
  if (own === undefined) return undefined
  for (const bytes of reach.bytes) {
    const { calls, isWhole } = pastOf(call, own, others, bytes)
    checkouts = checkoutsFor(calls)
    const all = calls.flatMap((each) => stepOf(each, checkouts) ?? []).filter(evaluator.bearsOn)
    const tops = [...new Set([project, step.checkout, ...all.map(({ checkout }) => checkout)])]
    let steps: ReadonlyArray<CallStep> = []
    for (const characters of reach.characters) {
      steps = latest(all, characters)
      if (isWhole && steps.length === all.length) return breakAfter(START, all)
      const certain = breakAfter(bestPast(check, tops), steps)
      if (certain || !worstPasts(tops).some((past) => breakAfter(past, steps))) return certain
      if (steps.length === all.length) break
    }
    if (steps.length < all.length) break
  }
  return undefined
}
