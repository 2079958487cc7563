import { ruleHash } from "../../events/markers.ts"
import type { Finding } from "../findings/merge.ts"
import type { History } from "../history.ts"
import { fileName } from "../paths.ts"
import { fixId } from "./fix.ts"
import { type Guard, pathGuard, permissionPrompt } from "./guards.ts"
import { kindRule } from "./kind-fixes.ts"
import { type ProjectPresence, presenceIn } from "./presence.ts"
import { type Proposal, type RuleGroup, ruleGroups } from "./rule-groups.ts"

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

export const ruleKey = (rule: string): string => `rule ${ruleHash(rule)}`

/** A finding answered wrong or not-agent is no evidence. A hidden one still is. */
export const isEvidence = ({ answer }: Finding): boolean => answer === undefined || answer === "hide"

const cached = <Key, A>(make: (key: Key) => A): ((key: Key) => A) => {
  const made = new Map<Key, A>()
  return (key) => {
    const value = made.get(key) ?? make(key)
    made.set(key, value)
    return value
  }
}

/** Picks each finding's fix. It works out a project's rules only when a finding there is asked about. */
export const makeChooser = (history: History) => {
  const presence = cached((project: string): ProjectPresence => presenceIn(history, project))
  const groups = cached((project: string) =>
    ruleGroups(history.findings.filter((finding) => finding.project === project && finding.remedy?.rule)),
  )

  /** The wording that was installed or asked for; until then, the first one that still has evidence. */
  const speakerOf = cached((group: RuleGroup) => {
    const { project } = group[0].finding
    const standings = group.map((proposal) => ({
      proposal,
      held: presence(project).ofRule(proposal.rule, proposal.wording),
    }))
    const isHeld = ({ held }: (typeof standings)[number]): boolean =>
      (held.heldSince ?? held.effectiveSince) !== undefined
    const chosen =
      standings.find((each) => isHeld(each) && each.held.heldAs === undefined) ??
      standings.find(isHeld) ??
      standings.find(({ proposal }) => history.setup.requested.has(fixId(project, ruleKey(proposal.rule)))) ??
      standings.find(({ proposal }) => isEvidence(proposal.finding))
    return chosen ?? { proposal: group[0], held: presence(project).ofRule(group[0].rule, group[0].wording) }
  })

  const ownFix = (finding: Finding): { own: Remedial | undefined; ignored: string | undefined } => {
    if (finding.method === "free") return { own: undefined, ignored: undefined }
    const group = groups(finding.project).get(finding.id)
    const { proposal, held } = (group && speakerOf(group)) ?? {}
    const quoted = finding.quotes.find(({ speaker, path }) => speaker === "instructions" && path !== undefined)?.path
    const hadIt =
      (held?.loadedIn.get(finding.sessionId) ?? held?.effectiveSince ?? Number.POSITIVE_INFINITY) <= finding.at
    const ignored =
      quoted === undefined ? (hadIt ? fileName(held?.file ?? "vibesenpai.md") : undefined) : fileName(quoted)

    const guard = permissionPrompt(history, finding) ?? pathGuard(history, finding)
    if (guard) return { own: { _tag: "Guard", key: `${guard.type} ${guard.subject}`, guard }, ignored }
    const rule: Remedial | undefined = group &&
      proposal && { _tag: "Rule", key: ruleKey(proposal.rule), proposal, group }
    if (rule && ignored === undefined) return { own: rule, ignored }
    if (finding.remedy?.unchecked) return { own: { _tag: "StopHook", key: "stop hook" }, ignored }
    // Nothing can enforce it. A rule that is seen in place stays with its finding, to show that it did not hold.
    return { own: (held?.heldSince ?? held?.effectiveSince) === undefined ? undefined : rule, ignored }
  }

  /** Its own fix if built in the current project, else its kind's, else its own from the other project. */
  const choose = (finding: Finding, current: string | undefined): Choice | undefined => {
    const project = current ?? finding.project
    const rule = kindRule(finding)
    const ofKind: Remedial | undefined = rule === undefined ? undefined : { _tag: "KindRule", key: ruleKey(rule), rule }
    if (ofKind && project !== finding.project) return { finding, project, remedial: ofKind, ignored: undefined }
    const { own, ignored } = ownFix(finding)
    const remedial = own ?? ofKind
    return remedial && { finding, project, remedial, ignored: project === finding.project ? ignored : undefined }
  }

  return { choose, presence }
}
