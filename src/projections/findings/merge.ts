import type { Answer, CacheRebuilt, Citation, FindingRaised, Quote, WallHit } from "../../events/finding-events.ts"
import { type FindingId, type SessionId, type ThreadId, turnKey } from "../../events/ids.ts"
import type { Session, Sessions } from "../sessions/sessions.ts"
import type { Hits, ThreadHits } from "./hits.ts"
import { matters } from "./minor.ts"

interface Placed {
  readonly sessionId: SessionId
  readonly project: string
}

export interface Finding extends Omit<FindingRaised, "_tag" | "method">, Placed {
  /** `rule`: the break of one of the user's rules, which is worked out from the log and never logged itself. */
  readonly method: FindingRaised["method"] | "rule"
  readonly foundAt: number
  /** For a finding of the judge's, the breaks that say the same. They are listed in its place while one stands. */
  readonly standIns?: ReadonlyArray<FindingId> | undefined
  /** For a break, the judge's findings that it stands in for. An answer to one of them holds for it. */
  readonly standsFor?: ReadonlyArray<FindingId> | undefined
  readonly answer?: Exclude<Answer, "undo"> | undefined
}

export type Rebuild = Omit<CacheRebuilt, "_tag"> & Placed

export type Wall = Omit<WallHit, "_tag"> & Placed & { readonly foundAt: number }

interface Copy<A> {
  readonly hit: A
  readonly session: Session
  /** A better copy of its file holds the same turns. */
  readonly isRedundant: boolean
}

const compare = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0)

/** A finding never moves in this order when others are found later. */
export const earliestFoundFirst = (a: Finding, b: Finding): number =>
  a.foundAt - b.foundAt || a.at - b.at || compare(a.id, b.id)

/** Each hit's copies across forks. The first is the original session's where the rows name it, else the smallest id's. */
const copiesOf = <A>(
  hits: Hits,
  sessions: Sessions,
  pick: (ofThread: ThreadHits) => ReadonlyMap<string, A>,
  source: (hit: A) => { readonly origin?: SessionId | undefined; readonly thread: ThreadId },
): ReadonlyArray<readonly [Copy<A>, ...Array<Copy<A>>]> => {
  const copies = new Map<string, [Copy<A>, ...Array<Copy<A>>]>()
  for (const [thread, ofThread] of hits.threads) {
    const session = sessions.ofThread.get(thread)
    if (!session) continue
    const isRedundant = sessions.redundant.has(thread)
    for (const [id, hit] of pick(ofThread)) copies.set(id, [{ hit, session, isRedundant }, ...(copies.get(id) ?? [])])
  }
  const isCopied = (copy: Copy<A>): number => Number(source(copy.hit).origin !== undefined)
  return Array.from(copies.values(), (all) =>
    all.sort(
      (a, b) =>
        Number(a.isRedundant) - Number(b.isRedundant) ||
        isCopied(a) - isCopied(b) ||
        compare(a.session.id, b.session.id) ||
        compare(source(a.hit).thread, source(b.hit).thread),
    ),
  )
}

/**
 * A fork or a replaced file that starts part-way through a free check's finding gives its later part a second id.
 * That part joins the finding which cites its first turn.
 */
const withLaterPartsJoined = (findings: ReadonlyArray<Finding>): ReadonlyArray<Finding> => {
  const wholes = new Map<string, Finding>()
  const citedBy = new Map<string, string>()
  for (const finding of findings.toSorted((a, b) => a.at - b.at || b.turns.length - a.turns.length)) {
    const keyOf = (turn: Citation): string => `${finding.kind} ${turnKey(turn)}`
    const first = finding.method === "free" ? finding.turns[0] : undefined
    const earlier = first && wholes.get(citedBy.get(keyOf(first)) ?? "")
    const gained = finding.turns.filter((turn) => !citedBy.has(keyOf(turn)))
    const whole = earlier ? { ...earlier, turns: [...earlier.turns, ...gained] } : finding
    wholes.set(whole.id, whole)
    for (const turn of gained) citedBy.set(keyOf(turn), whole.id)
  }
  return [...wholes.values()]
}

/** A finding belongs where the agent acted, and keeps no words from the session's time in another project. */
const placed = (
  raised: Omit<FindingRaised, "_tag">,
  session: Session,
  sessions: Sessions,
): Pick<Finding, "project" | "quotes"> => {
  const { thread, turns, quotes } = raised
  const [main = thread] = session.threads
  const deed = turns.find(({ role }) => role !== "expectation") ?? turns[0]
  const project = sessions.projectOfRow(thread, deed?.uuid ?? "")
  // A subagent's finding quotes the request from its parent's thread.
  const isThere = ({ uuid, role }: Quote): boolean =>
    sessions.projectOfRow(role === "request" ? main : thread, uuid) === project
  return { project, quotes: quotes.filter(isThere) }
}

/** Every finding once, newest first, whatever its kind. */
export const mergedFindings = (hits: Hits, sessions: Sessions): ReadonlyArray<Finding> => {
  const byId = new Map(sessions.all.map((session) => [session.id, session]))
  const merged = copiesOf(
    hits,
    sessions,
    ({ findings }) => findings,
    ({ raised }) => raised,
  )
    // The free checks have seen more in the better copy, so what they did not find there does not stand.
    .filter((copies) => copies.some(({ hit, isRedundant }) => !isRedundant || hit.raised.method === "model"))
    .map((copies): Finding => {
      const [{ hit, session: foundIn }] = copies
      const { _tag, ...raised } = hit.raised
      // The judge reads shared turns once, so the only copy of its finding may be in a fork.
      const session = (raised.method === "model" && raised.origin && byId.get(raised.origin)) || foundIn
      // A fork may have carried the same problem further than the original did.
      const all = copies.map((copy) => copy.hit.raised)
      const fullest = all.reduce((best, copy) => (copy.turns.length > best.turns.length ? copy : best))
      const turns = new Map(
        all.toReversed().flatMap((copy) => copy.turns.map((turn) => [turnKey(turn), turn] as const)),
      )
      return {
        ...raised,
        headline: fullest.headline,
        reasons: fullest.reasons,
        minor: all.some(matters) ? undefined : true,
        turns: [...turns.values()].sort((a, b) => a.turn - b.turn),
        sessionId: session.id,
        ...(foundIn.stays.length > 0 ? placed(raised, foundIn, sessions) : { project: session.project }),
        foundAt: Math.min(...copies.map((copy) => copy.hit.foundAt)),
      }
    })
  return withLaterPartsJoined(merged).toSorted((a, b) => b.at - a.at || compare(a.id, b.id))
}

export const mergedRebuilds = (hits: Hits, sessions: Sessions): ReadonlyArray<Rebuild> =>
  copiesOf(
    hits,
    sessions,
    ({ rebuilds }) => rebuilds,
    (rebuild) => rebuild,
  ).map(
    ([{ hit, session }]): Rebuild => ({
      ...hit,
      sessionId: session.id,
      project: sessions.projectOfRow(hit.thread, hit.uuid),
    }),
  )

/** Every hit on a wall once, however many forks hold it. */
export const mergedWalls = (hits: Hits, sessions: Sessions): ReadonlyArray<Wall> =>
  copiesOf(
    hits,
    sessions,
    ({ walls }) => walls,
    ({ hit }) => hit,
  )
    .filter((copies) => copies.some(({ isRedundant }) => !isRedundant))
    .map((copies): Wall => {
      const [{ hit: logged, session }] = copies
      const { _tag, ...hit } = logged.hit
      return {
        ...hit,
        sessionId: session.id,
        project: sessions.projectOfRow(hit.thread, hit.turns[0]?.uuid ?? ""),
        foundAt: Math.min(...copies.map((copy) => copy.hit.foundAt)),
      }
    })
