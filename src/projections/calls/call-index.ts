// How one project's shell calls and edits are stored, and how newly logged ones are added.
import * as Schema from "effect/Schema"
import { resultsByCall } from "../../events/call-pairs.ts"
import { ThreadId, turnDigest, turnKey } from "../../events/ids.ts"
import { type EntryOf, FailureKind } from "../../events/transcript-events.ts"

/** How a call ended. The index stores a position in this list. */
export const ENDINGS = ["unanswered", "ok", ...FailureKind.literals] as const

/** A call of any tool whose result may still come in a later commit. */
const Unanswered = Schema.TaggedStruct("ToolCalled", {
  uuid: Schema.String,
  block: Schema.Int,
  call: Schema.String,
  response: Schema.String,
  sidechain: Schema.optional(Schema.Literal(true)),
})
type Unanswered = typeof Unanswered.Type

/** One thread's calls in order, as a list for each field: those load several times as fast as an object a call. */
const ThreadCalls = Schema.Struct({
  thread: ThreadId,
  keys: Schema.Array(Schema.String),
  turns: Schema.Array(Schema.Number),
  times: Schema.Array(Schema.Number),
  /** Positions in the index's `actions`. */
  actions: Schema.Array(Schema.Number),
  endings: Schema.Array(Schema.Number),
  unanswered: Schema.Array(Unanswered),
})
export type ThreadCalls = typeof ThreadCalls.Type

export const CallIndex = Schema.Struct({
  /** Each distinct command or edited file once, as `bash COMMAND`, `powershell COMMAND` or `edit PATH`. */
  actions: Schema.Array(Schema.String),
  threads: Schema.Array(ThreadCalls),
})
export type CallIndex = typeof CallIndex.Type

export type CallOrResult = EntryOf<"ToolCalled" | "ToolReturned">

interface Row {
  readonly turn: number
  readonly at: number
  readonly action: number
  ending: number
}

/** A thread's calls while they are being added to, by key. */
interface Draft {
  readonly rows: Map<string, Row>
  unanswered: ReadonlyArray<Unanswered>
}

const draftOf = (saved: ThreadCalls | undefined): Draft => ({
  rows: new Map(
    saved?.keys.map((key, row) => [
      key,
      {
        turn: saved.turns[row] ?? 0,
        at: saved.times[row] ?? 0,
        action: saved.actions[row] ?? 0,
        ending: saved.endings[row] ?? 0,
      },
    ]),
  ),
  unanswered: saved?.unanswered ?? [],
})

const finished = (thread: ThreadId, { rows, unanswered }: Draft): ThreadCalls => ({
  thread,
  keys: [...rows.keys()],
  turns: Array.from(rows.values(), ({ turn }) => turn),
  times: Array.from(rows.values(), ({ at }) => at),
  actions: Array.from(rows.values(), ({ action }) => action),
  endings: Array.from(rows.values(), ({ ending }) => ending),
  unanswered: unanswered.map(({ _tag, uuid, block, call, response, sidechain }) => ({
    _tag,
    uuid,
    block,
    call,
    response,
    sidechain,
  })),
})

const actionOf = ({ role, language, command = "", target }: EntryOf<"ToolCalled">): string | undefined => {
  if (language !== undefined) return `${language} ${command}`
  return role === "edit" && target !== undefined ? `edit ${target}` : undefined
}

/** Extends an index. Give `add` each commit's entries in the log's order, then call `finish`. */
export const extendIndex = (index: CallIndex, threads: ReadonlyArray<ThreadId>) => {
  const positions = new Map(index.actions.map((action, position) => [action, position]))
  const saved = new Map(index.threads.map((calls) => [calls.thread, calls]))
  const drafts = new Map<ThreadId, Draft>()

  const addCall = ({ rows }: Draft, call: EntryOf<"ToolCalled">): void => {
    const text = actionOf(call)
    if (text === undefined) return
    const action = positions.get(text) ?? positions.size
    positions.set(text, action)
    // A call that is read again moves to the end. So the file's order holds, after any calls that vanished from it.
    const key = turnDigest(call)
    rows.delete(key)
    rows.set(key, { turn: call.turn, at: call.at, action, ending: ENDINGS.indexOf("unanswered") })
  }

  return {
    add: (thread: ThreadId, entries: ReadonlyArray<CallOrResult>): void => {
      const draft = drafts.get(thread) ?? draftOf(saved.get(thread))
      drafts.set(thread, draft)
      const calls = entries.filter((entry) => entry._tag === "ToolCalled")
      for (const call of calls) addCall(draft, call)

      const readNow = new Set(calls.map(turnKey))
      const waiting = draft.unanswered.filter((call) => !readNow.has(turnKey(call)))
      const results = resultsByCall([...waiting, ...entries])
      for (const [call, { failureKind }] of results) {
        const row = draft.rows.get(turnDigest(call))
        if (row) row.ending = ENDINGS.indexOf(failureKind ?? "ok")
      }
      draft.unanswered = [...waiting, ...calls].filter((call) => !results.has(call))
    },
    finish: (): CallIndex => ({
      actions: [...positions.keys()],
      threads: threads.map((thread) => {
        const draft = drafts.get(thread)
        return draft ? finished(thread, draft) : (saved.get(thread) ?? finished(thread, draftOf(undefined)))
      }),
    }),
  }
}
