import { ruleHash } from "../../events/markers.ts"
import { fileName, pathWithin } from "../../events/paths.ts"
import { searchCalls } from "../calls/calls.ts"
import type { Finding } from "../findings/merge.ts"
import type { History } from "../history.ts"
import { memo, once } from "../memo.ts"
import { checkoutsOf } from "../sessions/checkouts.ts"
import { fixId, RULES_FILE } from "./fix.ts"
import { type Guard, pathGuard, permissionPrompt } from "./guards.ts"
import { kindRule } from "./kind-fixes.ts"
import { isInPlace, type Presence, presenceIn } from "./presence.ts"
import { type Proposal, type RuleGroup, ruleGroups } from "./rule-groups.ts"
import { usualCheck } from "./usual-check.ts"
import { covers, saySame, wordingOf } from "./wording.ts"

/** What a finding calls for. Findings with the same `key` share one fix in a project. */
export type Remedial = { readonly key: string } & (
  | { readonly _tag: "Guard"; readonly guard: Guard }
  | { readonly _tag: "Rule"; readonly proposal: Proposal; readonly group: RuleGroup }
  | { readonly _tag: "StopHook" }
  | { readonly _tag: "KindRule"; readonly rule: string }
)

export interface Choice {
  readonly finding: Finding
  /** The project that the fix would land in. */
  readonly project: string
  readonly remedial: Remedial
  /** The file whose rule was loaded in the finding's session, and ignored. */
  readonly ignored: string | undefined
}

const ruleKey = (rule: string): string => `rule ${ruleHash(rule)}`

/** A finding answered wrong or not-agent is no evidence. A hidden one still is. */
export const isEvidence = ({ answer }: Finding): boolean => answer === undefined || answer === "hide"

const isFalseDone = ({ kind, remedy }: Finding): boolean =>
  kind === "inaccurate_self_report" && remedy?.unchecked === true

/** All that the choice of fixes needs to know of one project, each part worked out only if a finding asks. */
const surveyOf = (history: History, project: string) => {
  const findings = once(() => history.findings.filter((finding) => finding.project === project))
  const evidence = once(() => findings().filter(isEvidence))
  const sessions = once(() =>
    history.sessions.all.filter((session) => session.project === project && session.turns > 0),
  )
  const checkouts = checkoutsOf(history, project)
  const usesPowerShell = once(() => {
    const powerShellIn = searchCalls(history.calls, (action) =>
      action.role === "shell" && action.language === "powershell" ? [action.command] : [],
    )
    return sessions().some(({ threads }) => threads.some((thread) => powerShellIn(thread).length > 0))
  })
  const presence = presenceIn(history, project, checkouts)
  const groups = once(() => ruleGroups(findings().filter(({ remedy }) => remedy?.rule)))
  const check = once(() => usualCheck(history.calls, sessions(), checkouts))
  const guards = once(
    () =>
      new Map(
        evidence().flatMap((finding) => {
          const guard = finding.remedy && (permissionPrompt(history, finding) ?? pathGuard(history, finding, checkouts))
          return guard ? [[finding.id, guard] as const] : []
        }),
      ),
  )
  const heldOf = memo(
    (proposal: Proposal): Presence => presence.ofRule(proposal.rule, proposal.wording, proposal.paths),
  )
  const wasRequested = ({ rule }: Proposal): boolean =>
    history.setup.requested.size > 0 && history.setup.requested.has(fixId(project, ruleKey(rule)))

  /** The wording that was installed or asked for; until then the first that still has evidence, unscoped if any is. */
  const offeredFor = memo(
    (group: RuleGroup): Proposal =>
      group.find((each) => isInPlace(heldOf(each)) && heldOf(each).heldAs === undefined) ??
      group.find((each) => isInPlace(heldOf(each))) ??
      group.find(wasRequested) ??
      group.find(({ finding, paths }) => isEvidence(finding) && paths.length === 0) ??
      group.find(({ finding }) => isEvidence(finding)) ??
      group[0],
  )

  /** A rule asks the agent to check. Once "done" has been wrong in two sessions, running the check is the better fix. */
  const wantsHook = once(
    () =>
      new Set(
        evidence()
          .filter(isFalseDone)
          .map(({ sessionId }) => sessionId),
      ).size > 1 && check() !== undefined,
  )

  const ignoredIn = (finding: Finding, proposal: Proposal | undefined): string | undefined => {
    const quoted = finding.quotes.find(({ speaker, path, text }) => {
      if (speaker !== "instructions" || path === undefined) return false
      // Any other kind of finding may quote an instruction that was itself the trouble.
      if (finding.kind === "constraint_violation" || !proposal) return true
      return saySame(wordingOf(text), proposal.wording) || covers(wordingOf(text), proposal.wording)
    })
    if (quoted?.path !== undefined) return fileName(quoted.path)
    const held = proposal && heldOf(proposal)
    const session = history.sessions.ofThread.get(finding.thread)
    const startedAt = session?.firstAt ?? 0
    // That file is never committed, and Claude Code finds it only from folders below it.
    if (held?.file === "CLAUDE.local.md" && pathWithin(project, session?.cwd ?? project) === undefined) return undefined
    const wasLoaded = held?.loadedIn.size
      ? (held.loadedIn.get(finding.sessionId) ?? Number.POSITIVE_INFINITY) <= finding.at
      : (held?.effectiveSince ?? Number.POSITIVE_INFINITY) <= startedAt
    return wasLoaded ? fileName(held?.file ?? RULES_FILE) : undefined
  }

  const ownFix = (finding: Finding): { own: Remedial | undefined; ignored: string | undefined } => {
    const group = groups().get(finding.id)
    const proposal = group && offeredFor(group)
    const ignored = ignoredIn(finding, proposal)
    const guard = guards().get(finding.id)
    if (guard) return { own: { _tag: "Guard", key: `${guard.type} ${guard.subject}`, guard }, ignored }

    const rule: Remedial | undefined = group &&
      proposal && { _tag: "Rule", key: ruleKey(proposal.rule), proposal, group }
    const isHeld = proposal !== undefined && isInPlace(heldOf(proposal))
    const isTaken = isHeld || (proposal !== undefined && wasRequested(proposal))
    if (rule && ignored === undefined && (isTaken || !isFalseDone(finding) || !wantsHook()))
      return { own: rule, ignored }
    if (finding.remedy?.unchecked) return { own: { _tag: "StopHook", key: "stop hook" }, ignored }
    // Nothing can enforce it. A rule that is seen in place stays with its finding, to show that it did not hold.
    return { own: isHeld ? rule : undefined, ignored }
  }

  /** Claude Code loads a folder's rules in every folder below it, and those beside its own history everywhere. */
  const sharesRules = once(
    () =>
      history.sessions.all.some(
        (other) => other.project !== project && pathWithin(project, other.project) !== undefined,
      ) ||
      [...history.catalog.threads.values()].some(({ path }) =>
        /^\.claude[\\/]projects[\\/]/.test(pathWithin(project, path) ?? ""),
      ),
  )

  return { project, sharesRules, sessions, checkouts, usesPowerShell, evidence, presence, check, guards, ownFix }
}
export type Survey = ReturnType<typeof surveyOf>

/** Its own fix if built in the project that the user is in, else its kind's, else its own from the other project. */
const chooseIn = (finding: Finding, project: string, home: Survey): Choice | undefined => {
  const rule = kindRule(finding)
  const ofKind: Remedial | undefined =
    rule === undefined ? undefined : { _tag: "KindRule", key: `kind ${finding.kind}`, rule }
  const isHome = project === finding.project
  if (finding.method === "free" || (ofKind && !isHome))
    return ofKind && { finding, project, remedial: ofKind, ignored: undefined }
  const { own, ignored } = home.ownFix(finding)
  const remedial = own ?? ofKind
  return remedial && { finding, project, remedial, ignored: isHome ? ignored : undefined }
}

const surveys = new WeakMap<History, (project: string) => Survey>()

/** Views ask several times of one history, and its projects are surveyed once. */
export const makeChooser = (history: History) => {
  const survey = surveys.get(history) ?? memo((project: string) => surveyOf(history, project))
  surveys.set(history, survey)
  return {
    survey,
    /** With no `current` project, a finding is seen from its own. */
    choose: (finding: Finding, current: string | undefined): Choice | undefined =>
      chooseIn(finding, current ?? finding.project, survey(finding.project)),
  }
}
