// What each check gave in each session, saved so that no session is replayed twice. It is kept as text, which
// loads much faster than as many objects.
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { digest } from "../../events/ids.ts"
import type { Cursor } from "../../events/log/cursor.ts"
import type { Session } from "../sessions/sessions.ts"
import type { SnapshotName } from "../store/snapshots.ts"
import { type Query, Store } from "../store/store.ts"
import type { Attempt } from "./failing.ts"
import type { SessionChance, SessionReplay } from "./replay-session.ts"

/** Raise it when the evaluator, or what it is given, changes. */
const VERSION = 5

/** What one check gave in one session: its chances, and then its attempts. It is mostly empty. */
export type Packed = string
export const NOTHING: Packed = ""

export interface SavedCheck {
  /** The commands that were taken to keep failing. */
  readonly failing: ReadonlyArray<string>
  /** For each of the project's sessions, unless it has not been replayed. */
  readonly sessions: Array<Packed | undefined>
}

// JSON writes these as escapes, so none of them is in a line.
const BETWEEN_SESSIONS = "\r"
const BEFORE_ATTEMPTS = "\f"
const FAILED = "\b"
const NOT_REPLAYED = "?"

const Texts = Schema.Array(Schema.String)
const isSaved = Schema.is(
  Schema.Struct({
    stamps: Texts,
    checks: Schema.Array(Schema.Struct({ key: Schema.String, failing: Texts, sessions: Schema.String })),
  }),
)

const nameOf = (project: string): SnapshotName => ({ name: `replays-${digest(project)}`, version: VERSION })

/** Gives what is saved under a check's key, for the sessions that have these stamps. */
export const loadReplays = Effect.fnUntraced(function* (
  project: string,
  cursor: Cursor,
  stamps: ReadonlyArray<string>,
) {
  const snapshot = yield* (yield* Store).loadSnapshot(nameOf(project))
  // A stamp holds offsets in the log, which mean nothing in its successor.
  const saved = snapshot?.cursor.file === cursor.file && isSaved(snapshot.state) ? snapshot.state : undefined
  const savedAt = new Map(saved?.stamps.map((stamp, position) => [stamp, position]))
  const positions = stamps.map((stamp) => savedAt.get(stamp))
  return (key: string): SavedCheck => {
    const check = saved?.checks.find((each) => each.key === key)
    const all = check?.sessions.split(BETWEEN_SESSIONS) ?? []
    const sessions = positions.map((at) => (at === undefined || all[at] === NOT_REPLAYED ? undefined : all[at]))
    return { failing: check?.failing ?? [], sessions }
  }
})

export const saveReplays = (
  project: string,
  cursor: Cursor,
  stamps: ReadonlyArray<string>,
  saved: ReadonlyMap<string, { readonly saved: SavedCheck }>,
): Query<void> => {
  const checks = Array.from(
    saved,
    ([
      key,
      {
        saved: { failing, sessions },
      },
    ]) => ({
      key,
      failing,
      sessions: sessions.map((each) => each ?? NOT_REPLAYED).join(BETWEEN_SESSIONS),
    }),
  )
  return Store.use((store) => store.saveSnapshot(nameOf(project), { cursor, state: { stamps, checks } }))
}

export const packed = ({ chances, attempts }: SessionReplay, { threads }: Session): Packed => {
  const chanceLines = chances.map(({ key, thread, turn, at, isCopy, verdict, call, missing }): ChanceLine => {
    const index = threads.indexOf(thread)
    return verdict === "kept"
      ? [key, index, turn, at, Number(isCopy)]
      : [key, index, turn, at, Number(isCopy), verdict, call, missing]
  })
  const attemptLines = attempts.map(
    ({ key, at, command, hasFailed }) => JSON.stringify([key, at, command]) + (hasFailed ? FAILED : ""),
  )
  return (
    JSON.stringify(chanceLines).slice(1, -1) + (attempts.length > 0 ? BEFORE_ATTEMPTS + attemptLines.join("\n") : "")
  )
}

const NOTHING_MISSING: ReadonlyArray<string> = []

type ChanceLine = [string, number, number, number, number, SessionChance["verdict"]?, string?, ReadonlyArray<string>?]

export const chancesIn = (text: Packed, { id, threads }: Session): ReadonlyArray<SessionChance> => {
  const end = text.indexOf(BEFORE_ATTEMPTS)
  const lines: ReadonlyArray<ChanceLine> = JSON.parse(`[${end < 0 ? text : text.slice(0, end)}]`)
  const chances: Array<SessionChance> = []
  for (const line of lines) {
    // By position, since an array pattern goes through an iterator, which is slow over so many.
    const { 0: key, 1: index, 2: turn, 3: at, 4: isCopy } = line
    const { 5: verdict = "kept", 6: call = "", 7: missing = NOTHING_MISSING } = line
    const thread = threads[index]
    if (thread) chances.push({ key, sessionId: id, thread, turn, at, verdict, call, missing, isCopy: isCopy === 1 })
  }
  return chances
}

/** None, unless one of them failed: only then do they matter. */
export const attemptsIn = (sessions: SavedCheck["sessions"]): ReadonlyArray<Attempt> =>
  (sessions.some((text) => text?.includes(FAILED)) ? sessions : [])
    .flatMap((text) => text?.split(BEFORE_ATTEMPTS)[1]?.split("\n") ?? [])
    .map((line) => {
      const [key, at, command]: [string, number, string] = JSON.parse(line.replace(FAILED, ""))
      return { command, key, at, hasFailed: line.endsWith(FAILED) }
    })
