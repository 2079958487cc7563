import * as Schema from "effect/Schema"
import { ControlEvent } from "../../events/control-events.ts"
import { JudgeEvent } from "../../events/judge-events.ts"
import { Route, RouteEvent, RouteTrace } from "../../events/route-events.ts"
import { selectEvents } from "../../events/select-events.ts"
import type { Projection } from "../projection.ts"

/** A time when the judge was off. `to` is `null` while it still is. */
const OffPeriod = Schema.Struct({ from: Schema.Int, to: Schema.NullOr(Schema.Int) })
export type OffPeriod = typeof OffPeriod.Type

const SeenRoutes = Schema.Struct({
  /** Oldest first. Each holds from its time until the next. */
  changes: Schema.Array(Schema.Struct({ from: Schema.Int, route: Route })),
  lastHookAt: Schema.Int,
})
type SeenRoutes = typeof SeenRoutes.Type

const Traces = Schema.Array(Schema.Struct({ after: Schema.Int, trace: RouteTrace }))
type Traces = typeof Traces.Type

/** When the judge was off, and which route served each session: all that limits what may be sent, and where. */
export interface Clearances {
  /** How many settings and route events have been folded in, which tells a pass that its scope may have changed. */
  changes: number
  offPeriods: ReadonlyArray<OffPeriod>
  /** Off periods whose turns the user has since asked for. */
  released: ReadonlyArray<OffPeriod>
  /** The threads that the judge has come back to since then. In the others it may have stepped over such turns. */
  readonly revisited: Set<string>
  /** By the hash of the session's id. */
  readonly seen: Map<string, SeenRoutes>
  /** By thread, oldest first. */
  readonly traces: Map<string, Traces>
}

export const isWithin = ({ from, to }: OffPeriod, at: number): boolean => at >= from && (to === null || at <= to)

export const overlaps = ({ from, to }: OffPeriod, firstAt: number, lastAt: number): boolean =>
  lastAt >= from && (to === null || firstAt <= to)

const switched = (periods: ReadonlyArray<OffPeriod>, isOff: boolean, at: number): ReadonlyArray<OffPeriod> => {
  const last = periods.at(-1)
  if (last?.to !== null) return isOff ? [...periods, { from: at, to: null }] : periods
  return isOff ? periods : periods.with(-1, { from: last.from, to: at })
}

const withSighting = (before: SeenRoutes | undefined, route: Route, isStart: boolean, at: number): SeenRoutes => {
  const changes = before?.changes ?? []
  if (changes.at(-1)?.route.id === route.id) return { changes, lastHookAt: at }
  // A start comes before the turns that take its route, and a stop comes after them.
  const from = isStart ? at : (before?.lastHookAt ?? 0)
  return { changes: [...changes, { from, route }], lastHookAt: at }
}

const evolve = (clearances: Clearances, event: RouteEvent, at: number): void => {
  clearances.changes += 1
  switch (event._tag) {
    case "RouteSeen": {
      const { seen } = clearances
      seen.set(event.sessionHash, withSighting(seen.get(event.sessionHash), event.route, event.isStart, at))
      break
    }
    case "RouteTraced": {
      const { thread, after, trace } = event
      // A file that is read again tells its story again from that point.
      const earlier = (clearances.traces.get(thread) ?? []).filter((known) => known.after < after)
      const last = earlier.at(-1)?.trace
      // A reading that resumes may not have seen the row that named the route, and guesses from less.
      const isGuess = last?.account !== undefined && trace.account === undefined
      const isSame = last?.via === trace.via && last.account === trace.account
      if (!isGuess && !isSame) clearances.traces.set(thread, [...earlier, { after, trace }])
      break
    }
    case "MissedTurnsReleased": {
      const ended = clearances.offPeriods.filter(({ to }) => to !== null)
      clearances.released = [...clearances.released, ...ended]
      clearances.revisited.clear()
      clearances.offPeriods = clearances.offPeriods.filter(({ to }) => to === null)
      break
    }
  }
}

const routeEvents = selectEvents(RouteEvent)

const isSnapshot = Schema.is(
  Schema.Struct({
    changes: Schema.Int,
    offPeriods: Schema.Array(OffPeriod),
    released: Schema.Array(OffPeriod),
    revisited: Schema.Array(Schema.String),
    seen: Schema.Array(Schema.Tuple([Schema.String, SeenRoutes])),
    traces: Schema.Array(Schema.Tuple([Schema.String, Traces])),
  }),
)

export const clearancesProjection: Projection<Clearances> = {
  name: "clearances",
  version: 2,
  empty: () => ({ changes: 0, offPeriods: [], released: [], revisited: new Set(), seen: new Map(), traces: new Map() }),
  fold: (clearances, commit) => {
    if (commit.stream === "history" && !commit.mayHaveField("trace")) return clearances
    if (commit.stream === "judge") {
      const events = clearances.released.length > 0 ? commit.events() : []
      for (const { thread } of events.filter(JudgeEvent.guards.WindowRead)) clearances.revisited.add(thread)
      return clearances
    }
    for (const { key, value } of commit.events().filter(ControlEvent.guards.SettingChanged)) {
      clearances.changes += 1
      if (key === "judge.enabled") clearances.offPeriods = switched(clearances.offPeriods, value === false, commit.at)
    }
    for (const event of routeEvents(commit.events())) evolve(clearances, event, commit.at)
    return clearances
  },
  toSnapshot: ({ changes, offPeriods, released, revisited, seen, traces }) => ({
    changes,
    offPeriods,
    released,
    revisited: [...revisited],
    seen: [...seen],
    traces: [...traces],
  }),
  fromSnapshot: (json) =>
    isSnapshot(json)
      ? { ...json, revisited: new Set(json.revisited), seen: new Map(json.seen), traces: new Map(json.traces) }
      : undefined,
}
