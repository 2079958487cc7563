// Searches over the calls that `readCalls` gives.
import type { ThreadId } from "../../events/ids.ts"
import type { ShellLanguage } from "../../events/transcript-events.ts"
import { memo, once } from "../memo.ts"
import { parseCommand } from "../shell/shell.ts"
import type { SimpleCommand } from "../shell/words.ts"
import { type CallIndex, ENDINGS, type ThreadCalls } from "./call-index.ts"

export interface ShellAction {
  readonly role: "shell"
  readonly language: ShellLanguage
  readonly command: string
  /** Parses the command, the first time only. Rule it out by its text first, where that can be done. */
  readonly parsed: () => ReadonlyArray<SimpleCommand>
}

/** What a call does. All the calls of a project that do the same share one object. */
export type Action = ShellAction | { readonly role: "edit"; readonly path: string }

/** The parts of an action that a search is after, such as simple commands or a file. None if it does not match. */
export type PartsOf = (action: Action) => ReadonlyArray<string>

/** A call that a search found. */
export interface Match {
  /** The same in every copy of the call. */
  readonly key: string
  readonly turn: number
  readonly at: number
  readonly action: Action
  readonly ending: (typeof ENDINGS)[number]
  readonly parts: ReadonlyArray<string>
}

export type Calls = ReadonlyMap<ThreadId, ThreadCalls & { readonly actionAt: (position: number) => Action }>

export const shellAction = (language: ShellLanguage, command: string): ShellAction => ({
  role: "shell",
  language,
  command,
  parsed: once(() => parseCommand(language, command)),
})

const actionFrom = (stored = ""): Action => {
  const kind = stored.slice(0, stored.indexOf(" "))
  const text = stored.slice(kind.length + 1)
  return kind === "bash" || kind === "powershell" ? shellAction(kind, text) : { role: "edit", path: text }
}

export const callsIn = (indexes: ReadonlyArray<CallIndex>): Calls =>
  new Map(
    indexes.flatMap(({ actions, threads }) => {
      const actionAt = memo((position: number) => actionFrom(actions[position]))
      return threads.map((calls) => [calls.thread, { ...calls, actionAt }] as const)
    }),
  )

/** Gives a thread's matching calls, in order. `partsOf` is asked once about each action, however many threads ran it. */
export const searchCalls = (calls: Calls, partsOf: PartsOf): ((thread: ThreadId) => ReadonlyArray<Match>) => {
  const knownParts = memo(partsOf)
  return (thread) => {
    const matches: Array<Match> = []
    const found = calls.get(thread)
    found?.actions.forEach((position, row) => {
      const action = found.actionAt(position)
      const parts = knownParts(action)
      if (parts.length === 0) return
      matches.push({
        key: found.keys[row] ?? "",
        turn: found.turns[row] ?? 0,
        at: found.times[row] ?? 0,
        action,
        ending: ENDINGS[found.endings[row] ?? 0] ?? "unanswered",
        parts,
      })
    })
    return matches
  }
}
