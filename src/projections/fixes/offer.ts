// Every line of rules costs context in every later session, so few fixes are offered.

import { isPattern, matters } from "../findings/minor.ts"
import { isRepeat, occurrencesOf } from "../findings/repeat.ts"
import type { ChosenFix } from "./choose.ts"
import type { FixableFinding } from "./facts.ts"
import type { ListedFix } from "./fixes.ts"
import { STOP_HOOK } from "./setup.ts"

/** The user has asked for it or has it in place, so it stays listed whatever its merits. */
export const isBegun = ({ status }: ListedFix): boolean => status !== "waiting"

const findingsOf = (choices: ReadonlyArray<ChosenFix>): ReadonlyArray<FixableFinding> =>
  choices.map(({ finding }) => finding)

/** One slip makes no rule, and neither does what the agent was told already or a hook now enforces. */
const isWorthARule = ({ project, idea }: ListedFix, choices: ReadonlyArray<ChosenFix>): boolean => {
  const findings = findingsOf(choices)
  // The judge drafts a rule for a single finding only where it takes that for a preference or a fact.
  const lasts = findings
    .filter(matters)
    .some(({ lasting }) => lasting === "yes" || (lasting === "unknown" && idea._tag === "Drafted"))
  const wasIgnored = choices.filter(({ ignored }) => ignored !== undefined).length * 2 >= choices.length
  const isEnforced = (): boolean => findings.every(({ unchecked }) => unchecked) && project.presence().holds(STOP_HOOK)
  return (lasts || isPattern(findings)) && !wasIgnored && !isEnforced()
}

const LEAST_SHARE_OF_SESSIONS = 0.5

/** A general rule against a slip that the agent mends anyway is read in every session, and must help in many. */
const isCommon = ({ project, choices }: ListedFix): boolean => {
  const seen = occurrencesOf(findingsOf(choices))
  return isRepeat(seen) && seen.sessions >= project.facts.sessionCount * LEAST_SHARE_OF_SESSIONS
}

/** Whether a list offers a fix. One that it does not still shows with its findings, and can be applied from there. */
export const earnsItsPlace = (fix: ListedFix): boolean => {
  const { idea, choices } = fix
  const mattering = findingsOf(choices).filter(matters)
  if (mattering[0]?.method === "free") return idea._tag !== "KindRule" || isCommon(fix)
  switch (idea._tag) {
    case "Permission":
      return mattering.some(({ eludesPermission }) => !eludesPermission)
    case "Guard":
      return true
    case "StopHook":
      // It runs after every round that edits, which one check left out does not justify.
      return isRepeat(occurrencesOf(mattering)) || mattering.some(({ checkFailed }) => checkFailed)
    case "Drafted":
      return isWorthARule(fix, choices)
    case "Rule": {
      // A grouped finding is left with its own rule where the judge advised none, or the user had taken that up.
      const undecided = choices.filter(({ finding }) => !finding.cause || idea.offered.rule?.standing)
      return isWorthARule(fix, undecided)
    }
    case "KindRule":
      return false
  }
}
