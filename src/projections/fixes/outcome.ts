import type { FixId, SessionId } from "../../events/ids.ts"
import { isoTime } from "../../events/time.ts"
import { isEvidence, type ListedFinding } from "../findings/listed.ts"
import { countMinor } from "../findings/minor.ts"
import type { ChangeInProject } from "./change-in-project.ts"
import type { CountedSession } from "./facts.ts"
import type { Outcome, Rate } from "./fix.ts"
import type { Presence } from "./presence.ts"
import type { Project } from "./project.ts"

const MIN_SESSIONS = 5
/** A drop is called one only if chance would give it less often than this. */
const CHANCE = 0.1

/** How likely so few findings would be since, had the fix changed nothing. */
const chanceOfSoFew = (before: Rate, since: Rate): number => {
  const [total, share] = [before.findings + since.findings, since.sessions / (before.sessions + since.sessions)]
  let [logTerm, sum] = [total * Math.log(1 - share), 0]
  for (let count = 0; count <= since.findings; count++) {
    sum += Math.exp(logTerm)
    logTerm += Math.log(((total - count) * share) / ((count + 1) * (1 - share)))
  }
  return sum
}

export const verdictOf = (before: Rate, since: Rate): NonNullable<Outcome["verdict"]> => {
  if (since.sessions >= MIN_SESSIONS && before.sessions > 0 && chanceOfSoFew(before, since) < CHANCE) return "fewer"
  return since.findings >= 2 || (since.findings > 0 && since.sessions >= MIN_SESSIONS) ? "still_happening" : "too_early"
}

/** How far a fix has got, and since when. */
export const progressOf = (project: Project, id: FixId, presence: Presence): Pick<Outcome, "status" | "at"> => {
  const { heldSince, effectiveSince, removedAt } = presence
  if (effectiveSince !== undefined) return { status: "in_effect", at: isoTime(effectiveSince) }
  if (heldSince !== undefined) return { status: "written", at: isoTime(heldSince) }
  const { requested, undone } = project.records()
  const requestedAt = requested.get(id) ?? 0
  return requestedAt > Math.max(removedAt, undone.get(id) ?? 0)
    ? { status: "requested", at: isoTime(requestedAt) }
    : { status: "waiting", at: null }
}

/** `needsJudge` counts only the sessions that the judge has read. */
export const outcomeOf = (
  project: Project,
  id: FixId,
  { presence, prevents, reach = [project], stops }: ChangeInProject,
  needsJudge: boolean,
): Outcome => {
  const { file, effectiveSince: from, loadedIn } = presence
  const progress = { ...progressOf(project, id, presence), file }
  if (from === undefined) return { ...progress, before: null, since: null, verdict: null }
  // A guard outlasts the findings of its rule, and then there is nothing to compare.
  if (stops && prevents().length === 0) return { ...progress, before: null, since: null, verdict: null, ...stops }
  // A session in a worktree may have gone without a rule that the main checkout held.
  const wentWithout = (session: { readonly id: SessionId; readonly cwd: string } | undefined): boolean =>
    session !== undefined && !loadedIn.has(session.id) && project.checkouts().startOf(session).top !== project.path
  const cameAfter = ({ at, stored }: ListedFinding): boolean =>
    at >= from && !(loadedIn.size > 0 && wentWithout(project.load(stored).foundIn))
  const evidence = prevents().filter(
    (finding) => reach.some(({ path }) => path === finding.project) && isEvidence(finding),
  )
  const [earlier, later] = [evidence.filter((finding) => !cameAfter(finding)), evidence.filter(cameAfter)]
  const read = reach
    .flatMap(({ facts }) => project.load(facts.sessions))
    .filter(({ wasJudged }) => wasJudged || !needsJudge)
  const hadIt = (session: CountedSession): boolean =>
    loadedIn.has(session.id) || (session.firstAt >= from && !(loadedIn.size > 0 && wentWithout(session)))
  // A session that spans the change counts on each side where it has a finding. A minor finding counts on either
  // side, since a fix must not pass for a cure while the same thing still happens in a small way.
  const rate = (findings: ReadonlyArray<ListedFinding>, sessions: ReadonlyArray<CountedSession>): Rate => ({
    findings: findings.length,
    ...(countMinor(findings) > 0 && { minor: countMinor(findings) }),
    sessions: new Set([...sessions.map(({ id }) => id), ...findings.map(({ sessionId }) => sessionId)]).size,
  })
  const before = rate(
    earlier,
    read.filter((session) => !hadIt(session)),
  )
  const since = rate(later, read.filter(hadIt))
  return { ...progress, before, since, verdict: verdictOf(before, since), ...stops }
}
