import * as Predicate from "effect/Predicate"
import type { Erasure, HistoryForgotten } from "../erasure-events.ts"
import { digest } from "../ids.ts"
import type { EachCommit } from "./cursor.ts"

const ROWS_PER_EVENT = 10_000

export const forgottenHash = (name: string): string => digest(name, 14)

const text = (event: unknown, key: string): string | undefined => {
  const value = Predicate.isObject(event) ? event[key] : undefined
  return Predicate.isString(value) ? value : undefined
}

const isMainOpening = (event: unknown): boolean => Predicate.hasProperty(event, "subagent") && !event.subagent

const listedRows = (event: unknown): ReadonlyArray<string> =>
  Predicate.hasProperty(event, "rows") && Array.isArray(event.rows) ? event.rows.filter(Predicate.isString) : []

const citesAny = (value: unknown, rows: ReadonlySet<string>): boolean => {
  if (Array.isArray(value)) return value.some((item) => citesAny(item, rows))
  if (!Predicate.isObject(value)) return false
  return rows.has(text(value, "uuid") ?? "") || Object.values(value).some((item) => citesAny(item, rows))
}

/**
 * Decides what an erasure removes. It reads field names, not schemas, so that it also erases from events of a later
 * release: text from one thread sits beside `thread` and its rows' `uuid`, free text from several beside `threads`.
 */
export const planErasure = (
  erase: Erasure,
  until: number,
  eachCommit: EachCommit,
): { readonly keeps: (event: unknown) => boolean; readonly tombstones: ReadonlyArray<HistoryForgotten> } => {
  const eachEvent = (visit: (event: unknown) => void): void => void eachCommit(({ events }) => events().forEach(visit))
  const isChosenProject = (event: unknown): boolean => erase.projects.includes(text(event, "project") ?? "\0")

  const chosen = new Set(erase.threads)
  const chosenRows = new Set<string>()
  const sessionOf = new Map<string, string>()
  const mains = new Set<string>()
  eachEvent((event) => {
    const [thread, session] = [text(event, "thread"), text(event, "session")]
    if (thread === undefined) return
    if (session !== undefined) sessionOf.set(thread, session)
    if (isMainOpening(event)) mains.add(thread)
    if (!isChosenProject(event)) return
    // A thread that only passed through the project loses the rows that it wrote there.
    const rows = listedRows(event)
    if (rows.length === 0) chosen.add(thread)
    for (const uuid of rows) chosenRows.add(uuid)
  })
  // A session belongs to the project that it started in, wherever its subagents worked. Its name may be another's too.
  const namesOf = (isChosen: boolean): ReadonlySet<string> =>
    new Set([...mains].flatMap((thread) => (chosen.has(thread) === isChosen ? (sessionOf.get(thread) ?? []) : [])))
  const otherNames = namesOf(false)
  const chosenSessions = new Set([...erase.sessions, ...[...namesOf(true)].filter((name) => !otherNames.has(name))])
  for (const [thread, session] of sessionOf) if (chosenSessions.has(session)) chosen.add(thread)

  const oldRows = new Set<string>()
  eachEvent((event) => {
    const uuid = text(event, "uuid")
    if (uuid === undefined) return
    // A fork can hold rows that were never read from the session it copied.
    if (chosen.has(text(event, "thread") ?? "") || chosenSessions.has(text(event, "origin") ?? "\0"))
      chosenRows.add(uuid)
    else if (Predicate.hasProperty(event, "at") && Number(event.at) < (erase.before ?? 0)) oldRows.add(uuid)
  })

  const rows = new Set([...chosenRows, ...oldRows])
  const touched = new Set(chosen)
  const surviving = new Set<string>()
  eachEvent((event) => {
    const [thread, uuid] = [text(event, "thread"), text(event, "uuid")]
    if (thread !== undefined && uuid !== undefined) (rows.has(uuid) ? touched : surviving).add(thread)
  })
  const isEmptied = (thread: string): boolean => chosen.has(thread) || (touched.has(thread) && !surviving.has(thread))
  // While a subagent has rows left, its parent's opening stays, or the session would move to the subagent's project.
  const sessionsLeft = new Set(Array.from(surviving, (thread) => sessionOf.get(thread)))
  const placesWhatIsLeft = (event: unknown): boolean => isMainOpening(event) && sessionsLeft.has(text(event, "session"))

  const keeps = (event: unknown): boolean => {
    if (isChosenProject(event) || citesAny(event, rows)) return false
    const listed = listedRows(event)
    if (listed.length > 0 && listed.every((uuid) => rows.has(uuid))) return false
    const thread = text(event, "thread") ?? ""
    if (isEmptied(thread)) return !chosen.has(thread) && placesWhatIsLeft(event)
    const threads = Predicate.hasProperty(event, "threads") && Array.isArray(event.threads) ? event.threads : []
    return !threads.some((other) => touched.has(other))
  }

  // Copies keep their timestamps, so `before` needs no list of rows.
  const hashes = [...chosenRows].map(forgottenHash)
  const tombstones = Array.from(
    { length: Math.max(1, Math.ceil(hashes.length / ROWS_PER_EVENT)) },
    (_, page): HistoryForgotten => ({
      _tag: "HistoryForgotten",
      sessions: page === 0 ? erase.sessions.map(forgottenHash) : [],
      threads: page === 0 ? erase.threads?.map(forgottenHash) : undefined,
      projects: page === 0 ? erase.projects.map(forgottenHash) : [],
      before: erase.before,
      rows: hashes.slice(page * ROWS_PER_EVENT, (page + 1) * ROWS_PER_EVENT),
      until,
    }),
  )
  return { keeps, tombstones }
}
