import type { SessionId, ThreadId } from "../../events/ids.ts"
import type { RecordDescribed } from "../../events/judge-events.ts"
import type { Session } from "../sessions/sessions.ts"
import { isWithin, type OffPeriod, overlaps } from "./clearances.ts"
import type { Backlog } from "./due.ts"
import type { JudgeState } from "./judge-state.ts"
import { type JudgeProgress, progressOf } from "./progress.ts"
import { type PassRoute, servedSince } from "./routes.ts"

/** Two failures alone set a session aside, before a third could put the whole judge on hold. */
const STRIKES_TO_SET_ASIDE = 3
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
  readonly unread: number
  readonly lastAt: number
  /** In the catch-up, and never yet read to its end. */
  readonly isCatchingUp: boolean
  /** Turns before this time are too old to send. */
  readonly notBefore: number
  readonly withheld: Withheld
}

/** `undefined` for a conversation that the carrier may not take at all. */
const withheldFrom = (state: JudgeState, carrier: Carrier): ((thread: ThreadId) => Withheld | undefined) => {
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

/** Threads with turns that the judge may read by this carrier, newest first. */
export const unreadThreads = (state: JudgeState, now: number, carrier: Carrier): ReadonlyArray<UnreadThread> => {
  const { since, members } = catchUpAsOf(state, now)
  const catchUp = new Set(members)
  const { released, revisited } = state.clearances
  const withheldIn = withheldFrom(state, carrier)
  return conversations(state).flatMap(({ thread, session: { id: session, threads } }): Array<UnreadThread> => {
    const logged = state.catalog.readings.get(thread)
    // A transcript that has moved is another thread of the same session.
    const isMember = threads.some((each) => catchUp.has(each))
    if (!logged || (!isMember && logged.position.lastAt < since)) return []
    const { superseded: reading, position } = logged
    const { firstAt, lastAt } = position
    const { through, reachedEnd, unavailable, ...progress } = progressOf(state.judge, thread)
    const hasReleasedTurns = !revisited.has(thread) && released.some((period) => overlaps(period, firstAt, lastAt))
    const unread = position.turns - (progress.reading === reading && !hasReleasedTurns ? through : 0)
    const isGone = unavailable?.reading === reading && unavailable.turns === position.turns
    const withheld = unread <= 0 || isGone ? undefined : withheldIn(thread)
    if (!withheld) return []
    return [
      {
        thread,
        session,
        reading,
        unread,
        lastAt,
        isCatchingUp: isMember && !reachedEnd,
        notBefore: isMember ? 0 : since,
        withheld,
      },
    ]
  })
}

/** Records that await their second stage and that this carrier may take, in the order they were described. */
export const pendingRecords = (state: JudgeState, carrier: Carrier): ReadonlyArray<RecordDescribed> => {
  const withheldIn = withheldFrom(state, carrier)
  return [...state.judge.pending.values()].filter(({ thread, at }) => {
    const session = state.sessions.ofThread.get(thread)
    const withheld = session && !state.excluded.has(session) ? withheldIn(thread) : undefined
    return withheld !== undefined && !isWithheld(withheld, at)
  })
}

export const backlogOf = (state: JudgeState, now: number, carrier: Carrier): Backlog => {
  const isDue = ({ thread }: { readonly thread: ThreadId }): boolean => !isSetAside(state, thread)
  const unread = unreadThreads(state, now, carrier).filter(isDue)
  return {
    isFrozen: state.judge.catchUp !== null,
    catchUp: unread.filter(({ isCatchingUp }) => isCatchingUp).length,
    records: pendingRecords(state, carrier).filter(isDue).length,
    active: unread
      .filter(({ isCatchingUp }) => !isCatchingUp)
      .slice(0, ACTIVE_SESSIONS_KEPT)
      .map(({ session, unread, lastAt }) => ({ session, unread, lastAt })),
    shortfall: state.judge.shortfall,
  }
}
