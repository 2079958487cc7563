import { tokensNeeded } from "./due.ts"
import type { JudgeState } from "./judge-state.ts"
import { wasJudged } from "./progress.ts"
import { isSetAside, scopeOf, unreadThreads } from "./queue.ts"
import type { PassRoute } from "./routes.ts"

export interface CatchUpProgress {
  readonly read: number
  readonly left: number
  /** For another pass to start today. */
  readonly tokensNeeded: number
}

/** In sessions. Those that a pass on this route will never read are in neither count, so that the two can meet. */
export const catchUpProgress = (state: JudgeState, now: number, route: PassRoute): CatchUpProgress => {
  const scope = scopeOf(state, now, route)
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
  return { read: read.length, left: left.size, tokensNeeded: tokensNeeded(state.settings, state.judge.shortfall, now) }
}
