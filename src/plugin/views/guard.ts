// What every surface says about a guard, beyond what it says of any fix.

import { fileName } from "../../events/paths.ts"
import type { Backtest, FixSummary, Outcome } from "../../projections/fixes/fix.ts"
import type { GuardFlag } from "../../projections/guards/placed-guards.ts"
import { hint } from "../hints/hint.ts"
import { counted, shortId } from "./words.ts"

const FLAGS: Readonly<Record<GuardFlag, string>> = {
  rule_gone: "Its rule has been edited or deleted, and it still enforces the old one. Take it out",
  rule_unread:
    "Its rule's file has changed, and the judge has yet to read it again. If you edited or deleted the rule, take the guard out",
  check_changed:
    "Its rule is now checked in another way, or not at all, and it still enforces the old check. Take it out",
  check_wrong: "You or the judge found that its check misreads the rule, and it still enforces that check. Take it out",
  rule_stale: "Its rule names a script or path that is gone. Change that line, and take the guard out",
  rule_unknown: "It stops nothing, since the log has no rule for it. Take it out",
}

/** Why a guard in place needs the user, and what to do. */
export const describeFlag = ({ id, guard }: Pick<FixSummary, "id" | "guard">): string | undefined =>
  guard?.flag ? `${FLAGS[guard.flag]}: ${hint(`fix undo ${shortId(id)}`)}.` : undefined

export const describeGuardedRule = ({ guard }: Pick<FixSummary, "guard">): string | undefined => {
  if (!guard?.rule) return undefined
  const { text, file, line } = guard.rule
  return guard.flag
    ? `The rule, from ${fileName(file)}, was “${text}”`
    : `A hook tells the agent your rule at ${fileName(file)}:${line}, and asks you if the same call comes again.`
}

/** `Would have stopped these 8 and none of the other 9 chances.` */
export const describeGuardBacktest = ({ caught, others, letThrough = 0 }: Backtest): string => {
  const setAside = "withdrawn or not confirmed"
  const these = caught === 1 ? "this one" : `these ${caught}`
  const stopped = caught === 0 ? `${counted(others, "break")} that ${others === 1 ? "was" : "were"} ${setAside}` : these
  const rest = letThrough === 1 ? " and not the one other chance" : ` and none of the other ${letThrough} chances`
  if (caught === 0 || others === 0) return `Would have stopped ${stopped}${letThrough === 0 ? "" : rest}.`
  const more = `${others} more that ${others === 1 ? "was" : "were"} ${setAside}`
  return `Would have stopped ${these},${letThrough === 0 ? ` and ${more}` : ` ${more},${rest}`}.`
}

/** `Stopped 6 times; the agent complied 5.` Nothing for another type of fix. */
export const describeGuardStops = ({ stopped, complied = 0 }: Outcome): string | undefined => {
  if (stopped === undefined) return undefined
  if (stopped === 0) return "It has stopped no call yet."
  if (stopped === 1) return `Stopped once; the agent ${complied === 1 ? "complied" : "has not complied"}.`
  return `Stopped ${stopped} times; the agent complied ${complied}.`
}
