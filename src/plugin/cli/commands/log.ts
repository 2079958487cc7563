import * as Command from "effect/cli/Command"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { EVENT_TYPES } from "../../../events/event.ts"
import { fields, list } from "../../../events/json.ts"
import { tagOf } from "../../../events/select-events.ts"
import { readSessions } from "../../../projections/queries/store-facts.ts"
import { type LoggedEvent, loggedEvents, withPlace } from "../../../projections/store/logged-events.ts"
import { byId } from "../../actions/query.ts"
import { refuse } from "../../actions/refusal.ts"
import { withStore } from "../../actions/with-store.ts"
import { inertJson } from "../../views/plain.ts"
import { jsonFlag, textFlag, timeFlag } from "../flags.ts"
import { write } from "../output.ts"

const flags = {
  session: textFlag("session", "ID", "Only one session's events"),
  type: textFlag("type", "TYPE", "Only these types, separated by commas"),
  since: timeFlag("since", "Only events logged since: 7d, 12h, 2026-03-01"),
  until: timeFlag("until", "Only events logged up to this time"),
  json: jsonFlag,
}

const asLine = (logged: LoggedEvent): string => `${inertJson(withPlace(fields(logged.event), logged))}\n`

const threadsOfSession = Effect.fnUntraced(function* (typed: string) {
  const sessions = yield* readSessions
  return new Set<unknown>((yield* byId(sessions.all, typed, "session", "log --type ThreadOpened")).threads)
})

export const log = Command.make("log", flags, ({ session, type, since = 0, until = Number.POSITIVE_INFINITY }) =>
  withStore(
    Effect.gen(function* () {
      const types = type?.split(",").map((name) => name.trim())
      const unknown = types?.find((name) => !EVENT_TYPES.includes(name))
      if (unknown !== undefined)
        return yield* refuse(`There is no event type "${unknown}". The types are: ${EVENT_TYPES.join(", ")}.`)
      const threads = session === undefined ? undefined : yield* threadsOfSession(session)

      const isWanted = ({ event, loggedAt }: LoggedEvent): boolean =>
        loggedAt >= since &&
        loggedAt <= until &&
        (types?.includes(tagOf(event)) ?? true) &&
        (!threads || [fields(event).thread, ...list(fields(event).threads)].some((thread) => threads.has(thread)))
      yield* Stream.runForEachArray(Stream.filter(loggedEvents, isWanted), (events) =>
        write(events.map(asLine).join("")),
      )
    }),
  ),
).pipe(Command.withDescription("Print the events, one JSON object a line"))
