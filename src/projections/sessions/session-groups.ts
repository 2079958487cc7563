import { SessionId } from "../../events/ids.ts"
import { fileName } from "../../events/paths.ts"
import type { ThreadOpened } from "../../events/thread-events.ts"

export const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i

/** The files of one session, each list in the order they were logged. */
export interface SessionGroup {
  readonly id: SessionId
  readonly mains: ReadonlyArray<ThreadOpened>
  readonly subagents: ReadonlyArray<ThreadOpened>
}

interface Forming {
  readonly first: ThreadOpened
  readonly mains: Array<ThreadOpened>
  readonly subagents: Array<ThreadOpened>
}

/** What the rows call the session, which a renamed file keeps. */
export const writtenName = ({ session, writtenAs }: ThreadOpened): string => writtenAs ?? session

/** Files of one name are one conversation unless each shows a different beginning. */
const conversationOf = (thread: ThreadOpened, named: ReadonlyArray<Forming>): Forming | undefined => {
  const possible = named.filter(({ mains }) => !thread.firstRow || mains.every(({ firstRow }) => !firstRow))
  return (
    named.find(({ mains }) => thread.firstRow && mains.some(({ firstRow }) => firstRow === thread.firstRow)) ??
    possible.find(({ first }) => first.project === thread.project) ??
    possible.find(({ first }) => UUID.test(writtenName(first)) || first.project === "" || thread.project === "")
  )
}

const liesBeside = (subagent: ThreadOpened, { path }: ThreadOpened): boolean =>
  subagent.path.startsWith(path.slice(0, -fileName(path).length))

/** Sorts threads, given in the log's order, into sessions. Where two would have one id, the first logged keeps it. */
export const sessionGroups = (threads: ReadonlyArray<ThreadOpened>): ReadonlyArray<SessionGroup> => {
  const groups: Array<Forming> = []
  const byName = new Map<string, ReadonlyArray<Forming>>()
  const byPath = new Map<string, Forming>()
  const begin = (first: ThreadOpened, name: string): Forming => {
    const group = { first, mains: [], subagents: [] }
    groups.push(group)
    byName.set(name, [...(byName.get(name) ?? []), group])
    return group
  }
  const mains = threads.filter(({ subagent }) => !subagent)
  const fileNames = new Set<string>(mains.map(({ session }) => session))
  for (const thread of mains) {
    const name = writtenName(thread)
    // A copy joins its original. With no original, each file keeps the name that its owner gave it, as a fork does.
    const candidates = (byName.get(name) ?? []).filter(
      ({ first }) => fileNames.has(name) || first.session === thread.session,
    )
    const group = conversationOf(thread, candidates) ?? begin(thread, name)
    group.mains.push(thread)
    byPath.set(thread.path, group)
  }
  for (const thread of threads.filter(({ subagent }) => subagent)) {
    const named = byName.get(writtenName(thread)) ?? byName.get(thread.session) ?? []
    const group =
      byPath.get(thread.path.replace(/^(.*)[\\/]subagents[\\/].*$/, "$1.jsonl")) ??
      named.find(({ mains }) => mains.some((main) => liesBeside(thread, main))) ??
      named[0] ??
      begin(thread, thread.session)
    group.subagents.push(thread)
  }

  const taken = new Set<string>()
  return groups.map(({ first, mains, subagents }) => {
    // Copies under several names go by the name in their rows.
    const isRenamed = mains.some(({ session }) => session !== first.session)
    const names = isRenamed ? [writtenName(first)] : [first.session, writtenName(first)]
    const id = names.find((name) => !taken.has(name)) ?? `${first.thread.slice(0, 8)}-${first.session}`
    taken.add(id)
    return { id: SessionId.make(id), mains, subagents }
  })
}

/** The files of a session that hold one transcript: its main ones, and each subagent's. */
export const copiesIn = ({ mains, subagents }: SessionGroup): ReadonlyArray<ReadonlyArray<ThreadOpened>> => {
  const bySubagent = new Map<string, Array<ThreadOpened>>()
  for (const subagent of subagents) {
    const name = /^agent-[\w-]*/.exec(fileName(subagent.path))?.[0] ?? subagent.thread
    bySubagent.set(name, [...(bySubagent.get(name) ?? []), subagent])
  }
  return [mains, ...bySubagent.values()]
}
