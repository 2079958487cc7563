import type { FixApplied } from "../../events/fix-events.ts"
import { partsRunning, partsTouching } from "../calls/parts.ts"
import type { Finding } from "../findings/merge.ts"
import type { History } from "../history.ts"
import { backtestOf, loggedCalls } from "./backtest.ts"
import { isEvidence, type Remedial, type Survey } from "./choose.ts"
import { pathEntries, promptEntries } from "./claude-code/entries.ts"
import { stopperOf } from "./claude-code/permissions.ts"
import { CHECK_PLACEHOLDER, stopHookText } from "./claude-code/stop-hook.ts"
import { type Backtest, type Change, fixId, RULES_FILE, SETTINGS_FILE, scopedFileEnding } from "./fix.ts"
import type { Guard } from "./guards.ts"
import { kindRule } from "./kind-fixes.ts"
import type { Presence } from "./presence.ts"
import type { Proposal, RuleGroup } from "./rule-groups.ts"
import { OUTDATED_STOP_HOOK, STOP_HOOK } from "./setup.ts"
import { wordingOf } from "./wording.ts"

export interface Built {
  readonly change: Change
  readonly title: string
  readonly presence: Presence
  /** The findings that it is meant to prevent, whatever a view's filters, and even if one now shows a stronger fix. */
  readonly prevents: ReadonlyArray<Finding>
  /** What it lacks, where part of it is in place. */
  readonly missing?: ReadonlyArray<string>
  readonly backtest?: Backtest
  readonly caveat?: string | undefined
}

const GLOBS_IN_A_TITLE = 2

const buildGuard = (
  history: History,
  guard: Guard,
  survey: Survey,
  applied: FixApplied | undefined,
): Built | undefined => {
  const { project, sessions, evidence, guards, presence } = survey
  const { type, subject } = guard
  const prevents = evidence().filter(
    ({ id }) => guards().get(id)?.subject === subject && guards().get(id)?.type === type,
  )
  const local = prevents.flatMap(({ id }) => guards().get(id) ?? []).reverse()
  const cited = local.flatMap((each) => each.cited)
  const logged = [...new Set([guard, ...local].map(({ named }) => named))].flatMap((named) =>
    loggedCalls(
      history.calls,
      sessions(),
      type === "path_guard" ? partsTouching(named) : partsRunning(named.split(" ")),
    ),
  )
  const wanted =
    guard.type === "path_guard"
      ? pathEntries(guard, survey, cited, logged)
      : promptEntries(guard.words, survey.usesPowerShell() ? ["bash", "powershell"] : ["bash"], cited)
  const [plain] = wanted
  if (plain === undefined) return undefined
  // What was written stays part of the fix, so that an undo takes it out.
  const entries = [...new Set([...wanted, ...(applied?.added.filter(presence.holds) ?? [])])]
  const held = entries.filter(presence.holds)
  // The user's own entry is no fix where every cited call gets past it.
  const works = applied !== undefined || cited.length === 0 || cited.some(stopperOf(held))
  const isInPart = held.includes(plain) && works
  return {
    change: { type, file: SETTINGS_FILE, text: entries.join(", "), entries, paths: [] },
    title: type === "path_guard" ? `Ask before editing ${subject}` : `Ask before ${subject}`,
    // Entries that are added later do not move the date from which it counts.
    presence: presence.ofGuard(isInPart ? [plain] : entries),
    missing: isInPart ? entries.filter((entry) => !held.includes(entry)) : [],
    prevents,
    backtest: backtestOf(entries, { project, sessions: sessions().length, cited, logged }),
    caveat: type === "path_guard" ? "Shell writes (>, sed -i, cp, rm) get past it." : undefined,
  }
}

const reachOfRules = (survey: Survey): string | undefined =>
  survey.sharesRules() ? "Claude Code also loads this rule in every project below this folder." : undefined

const plainRule = (text: string): Change => ({ type: "rule", file: RULES_FILE, text, entries: [], paths: [] })

const scopedRule = ({ rule, finding }: Proposal, paths: ReadonlyArray<string>): Change => {
  const topic = (finding.remedy?.topic?.toLowerCase().match(/[a-z\d]{1,16}/g) ?? []).slice(0, 4)
  const file = [RULES_FILE.replace(".md", ""), ...topic].join("-") + scopedFileEnding(rule)
  return { type: "scoped_rule", file, text: rule, entries: [], paths }
}

/** The globs of the offered wording, and those that the rest of its group adds. `**` if one of them has none. */
const scopeOf = (offered: Proposal, others: ReadonlyArray<Proposal>): ReadonlyArray<string> => {
  if (offered.paths.length === 0) return []
  const globs = new Set([offered, ...others].flatMap(({ paths }) => (paths.length === 0 ? "**" : paths)))
  const isWithinAnother = (glob: string): boolean =>
    [...globs].some((other) => other !== glob && /(?:^|\/)\*\*$/.test(other) && glob.startsWith(other.slice(0, -2)))
  return [...globs].filter((glob) => !isWithinAnother(glob)).sort()
}

const buildRule = (proposal: Proposal, group: RuleGroup, survey: Survey, applied: FixApplied | undefined): Built => {
  const evidence = group.filter(({ finding }) => isEvidence(finding))
  const paths = scopeOf(proposal, evidence)
  const presence = survey.presence.ofRule(proposal.rule, proposal.wording, paths)
  const change = paths.length === 0 ? plainRule(proposal.rule) : scopedRule(proposal, paths)
  // A file that the agent wrote has no record, but holds what was offered at the time.
  const known = evidence.filter(({ finding }) => finding.foundAt <= (presence.heldSince ?? 0))
  const written = applied?.paths ?? scopeOf(proposal, known)
  const scope = paths.length > GLOBS_IN_A_TITLE ? `${paths[0]} and ${paths.length - 1} more` : paths.join(" and ")
  return {
    change,
    title: paths.length === 0 ? "Add a rule" : `Add a rule for ${scope}`,
    presence,
    missing: presence.file === change.file ? paths.filter((glob) => !written.includes(glob)) : [],
    prevents: group.map(({ finding }) => finding),
    caveat: reachOfRules(survey),
  }
}

/** The exact change that a remedial amounts to in a project, and what is known of it there. */
export const build = (history: History, remedial: Remedial, survey: Survey): Built | undefined => {
  const applied = history.setup.applied.get(fixId(survey.project, remedial.key))
  switch (remedial._tag) {
    case "Guard":
      return buildGuard(history, remedial.guard, survey, applied)
    case "Rule":
      return buildRule(remedial.proposal, remedial.group, survey, applied)
    case "StopHook": {
      const check = survey.check()
      const outdatedIn = survey.presence.ofGuard([OUTDATED_STOP_HOOK]).file
      const caveats = [
        outdatedIn !== null &&
          `The older hook in ${outdatedIn} checks the main checkout after edits in a worktree. Replace both its parts with this one.`,
        check === undefined && `No session here ran a whole check, so put yours in place of ${CHECK_PLACEHOLDER}.`,
      ]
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
        caveat: caveats.filter(Boolean).join(" "),
      }
    }
    case "KindRule":
      return {
        change: plainRule(remedial.rule),
        title: "Add a general rule",
        presence: survey.presence.ofRule(remedial.rule, wordingOf(remedial.rule), []),
        caveat: reachOfRules(survey),
        prevents: survey.evidence().filter((finding) => kindRule(finding) === remedial.rule),
      }
  }
}
