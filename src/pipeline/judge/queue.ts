import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { Event } from "../../events/event.ts"
import type { ThreadId } from "../../events/ids.ts"
import type { RecordDescribed } from "../../events/judge-events.ts"
import type { LogError } from "../../events/log/event-log.ts"
import { isIdle } from "../../projections/jobs/due.ts"
import { type JudgeState, refreshJudgeState } from "../../projections/jobs/judge-state.ts"
import { judgedTurnsProjection } from "../../projections/jobs/judged-turns.ts"
import { progressOf } from "../../projections/jobs/progress.ts"
import {
  isSetAside,
  pendingRecords,
  type Scope,
  scopeOf,
  type UnreadThread,
  unreadIn,
} from "../../projections/jobs/queue.ts"
import type { PassRoute } from "../../projections/jobs/routes.ts"
import { Store } from "../../projections/store/store.ts"

/** What a pass may send. */
export interface Reach {
  /** `due` leaves a busy session's few new turns, and sessions set aside, for later. `everything` is for a typed command. */
  readonly turns: "due" | "everything"
  readonly route: PassRoute | "exchange"
}

/** The work within a pass's reach at one moment: what each stage chooses its requests from. */
export interface Queue {
  readonly state: JudgeState
  /** What the pass's route may take of each thread. */
  readonly scope: Scope
  /** The digests of all turns that have been read. */
  readonly judged: ReadonlySet<string>
  /** The threads to read, newest first and those that have failed last. Each is looked up only when it is reached. */
  readonly unread: () => Iterator<UnreadThread, undefined>
  readonly isUnread: (thread: ThreadId) => boolean
  /** Keeps a thread due for the rest of the pass, however few of its turns are left. */
  readonly readToEnd: (thread: ThreadId) => void
  readonly records: ReadonlyArray<RecordDescribed>
  readonly failuresOf: (thread: ThreadId) => number
  /** A stage adds what it can decide with no model. A pass logs these and plans again before it makes a call. */
  readonly settled: Array<Event>
}

/**
 * Gives a pass its queue again and again. Listing the threads takes a look at every session, so that is done only when
 * something other than the pass has changed them, or when asked for `afresh`.
 */
export const makeQueueReader = ({ turns, route }: Reach) => {
  const readToEnd = new Set<ThreadId>()
  let last: { readonly state: JudgeState; readonly scope: Scope; readonly due: Set<ThreadId> } | undefined

  const listDue = (state: JudgeState, now: number): NonNullable<typeof last> => {
    const scope = scopeOf(state, now, route)
    const isDue = (unread: UnreadThread | undefined): boolean =>
      unread !== undefined &&
      (turns === "everything" ||
        readToEnd.has(unread.thread) ||
        unread.isCatchingUp ||
        unread.unread >= state.settings["judge.dueTurns"] ||
        isIdle(unread, state.settings, now))
    return { state, scope, due: new Set(scope.threads.filter((thread) => isDue(unreadIn(state, scope, thread)))) }
  }

  return Effect.fnUntraced(function* (when: "afresh" | "if changed"): Effect.fn.Return<Queue, LogError, Store> {
    const state = yield* refreshJudgeState(last?.state)
    const judged = yield* (yield* Store).read(judgedTurnsProjection)
    if (when === "afresh" || last?.state.version !== state.version)
      last = listDue(state, yield* Clock.currentTimeMillis)
    const { scope, due } = last

    const isInReach = (thread: ThreadId): boolean => turns === "everything" || !isSetAside(state, thread)
    const stillUnread = (thread: ThreadId): UnreadThread | undefined =>
      due.has(thread) && isInReach(thread) ? unreadIn(state, scope, thread) : undefined
    const failuresOf = (thread: ThreadId): number => {
      const { strikes, setbacks } = progressOf(state.judge, thread)
      return strikes + setbacks
    }
    function* unread(): Generator<UnreadThread, undefined> {
      const failed: Array<UnreadThread> = []
      for (const thread of due) {
        const next = stillUnread(thread)
        if (!next) due.delete(thread)
        else if (failuresOf(thread) > 0) failed.push(next)
        else yield next
      }
      yield* failed.sort((a, b) => failuresOf(a.thread) - failuresOf(b.thread))
    }
    return {
      state,
      scope,
      judged,
      unread,
      isUnread: (thread) => stillUnread(thread) !== undefined,
      readToEnd: (thread) => void readToEnd.add(thread),
      records: pendingRecords(state, scope).filter(({ thread }) => isInReach(thread)),
      failuresOf,
      settled: [],
    }
  })
}
