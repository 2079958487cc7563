// Which fix a finding calls for, given the user's answers. Lists ask this of every finding, so it reads their entries
// and next to nothing else.
import type { GuardId, ProblemId } from "../../events/ids.ts"
import type { ListedCause } from "../findings/cause.ts"
import { inFull, isEvidence } from "../findings/listed.ts"
import { matters } from "../findings/minor.ts"
import { isRepeat, occurrencesOf } from "../findings/repeat.ts"
import { groupedBy, memo, once } from "../memo.ts"
import type { Part } from "../store/model-file.ts"
import type { FixableFinding } from "./facts.ts"
import { draftKey, fixId, guardKey, kindKey, STOP_HOOK_KEY } from "./fix.ts"
import { kindRule } from "./kind-fixes.ts"
import type { PermissionFix } from "./permission-fixes.ts"
import type { Project } from "./project.ts"
import { offeredIn, quotedRuleFile, suggestedRule } from "./rule-groups.ts"

/** A fix, before it is worked out for a project. Findings with the same `key` share one fix there. */
export type FixIdea = { readonly key: string } & (
  | { readonly _tag: "Permission"; readonly details: Part<PermissionFix> }
  | { readonly _tag: "Guard"; readonly guard: GuardId }
  | { readonly _tag: "Rule"; readonly offered: FixableFinding; readonly group: ReadonlyArray<FixableFinding> }
  | { readonly _tag: "Drafted"; readonly cause: ListedCause }
  | { readonly _tag: "StopHook" }
  | { readonly _tag: "KindRule"; readonly rule: string }
)

export interface ChosenFix {
  readonly finding: FixableFinding
  /** The project that the fix would land in. */
  readonly project: string
  readonly idea: FixIdea
  /** The file whose rule was loaded in the finding's session, and ignored. */
  readonly ignored: string | undefined
}

const STOP_HOOK: FixIdea = { _tag: "StopHook", key: STOP_HOOK_KEY }

const draftedFor = ({ cause }: FixableFinding): FixIdea | undefined =>
  cause?.draft && cause.draft !== "Guard" ? { _tag: "Drafted", key: draftKey(cause.key), cause } : undefined

export const guardIdea = (guard: GuardId): FixIdea => ({ _tag: "Guard", key: guardKey(guard), guard })

/** A permission prompt runs no code of ours, so it comes first. The guard is for what that does not hold back. */
const againstBreak = (finding: FixableFinding, guard: GuardId, { mayHaveBegun }: Project): FixIdea => {
  const { permission, eludesPermission, outlastsPermission } = finding
  if (!permission || eludesPermission || outlastsPermission) return guardIdea(guard)
  const hasOnlyGuard = mayHaveBegun(guardKey(guard)) && !mayHaveBegun(permission.key)
  return hasOnlyGuard ? guardIdea(guard) : { _tag: "Permission", ...permission }
}

/**
 * Whether running the check at each stop answers a problem. It must catch most of it, or else the cause lies elsewhere.
 * And one check left out is no reason for a hook, unless the agent then misstated its work. Minor findings are none
 * either way.
 */
export const hookAnswers = (problem: ReadonlyArray<FixableFinding>): boolean => {
  const mattering = problem.filter(matters)
  const caught = mattering.filter(({ uncheckedRound }) => uncheckedRound !== undefined)
  const isFalseDone = ({ kind, also }: FixableFinding): boolean => [kind, ...also].includes("inaccurate_self_report")
  return caught.length * 2 > mattering.length && (isRepeat(occurrencesOf(caught)) || caught.some(isFalseDone))
}

const ruleOf = (group: ReadonlyArray<FixableFinding>) => {
  const offered = offeredIn(group, isEvidence)
  if (!offered?.rule) return undefined
  const idea: Extract<FixIdea, { readonly _tag: "Rule" }> = { _tag: "Rule", key: offered.rule.key, offered, group }
  return { idea, offered, isAsBuilt: group.length === 1 || offered === offeredIn(group, () => true) }
}

type ChosenRule = NonNullable<ReturnType<typeof ruleOf>>

/** Chooses between a finding's own rule, that of another finding in its group, and the one drafted for the group. */
const ruleChooser = ({ path, facts, findings, records }: Project) => {
  const ruleOfGroup = memo((group: number) =>
    ruleOf(
      (facts.ruleGroups[group] ?? []).map((position) => findings()[position]).filter((each) => each !== undefined),
    ),
  )
  const ownRule = (finding: FixableFinding): ChosenRule | undefined =>
    finding.rule && (finding.rule.group === undefined ? ruleOf([finding]) : ruleOfGroup(finding.rule.group))
  const wasAskedFor = (key: string): boolean =>
    records().applied.has(fixId(path, key)) || records().requested.has(fixId(path, key))
  const byCause = once(() => groupedBy(findings(), ({ cause }) => cause?.key))

  /** A rule that the user took up before its finding was grouped keeps its id, and now answers the whole group. */
  const begunIn = memo((cause: string): ReadonlyArray<ChosenRule> => {
    const members = byCause().get(cause) ?? []
    const begun = members.flatMap((member) => ownRule(member) ?? []).filter(({ offered }) => offered.rule?.standing)
    const askedFor = begun.filter(({ idea }) => wasAskedFor(idea.key))
    // Once a draft is written, its findings' own rules may look as if they were in place too.
    const kept = begun.length > 0 && (askedFor.length > 0 || wasAskedFor(draftKey(cause))) ? askedFor : begun
    return kept.map(({ idea, offered }) => ({
      idea: { ...idea, group: [...new Set([...idea.group, ...members])] },
      offered,
      isAsBuilt: false,
    }))
  })

  const rulesFor = (finding: FixableFinding) => {
    const own = ownRule(finding)
    const begun = finding.cause ? begunIn(finding.cause.key) : []
    const kept = begun.find(({ idea }) => idea.key === own?.idea.key) ?? begun[0]
    return { rule: kept ?? own, drafted: kept ? undefined : draftedFor(finding) }
  }
  return { rulesFor, wasAskedFor }
}

const ownFixChooser = (project: Project) => {
  const { evidence, load, mayHaveBegun } = project
  const { rulesFor, wasAskedFor } = ruleChooser(project)
  const byProblem = once(() => groupedBy(evidence(), ({ problem }) => problem))
  /** A rule asks the agent to check. Once leaving the check out repeats, running it is the better fix. */
  const hookFor = memo((id: ProblemId) => {
    const problem = byProblem().get(id) ?? []
    return { answers: hookAnswers(problem), beatsARule: isRepeat(occurrencesOf(problem.filter(matters))) }
  })
  /** Such a problem is not worth being interrupted for, so a rule is the most that it can have. */
  const isAllMinor = ({ minor, problem }: FixableFinding): boolean =>
    minor === true && !byProblem().get(problem)?.some(matters)

  return (finding: FixableFinding): { readonly idea: FixIdea | undefined; readonly ignored: string | undefined } => {
    const { rule, drafted } = rulesFor(finding)
    const quotedFile =
      !rule || (rule.isAsBuilt && !finding.isRelabelled)
        ? finding.quotedFile
        : quotedRuleFile(inFull(finding, load), suggestedRule(inFull(rule.offered, load)))
    const ignored = quotedFile ?? finding.loadedFile
    const { permission, eludesPermission, uncheckedRound } = finding
    const hook = uncheckedRound === undefined ? undefined : hookFor(finding.problem)
    const isRuleBetter =
      permission && (drafted ?? rule) && (eludesPermission || isAllMinor(finding)) && !mayHaveBegun(permission.key)
    if (permission && !isRuleBetter) return { idea: { _tag: "Permission", ...permission }, ignored }

    const hasNoUseForRule = ignored !== undefined || (finding.cause !== undefined && drafted === undefined)
    const isHookBetter = hook?.answers && (hasNoUseForRule || hook.beatsARule)
    if (drafted && (!isHookBetter || wasAskedFor(drafted.key))) return { idea: drafted, ignored }

    const standing = rule?.offered.rule?.standing
    if (rule && ignored === undefined && (standing !== undefined || !isHookBetter)) return { idea: rule.idea, ignored }
    if (hook?.answers) return { idea: STOP_HOOK, ignored }
    // Nothing can enforce it. A rule that is seen in place stays with its finding, to show that it did not hold.
    return { idea: standing === undefined || standing === "requested" ? undefined : rule?.idea, ignored }
  }
}

/** With no `current` project, a finding is seen from its own. */
export type Choose = (finding: FixableFinding, current?: string) => ChosenFix | undefined

/** Chooses its own fix if built in the project that the user is in, else its kind's, else its own from the other. */
export const makeChooser = (projectAt: (path: string) => Project): Choose => {
  const chooserIn = memo((path: string) => ownFixChooser(projectAt(path)))
  const kindFixes = new Map<string, FixIdea>()
  const kindFix = (finding: FixableFinding): FixIdea | undefined => {
    const rule = kindRule(finding)
    if (rule === undefined) return undefined
    if (!kindFixes.has(rule)) kindFixes.set(rule, { _tag: "KindRule", key: kindKey(finding.kind), rule })
    return kindFixes.get(rule)
  }
  const chooseIn = (finding: FixableFinding, project: string): ChosenFix | undefined => {
    const ofKind = kindFix(finding)
    const isHome = project === finding.project
    // The user has the rule already, so only enforcing it in its own project can help.
    if (finding.method === "rule" || finding.guard) {
      const idea = finding.guard && againstBreak(finding, finding.guard, projectAt(finding.project))
      return idea && { finding, project: finding.project, idea, ignored: undefined }
    }
    const drafted = finding.method === "free" && isHome ? draftedFor(finding) : undefined
    if (drafted) return { finding, project, idea: drafted, ignored: undefined }
    if (finding.method === "free" || (ofKind && !isHome))
      return ofKind && { finding, project, idea: ofKind, ignored: undefined }
    const own = chooserIn(finding.project)(finding)
    const idea = own.idea ?? ofKind
    return idea && { finding, project, idea, ignored: isHome ? own.ignored : undefined }
  }
  const atHome = memo((finding: FixableFinding) => chooseIn(finding, finding.project))
  return (finding, project = finding.project) =>
    project === finding.project ? atHome(finding) : chooseIn(finding, project)
}
