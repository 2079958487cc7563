import * as Schema from "effect/Schema"
import { ThreadId } from "./ids.ts"

const Text = Schema.String

/** The kinds of account, in the words of Claude Code's transcripts. */
export const Account = Schema.Literals(["login", "key", "token", "cloud"])
export type Account = typeof Account.Type

/** Where a session's requests go, and who pays for them. It holds no credential. */
export const Route = Schema.Struct({
  /** A hash of all that tells two routes apart: the fields below, the region, and whose credentials are used. */
  id: Text,
  provider: Text,
  /** The host of a gateway. Absent for the provider's own address. */
  address: Schema.optional(Text),
  account: Account,
})
export type Route = typeof Route.Type

/** What a transcript says of the route that served it. Older versions of Claude Code say less. */
export const RouteTrace = Schema.Struct({
  /** A provider, `gateway` for any custom address, or `anthropic_or_gateway` where only the answers' ids tell. */
  via: Text,
  account: Schema.optional(Text),
})
export type RouteTrace = typeof RouteTrace.Type

/** What decides where a session's text may be sent. */
export const RouteEvent = Schema.TaggedUnion({
  /** A hook ran in a session that has this route. The session is named by a hash, which can outlive `forget`. */
  RouteSeen: { sessionHash: Text, route: Route, isStart: Schema.Boolean },
  /** The rows of a thread that are later than `after` were served this way. */
  RouteTraced: { thread: ThreadId, after: Schema.Int, trace: RouteTrace },
  /** The user asked for the turns that took place while the judge was off to be read after all. */
  MissedTurnsReleased: {},
})
export type RouteEvent = typeof RouteEvent.Type
export type RouteSeen = typeof RouteEvent.cases.RouteSeen.Type
