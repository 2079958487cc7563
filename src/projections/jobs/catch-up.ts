import type { JudgeState } from "./judge-state.ts"
import { wasJudged } from "./progress.ts"
import { isSetAside, scopeOf, unreadThreads } from "./queue.ts"

export interface CatchUpProgress {
  readonly read: number
  readonly left: number
}

/** In sessions. Those that no pass will read are in neither count, so that the two can meet. */
export const catchUpProgress = (state: JudgeState, now: number): CatchUpProgress => {
  const scope = scopeOf(state, now, "any_route")
  const left = new Set(
    unreadThreads(state, scope)
      .filter(({ thread, isCatchingUp }) => isCatchingUp && !isSetAside(state, thread))
      .map(({ session }) => session),
  )
  const read = state.sessions.all.filter(
    (session) =>
      session.threads.some((thread) => scope.catchUp.has(thread)) &&
      wasJudged(state.judge, session) &&
      !left.has(session.id),
  )
  return { read: read.length, left: left.size }
}
