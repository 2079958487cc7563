import * as Predicate from "effect/Predicate"
import { digest } from "../digest.ts"
import type { Erasure, HistoryForgotten } from "../erasure-events.ts"

const ROWS_PER_EVENT = 10_000

export const forgottenHash = (name: string): string => digest(name, 14)

const text = (event: unknown, key: string): string | undefined => {
  const value = Predicate.isObject(event) ? event[key] : undefined
  return Predicate.isString(value) ? value : undefined
}

const citesAny = (value: unknown, rows: ReadonlySet<string>): boolean => {
  if (Array.isArray(value)) return value.some((item) => citesAny(item, rows))
  if (!Predicate.isObject(value)) return false
  return rows.has(text(value, "uuid") ?? "") || Object.values(value).some((item) => citesAny(item, rows))
}

/**
 * Decides what an erasure removes. It reads field names, not schemas, so that it also erases from events of a later
 * release: text from one thread sits beside `thread` and its rows' `uuid`, free text from several beside `threads`.
 * `eachEvent` is run several times.
 */
export const planErasure = (
  erase: Erasure,
  until: number,
  eachEvent: (visit: (event: unknown) => void) => void,
): { readonly keeps: (event: unknown) => boolean; readonly tombstones: ReadonlyArray<HistoryForgotten> } => {
  const chosen = new Set<string>()
  const chosenRows = new Set<string>()
  const oldRows = new Set<string>()
  const noteRow = (event: unknown, thread: string): void => {
    const uuid = text(event, "uuid")
    if (uuid === undefined) return
    if (chosen.has(thread)) chosenRows.add(uuid)
    else if (Predicate.hasProperty(event, "at") && Number(event.at) < (erase.before ?? 0)) oldRows.add(uuid)
  }
  const isChosenProject = (event: unknown): boolean => erase.projects.includes(text(event, "project") ?? "\0")
  eachEvent((event) => {
    const thread = text(event, "thread")
    if (thread === undefined) return
    if (erase.sessions.includes(text(event, "session") ?? "\0") || isChosenProject(event)) chosen.add(thread)
  })
  eachEvent((event) => noteRow(event, text(event, "thread") ?? ""))

  const rows = new Set([...chosenRows, ...oldRows])
  const touched = new Set(chosen)
  const surviving = new Set<string>()
  eachEvent((event) => {
    const [thread, uuid] = [text(event, "thread"), text(event, "uuid")]
    if (thread !== undefined && uuid !== undefined) (rows.has(uuid) ? touched : surviving).add(thread)
  })
  const isEmptied = (thread: string): boolean => chosen.has(thread) || (touched.has(thread) && !surviving.has(thread))

  const keeps = (event: unknown): boolean => {
    if (isEmptied(text(event, "thread") ?? "") || isChosenProject(event) || citesAny(event, rows)) return false
    const threads = Predicate.hasProperty(event, "threads") && Array.isArray(event.threads) ? event.threads : []
    return !threads.some((thread) => touched.has(thread))
  }

  // Copies keep their timestamps, so `before` needs no list of rows.
  const hashes = [...chosenRows].map(forgottenHash)
  const tombstones = Array.from(
    { length: Math.max(1, Math.ceil(hashes.length / ROWS_PER_EVENT)) },
    (_, page): HistoryForgotten => ({
      _tag: "HistoryForgotten",
      sessions: page === 0 ? erase.sessions.map(forgottenHash) : [],
      projects: page === 0 ? erase.projects.map(forgottenHash) : [],
      before: erase.before,
      rows: hashes.slice(page * ROWS_PER_EVENT, (page + 1) * ROWS_PER_EVENT),
      until,
    }),
  )
  return { keeps, tombstones }
}
