import type { RecordDescribed } from "../../events/judge-events.ts"
import type { History } from "../history.ts"
import { pathWithin } from "../paths.ts"
import type { Session } from "../sessions.ts"
import type { Backlog } from "./due.ts"
import { type JudgeProgress, progressOf } from "./progress.ts"

/** Two failures alone set a session aside, before a third could put the whole judge on hold. */
const STRIKES_TO_SET_ASIDE = 3
const ACTIVE_SESSIONS_KEPT = 100

export interface UnreadThread {
  readonly thread: string
  readonly session: string
  readonly reading: number
  readonly unread: number
  readonly lastAt: number
  /** In the catch-up, and never yet read to its end. */
  readonly isCatchingUp: boolean
  /** Turns before this time may not be sent. */
  readonly notBefore: number
}

export const isExcluded = ({ settings, catalog }: History, session: Session): boolean =>
  settings["judge.exclude"].some((folder) => {
    const opened = session.threads.flatMap((thread) => catalog.threads.get(thread) ?? [])
    const places = [session.project, ...opened.flatMap(({ cwd, project }) => [cwd, project])]
    return places.some((place) => pathWithin(folder, place) !== undefined)
  })

/** The main conversations that may be sent, newest first. */
const sendable = (history: History): ReadonlyArray<{ readonly session: Session; readonly thread: string }> =>
  history.sessions.all
    .filter((session) => !isExcluded(history, session))
    .sort((a, b) => b.lastAt - a.lastAt || (a.id < b.id ? -1 : 1))
    .flatMap((session) =>
      session.threads
        .filter((thread) => history.catalog.threads.get(thread)?.subagent === false)
        .map((thread) => ({ session, thread })),
    )

/** The catch-up, or what it would be if frozen now. It dates from the last scan, since later sessions are not known. */
export const catchUpAsOf = (history: History, now: number): NonNullable<JudgeProgress["catchUp"]> =>
  history.judge.catchUp ?? {
    since: history.status.jobs.history.finishedAt ?? now,
    members: sendable(history)
      .filter(({ session }) => session.turns > 1)
      .slice(0, history.settings["judge.catchUp"])
      .map(({ thread }) => thread),
  }

export const isSetAside = (history: History, thread: string): boolean =>
  progressOf(history.judge, thread).strikes >= STRIKES_TO_SET_ASIDE

/** Threads with turns that the judge may read, newest first. */
export const unreadThreads = (history: History, now: number): ReadonlyArray<UnreadThread> => {
  const { since, members } = catchUpAsOf(history, now)
  const catchUp = new Set(members)
  return sendable(history).flatMap(({ thread, session: { id: session } }): Array<UnreadThread> => {
    const logged = history.catalog.readings.get(thread)
    const isMember = catchUp.has(thread)
    if (!logged || (!isMember && logged.position.lastAt < since)) return []
    const { superseded: reading, position } = logged
    const { through, reachedEnd, unavailable, ...progress } = progressOf(history.judge, thread)
    const unread = position.turns - (progress.reading === reading ? through : 0)
    const isGone = unavailable?.reading === reading && unavailable.turns === position.turns
    if (unread <= 0 || isGone) return []
    const { lastAt } = position
    return [
      {
        thread,
        session,
        reading,
        unread,
        lastAt,
        isCatchingUp: isMember && !reachedEnd,
        notBefore: isMember ? 0 : since,
      },
    ]
  })
}

/** Records that await their second stage and may be sent, in the order they were described. */
export const pendingRecords = (history: History): ReadonlyArray<RecordDescribed> =>
  [...history.judge.pending.values()].filter(({ thread }) => {
    const session = history.sessions.ofThread.get(thread)
    return session !== undefined && !isExcluded(history, session)
  })

export const backlogOf = (history: History, now: number): Backlog => {
  const isDue = ({ thread }: { readonly thread: string }): boolean => !isSetAside(history, thread)
  const unread = unreadThreads(history, now).filter(isDue)
  return {
    isFrozen: history.judge.catchUp !== null,
    catchUp: unread.filter(({ isCatchingUp }) => isCatchingUp).length,
    records: pendingRecords(history).filter(isDue).length,
    active: unread
      .filter(({ isCatchingUp }) => !isCatchingUp)
      .slice(0, ACTIVE_SESSIONS_KEPT)
      .map(({ session, unread, lastAt }) => ({ session, unread, lastAt })),
    shortfall: history.judge.shortfall,
  }
}
