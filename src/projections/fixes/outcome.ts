import { isoTime } from "../../events/time.ts"
import type { Finding } from "../findings/merge.ts"
import type { History } from "../history.ts"
import { wasJudged } from "../jobs/progress.ts"
import type { Checkouts } from "../sessions/checkouts.ts"
import type { Session } from "../sessions/sessions.ts"
import type { Outcome, Rate } from "./fix.ts"
import type { Presence } from "./presence.ts"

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

export interface Followed {
  readonly id: string
  readonly project: string
  readonly presence: Presence
  /** Every finding in the project that the fix is meant to prevent. */
  readonly evidence: ReadonlyArray<Finding>
  readonly needsJudge: boolean
  readonly checkouts: Checkouts
}

export const outcomeOf = (
  history: History,
  { id, project, presence, evidence, needsJudge, checkouts }: Followed,
): Outcome => {
  const { file, heldSince, effectiveSince: from, loadedIn, removedAt } = presence
  const unmeasured = { file, before: null, since: null, verdict: null }
  if (from === undefined) {
    if (heldSince !== undefined) return { status: "written", at: isoTime(heldSince), ...unmeasured }
    const requestedAt = history.setup.requested.get(id) ?? 0
    return requestedAt > Math.max(removedAt, history.setup.undone.get(id) ?? 0)
      ? { status: "requested", at: isoTime(requestedAt), ...unmeasured }
      : { status: "waiting", at: null, ...unmeasured }
  }
  // A session in a worktree may have gone without a rule that the main checkout held.
  const wentWithout = (session: Session | undefined): boolean =>
    session !== undefined &&
    loadedIn.size > 0 &&
    !loadedIn.has(session.id) &&
    checkouts.startOf(session).top !== project
  const cameAfter = ({ at, thread }: Finding): boolean =>
    at >= from && !wentWithout(history.sessions.ofThread.get(thread))
  const [earlier, later] = [evidence.filter((finding) => !cameAfter(finding)), evidence.filter(cameAfter)]
  const wasRead = (session: Session): boolean => !needsJudge || wasJudged(history.judge, session)
  const read = history.sessions.all.filter(
    (session) => session.project === project && session.turns > 0 && wasRead(session),
  )
  const hadIt = (session: Session): boolean =>
    loadedIn.has(session.id) || (session.firstAt >= from && !wentWithout(session))
  // A session that spans the change counts on each side where it has a finding.
  const rate = (findings: ReadonlyArray<Finding>, sessions: ReadonlyArray<Session>): Rate => ({
    findings: findings.length,
    sessions: new Set([...sessions.map(({ id }) => id), ...findings.map(({ sessionId }) => sessionId)]).size,
  })
  const before = rate(
    earlier,
    read.filter((session) => !hadIt(session)),
  )
  const since = rate(later, read.filter(hadIt))
  return { status: "in_effect", at: isoTime(from), file, before, since, verdict: verdictOf(before, since) }
}
