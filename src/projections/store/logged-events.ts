import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import type { Cursor } from "../../events/log/cursor.ts"
import { EventLog, type LogError } from "../../events/log/event-log.ts"
import { shownEvent } from "../../events/log/upcast.ts"
import { statusProjection } from "../status/status.ts"
import { Store } from "./store.ts"

export interface LoggedEvent {
  readonly line: number
  readonly commit: string
  readonly stream: string
  readonly loggedAt: number
  /** Undecoded, since it may come from a newer release. */
  readonly event: unknown
}

const BYTES_PER_PAGE = 2_000_000

/** The start of the current log, once any interrupted erasure has been finished. */
export const logStart: Effect.Effect<Cursor, LogError, Store | EventLog> = Effect.andThen(
  Store.use((store) => store.read(statusProjection)),
  EventLog.use((log) => log.start),
)

const pageAfter = Effect.fnUntraced(function* (from: Cursor, only: string | undefined) {
  const events: Array<LoggedEvent> = []
  const log = yield* EventLog
  const cursor = yield* log.read(
    from,
    (entry) => {
      if (entry.outcome !== "won" || (only !== undefined && entry.commit.stream !== only)) return
      const { id: commit, stream, at: loggedAt } = entry.commit
      for (const event of entry.commit.events())
        events.push({ line: entry.line, commit, stream, loggedAt, event: shownEvent(event, log.upcaster) })
    },
    BYTES_PER_PAGE,
  )
  return [events, cursor.offset > from.offset ? Option.some(cursor) : Option.none()] as const
})

/** Every event that counts, in order, a few megabytes at a time. With `only`, other streams' commits go unparsed. */
export const loggedEventsOf = (only?: string): Stream.Stream<LoggedEvent, LogError, Store | EventLog> =>
  Stream.unwrap(Effect.map(logStart, (start) => Stream.paginate(start, (from) => pageAfter(from, only))))

export const loggedEvents = loggedEventsOf()

/** Where an event is in the log. */
export interface LogPlace {
  readonly line: number
  readonly commit: string
  readonly stream: string
  readonly at: string
}

/** An event as people and programs are given it. */
export const withPlace = <A extends object>(event: A, { line, commit, stream, loggedAt }: LoggedEvent): Placed<A> => ({
  ...event,
  log: { line, commit, stream, at: new Date(loggedAt).toISOString() },
})

export type Placed<A> = A & { readonly log: LogPlace }
