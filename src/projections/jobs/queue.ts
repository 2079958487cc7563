import type { Quote } from "../../events/finding-events.ts"
import type { FindingId, SessionId, ThreadId } from "../../events/ids.ts"
import type { RecordDescribed } from "../../events/judge-events.ts"
import { isEvidence } from "../findings/listed.ts"
import { memo } from "../memo.ts"
import type { Session } from "../sessions/sessions.ts"
import { isWithin, type OffPeriod, overlaps } from "./clearances.ts"
import type { Backlog } from "./due.ts"
import type { Ungrouped } from "./grouping.ts"
import type { JudgeState } from "./judge-state.ts"
import { type JudgeProgress, progressOf } from "./progress.ts"
import { type PassRoute, servedSince } from "./routes.ts"
import { type UnreadFile, unreadFiles } from "./unread-files.ts"

/** Two failures alone set a session aside, before a third could put the whole judge on hold. */
const STRIKES_TO_SET_ASIDE = 3
const GROUPING_TRIES = 2
const ACTIVE_SESSIONS_KEPT = 100

/**
 * How requests would leave. An exchange folder is the user's own to send anywhere. `any_route` is for views, which
 * count what some pass will send.
 */
export type Carrier = PassRoute | "exchange" | "any_route"

/** Which turns of a conversation a carrier may not take, even as context. */
export interface Withheld {
  /** Earlier turns were served by another route. */
  readonly before: number
  readonly periods: ReadonlyArray<OffPeriod>
}

export const isWithheld = ({ before, periods }: Withheld, at: number): boolean =>
  at < before || periods.some((period) => isWithin(period, at))

export interface UnreadThread {
  readonly thread: ThreadId
  readonly session: SessionId
  readonly reading: number
  readonly turns: number
  readonly unread: number
  readonly lastAt: number
  /** In the catch-up, and never yet read to its end. */
  readonly isCatchingUp: boolean
  /** Turns before this time are too old to send. */
  readonly notBefore: number
  readonly withheld: Withheld
}

const withheldFrom = (state: JudgeState, carrier: Carrier): Scope["withheldIn"] => {
  // An exchange is how the judge is used while it is off, so only the times that it has been off before count.
  const offPeriods = state.clearances.offPeriods.filter(({ to }) => carrier !== "exchange" || to !== null)
  const sinceOf = typeof carrier === "string" ? () => 0 : servedSince(state, carrier)
  return (thread) => {
    const { firstAt = 0, lastAt = 0 } = state.catalog.readings.get(thread)?.position ?? {}
    const periods = offPeriods.filter((period) => overlaps(period, firstAt, lastAt))
    if (periods.some((period) => isWithin(period, firstAt) && isWithin(period, lastAt))) return undefined
    const before = sinceOf(thread)
    return before === undefined ? undefined : { before, periods }
  }
}

/** The main conversations that are not excluded, newest first. Those of programs must not crowd out a person's. */
const conversations = (state: JudgeState): ReadonlyArray<{ readonly session: Session; readonly thread: ThreadId }> =>
  state.sessions.all
    .filter((session) => !state.excluded.has(session))
    .sort((a, b) => Number(a.isHeadless) - Number(b.isHeadless) || b.lastAt - a.lastAt || (a.id < b.id ? -1 : 1))
    .flatMap((session) => session.conversations.map((thread) => ({ session, thread })))

/** The catch-up, or what it would be if frozen now. It dates from the last scan, since later sessions are not known. */
export const catchUpAsOf = (state: JudgeState, now: number): NonNullable<JudgeProgress["catchUp"]> =>
  state.judge.catchUp ?? {
    since: state.status.jobs.history.finishedAt ?? now,
    members: conversations(state)
      .filter(({ session }) => session.turns > 1)
      .slice(0, state.settings["judge.catchUp"])
      .map(({ thread }) => thread),
  }

export const isSetAside = (state: JudgeState, thread: ThreadId): boolean =>
  progressOf(state.judge, thread).strikes >= STRIKES_TO_SET_ASIDE

/** What a carrier may take. Nothing that the judge logs during a pass changes it. */
export interface Scope {
  readonly carrier: Carrier
  /** The main conversations that are not excluded, in the order that they are read. */
  readonly threads: ReadonlyArray<ThreadId>
  readonly catchUp: ReadonlySet<ThreadId>
  /** Outside the catch-up, nothing from before this time is sent. */
  readonly since: number
  /** `undefined` for a conversation that the carrier may not take at all. */
  readonly withheldIn: (thread: ThreadId) => Withheld | undefined
}

export const scopeOf = (state: JudgeState, now: number, carrier: Carrier): Scope => {
  const { since, members } = catchUpAsOf(state, now)
  return {
    carrier,
    threads: conversations(state).map(({ thread }) => thread),
    catchUp: new Set(members),
    since,
    withheldIn: memo(withheldFrom(state, carrier)),
  }
}

/** `undefined` unless the thread has turns that the judge may read. */
export const unreadIn = (state: JudgeState, scope: Scope, thread: ThreadId): UnreadThread | undefined => {
  const session = state.sessions.ofThread.get(thread)
  const logged = state.catalog.readings.get(thread)
  if (!session || !logged) return undefined
  const { superseded: reading, position } = logged
  const { firstAt, lastAt, turns } = position
  // A transcript that has moved is another thread of the same session.
  const isMember = session.threads.some((each) => scope.catchUp.has(each))
  if (!isMember && lastAt < scope.since) return undefined
  const { released, revisited } = state.clearances
  const { through, reachedEnd, unavailable, ...progress } = progressOf(state.judge, thread)
  const hasReleasedTurns = !revisited.has(thread) && released.some((period) => overlaps(period, firstAt, lastAt))
  const unread = turns - (progress.reading === reading && !hasReleasedTurns ? through : 0)
  const isGone = unavailable?.reading === reading && unavailable.turns === turns
  const withheld = unread <= 0 || isGone ? undefined : scope.withheldIn(thread)
  if (!withheld) return undefined
  return {
    thread,
    session: session.id,
    reading,
    turns,
    unread,
    lastAt,
    isCatchingUp: isMember && !reachedEnd,
    notBefore: isMember ? 0 : scope.since,
    withheld,
  }
}

/** Threads with turns that the judge may read, newest first. */
export const unreadThreads = (state: JudgeState, scope: Scope): ReadonlyArray<UnreadThread> =>
  scope.threads.flatMap((thread) => unreadIn(state, scope, thread) ?? [])

/** Whether a carrier may take what was found in a thread at some time. */
export const maySend = (
  state: JudgeState,
  scope: Scope,
  { thread, at }: { readonly thread: ThreadId; readonly at: number },
): boolean => {
  const session = state.sessions.ofThread.get(thread)
  const withheld = session && !state.excluded.has(session) ? scope.withheldIn(thread) : undefined
  return withheld !== undefined && !isWithheld(withheld, at)
}

/** The same for a record or a finding, which may repeat the words of the earlier sessions that it quotes. */
export const maySendWithQuotes = (
  state: JudgeState,
  scope: Scope,
  found: Pick<Ungrouped, "thread" | "at"> & { readonly quotes: ReadonlyArray<Pick<Quote, "earlierSession">> },
): boolean =>
  [found, ...found.quotes.flatMap(({ earlierSession }) => earlierSession ?? [])].every((source) =>
    maySend(state, scope, source),
  )

/** Records that await their second stage and may be sent, in the order they were described. */
export const pendingRecords = (state: JudgeState, scope: Scope): ReadonlyArray<RecordDescribed> =>
  [...state.judge.pending.values()].filter((record) => maySendWithQuotes(state, scope, record))

/** The user has said that it is no evidence, or that it belongs with no other. */
export const isLeftAlone = ({ answers }: JudgeState, finding: FindingId): boolean =>
  answers.ungrouped.has(finding) || !isEvidence({ answer: answers.given.get(finding) })

/** The findings that the model has not grouped, and that may be sent. */
export const ungroupedFindings = (state: JudgeState, scope: Scope): ReadonlyArray<Ungrouped> =>
  [...state.grouping.ungrouped.values()].filter(
    (finding) => !isLeftAlone(state, finding.id) && maySendWithQuotes(state, scope, finding),
  )

/** It is worth a request of its own. */
export const isDueForGrouping = ({ tries }: Ungrouped): boolean => tries < GROUPING_TRIES

/** After that it has one more chance, beside a newer finding. It may be what fails the request, so it gets no more. */
export const mayBeGrouped = ({ tries }: Ungrouped): boolean => tries <= GROUPING_TRIES

/** The instruction files with sections that the model has not read, and that may be sent. */
export const filesToCompile = (state: JudgeState, scope: Scope): ReadonlyArray<UnreadFile> =>
  unreadFiles(state, {
    isInReach: ({ threads, lastAt }) => lastAt >= scope.since || threads.some((thread) => scope.catchUp.has(thread)),
    maySend: (thread, at) => maySend(state, scope, { thread, at }),
  })

export const backlogOf = (state: JudgeState, now: number, carrier: Carrier): Backlog => {
  const isDue = ({ thread }: { readonly thread: ThreadId }): boolean => !isSetAside(state, thread)
  const scope = scopeOf(state, now, carrier)
  const unread = unreadThreads(state, scope).filter(isDue)
  return {
    isFrozen: state.judge.catchUp !== null,
    catchUp: unread.filter(({ isCatchingUp }) => isCatchingUp).length,
    records: pendingRecords(state, scope).filter(isDue).length,
    findings: ungroupedFindings(state, scope).filter(isDueForGrouping).length,
    files: filesToCompile(state, scope).filter(({ due }) => due.length > 0).length,
    active: unread
      .filter(({ isCatchingUp }) => !isCatchingUp)
      .slice(0, ACTIVE_SESSIONS_KEPT)
      .map(({ session, unread, lastAt }) => ({ session, unread, lastAt })),
    shortfall: state.judge.shortfall,
  }
}
