// A session goes only where it has already been. This decides which of its turns a pass's route may carry.
import { sessionHash, type ThreadId } from "../../events/ids.ts"
import type { Route, RouteTrace } from "../../events/route-events.ts"
import type { Session } from "../sessions/sessions.ts"
import type { JudgeState } from "./judge-state.ts"

/** The route of a pass, with what its surroundings say about sessions that no hook has seen. */
export interface PassRoute {
  readonly route: Route
  /** A Console sign-in is stored like a login, and transcripts call it a key. */
  readonly isConsoleLogin: boolean
  /**
   * Where the route comes from. `settings`: a file, or the default, which holds for every session that it covers.
   * `session`: the variables of one Claude Code session, as from an alias, which say nothing of any other.
   * `command`: the variables of the shell in which the user typed the command.
   */
  readonly namedBy: "settings" | "session" | "command"
  /** Whether the settings that apply to a session now would give it these credentials. */
  readonly coversSession: (session: Session, transcript: string) => boolean
}

const PROVIDERS_THAT_TRANSCRIPTS_NAME = ["anthropic", "bedrock", "vertex", "foundry", "mantle", "anthropicAws"]

const fitsTrace = (route: Route, { via, account }: RouteTrace, isConsoleLogin: boolean): boolean => {
  const isSameAccount = account === route.account || (isConsoleLogin && route.account === "login" && account === "key")
  if (account !== undefined && !isSameAccount) return false
  if (via === "gateway") return route.address !== undefined
  if (via === "anthropic_or_gateway") return route.provider === "anthropic"
  // An answer's id names its provider even when a gateway passed it on.
  if (route.address !== undefined) return account === undefined && via === route.provider
  return via === (PROVIDERS_THAT_TRANSCRIPTS_NAME.includes(route.provider) ? route.provider : "other")
}

const changesOf = ({ clearances }: JudgeState, session: Session) =>
  clearances.seen.get(sessionHash(session.id))?.changes ?? []

/** The route that last served a session, if a hook saw it. Resuming a session without a word sends nothing. */
export const lastSeenRoute = (state: JudgeState, session: Session): Route | undefined =>
  changesOf(state, session).findLast(({ from }) => from <= session.lastAt)?.route

const routesByProject = (state: JudgeState): ReadonlyMap<string, ReadonlyMap<string, Route>> => {
  const byProject = new Map<string, Map<string, Route>>()
  for (const session of state.sessions.all) {
    const routes = byProject.get(session.project) ?? new Map<string, Route>()
    for (const { route } of changesOf(state, session)) routes.set(route.id, route)
    byProject.set(session.project, routes)
  }
  return byProject
}

/**
 * For each conversation, the time from which its turns were served by the pass's route. `undefined` when its last
 * turns were not, or when nothing shows that they were.
 */
export const servedSince = (state: JudgeState, pass: PassRoute): ((thread: ThreadId) => number | undefined) => {
  const { route, namedBy, isConsoleLogin } = pass
  const seenIn = routesByProject(state)

  const isAssumed = (session: Session, thread: ThreadId, trace: RouteTrace | undefined): boolean => {
    if (!pass.coversSession(session, state.catalog.threads.get(thread)?.path ?? "")) return false
    const mayHaveGoneDirect = route.address !== undefined && trace?.via === "anthropic_or_gateway"
    if (mayHaveGoneDirect && namedBy !== "command") return false
    const candidates = [...(seenIn.get(session.project)?.values() ?? [])].filter(
      (seen) => !trace || fitsTrace(seen, trace, isConsoleLogin),
    )
    return candidates.length > 0 ? candidates.every(({ id }) => id === route.id) : namedBy !== "session"
  }

  return (thread) => {
    const session = state.sessions.ofThread.get(thread)
    if (!session) return undefined
    const traces = state.clearances.traces.get(thread) ?? []
    const trace = traces.at(-1)?.trace
    if (trace && !fitsTrace(route, trace, isConsoleLogin)) return undefined
    // A hook cannot see a key helper that was given with `--settings`, and would take the gateway for the login's.
    const isLoginAtGateway = route.account === "login" && route.address !== undefined
    if (isLoginAtGateway && namedBy === "session" && trace?.account === undefined) return undefined

    const lastMisfit = traces.findLastIndex((each) => !fitsTrace(route, each.trace, isConsoleLogin))
    const tracedSince = lastMisfit < 0 ? 0 : (traces[lastMisfit + 1]?.after ?? 0) + 1
    const changes = changesOf(state, session).filter(({ from }) => from <= session.lastAt)
    const last = changes.at(-1)
    if (!last) return isAssumed(session, thread, trace) ? tracedSince : undefined
    if (last.route.id !== route.id) return undefined
    const isWhole = changes.length === 1 && (last.from <= session.firstAt || isAssumed(session, thread, trace))
    return isWhole ? tracedSince : Math.max(tracedSince, last.from)
  }
}
