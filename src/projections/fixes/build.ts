import type { Finding } from "../findings/merge.ts"
import type { History } from "../history.ts"
import type { Remedial, Survey } from "./choose.ts"
import { type Backtest, type Change, RULES_FILE, SETTINGS_FILE, scopedFileEnding } from "./fix.ts"
import { backtestOf, entriesOf, type Guard } from "./guards.ts"
import { kindRule } from "./kind-fixes.ts"
import type { Presence } from "./presence.ts"
import type { Proposal } from "./rule-groups.ts"
import { STOP_HOOK } from "./setup.ts"
import { CHECK_PLACEHOLDER, stopHookText } from "./stop-hook.ts"
import { wordingOf } from "./wording.ts"

export interface Built {
  readonly change: Change
  readonly title: string
  readonly presence: Presence
  /** The findings that it is meant to prevent, whatever a view's filters, and even if one now shows a stronger fix. */
  readonly prevents: ReadonlyArray<Finding>
  readonly backtest?: Backtest
  readonly caveat?: string | undefined
}

const GLOBS_IN_A_TITLE = 2

const buildGuard = (
  history: History,
  guard: Guard,
  { project, sessions, evidence, guards, presence }: Survey,
): Built | undefined => {
  const { type, subject } = guard
  const entry = guard.entryIn(project)
  if (entry === undefined) return undefined
  const prevents = evidence().filter(
    ({ id }) => guards().get(id)?.subject === subject && guards().get(id)?.type === type,
  )
  // Oldest first, so that a new finding does not change the entries.
  const local = prevents.flatMap(({ id }) => guards().get(id) ?? []).reverse()
  const entries = entriesOf(entry, local, project)
  return {
    change: { type, file: SETTINGS_FILE, text: entries.join(", "), entries, paths: [] },
    title: type === "path_guard" ? `Ask before editing ${subject}` : `Ask before ${subject}`,
    presence: presence.ofGuard(entries),
    prevents,
    backtest: backtestOf(history.calls, { project, sessions: sessions() }, entries, {
      guards: local,
      probes: [guard, ...local].map(({ probe }) => probe),
    }),
    caveat: type === "path_guard" ? "Shell writes (>, sed -i, cp, rm) get past it." : undefined,
  }
}

const plainRule = (text: string): Change => ({ type: "rule", file: RULES_FILE, text, entries: [], paths: [] })

const scopedRule = ({ rule, paths, finding }: Proposal): Change => {
  const topic = (finding.remedy?.topic?.toLowerCase().match(/[a-z\d]{1,16}/g) ?? []).slice(0, 4)
  const file = [RULES_FILE.replace(".md", ""), ...topic].join("-") + scopedFileEnding(rule)
  return { type: "scoped_rule", file, text: rule, entries: [], paths }
}

/** The exact change that a remedial amounts to in a project, and what is known of it there. */
export const build = (history: History, remedial: Remedial, survey: Survey): Built | undefined => {
  switch (remedial._tag) {
    case "Guard":
      return buildGuard(history, remedial.guard, survey)
    case "Rule": {
      const { rule, paths, wording } = remedial.proposal
      const scope = paths.length > GLOBS_IN_A_TITLE ? `${paths[0]} and ${paths.length - 1} more` : paths.join(" and ")
      return {
        change: paths.length === 0 ? plainRule(rule) : scopedRule(remedial.proposal),
        title: paths.length === 0 ? "Add a rule" : `Add a rule for ${scope}`,
        presence: survey.presence.ofRule(rule, wording),
        prevents: remedial.group.map(({ finding }) => finding),
      }
    }
    case "StopHook": {
      const check = survey.check()
      return {
        change: {
          type: "stop_hook",
          file: SETTINGS_FILE,
          text: stopHookText(check ?? CHECK_PLACEHOLDER),
          entries: [],
          paths: [],
        },
        title: `Run ${check ?? "your check"} before the agent stops`,
        presence: survey.presence.ofGuard([STOP_HOOK]),
        prevents: survey.evidence().filter(({ remedy }) => remedy?.unchecked),
        caveat:
          check === undefined
            ? `No session here ran a whole check, so put yours in place of ${CHECK_PLACEHOLDER}.`
            : undefined,
      }
    }
    case "KindRule":
      return {
        change: plainRule(remedial.rule),
        title: "Add a general rule",
        presence: survey.presence.ofRule(remedial.rule, wordingOf(remedial.rule)),
        prevents: survey.evidence().filter((finding) => kindRule(finding) === remedial.rule),
      }
  }
}
