import * as Predicate from "effect/Predicate"
import type { Erasure, HistoryForgotten } from "../erasure-events.ts"
import { digest } from "../ids.ts"
import { type Fields, fields, list } from "../json.ts"
import type { EachCommit } from "./cursor.ts"

const ROWS_PER_EVENT = 10_000
/** These hold ids and fixed words. Any other text in an event of several threads may come from any of them. */
const ID_FIELDS: ReadonlySet<string> = new Set(
  "_tag threads subjects request record records stage transport model cause gate before noCheck".split(" "),
)

export const forgottenHash = (name: string): string => digest(name, 14)

const text = (event: unknown, key: string): string | undefined => {
  const value = fields(event)[key]
  return Predicate.isString(value) ? value : undefined
}

const isMainOpening = (event: unknown): boolean => Predicate.hasProperty(event, "subagent") && !event.subagent

const listedRows = (event: unknown): ReadonlyArray<string> => list(fields(event).rows).filter(Predicate.isString)

const citesAny = (value: unknown, rows: ReadonlySet<string>): boolean => {
  if (Array.isArray(value)) return value.some((item) => citesAny(item, rows))
  if (!Predicate.isObject(value)) return false
  return rows.has(text(value, "uuid") ?? "") || Object.values(value).some((item) => citesAny(item, rows))
}

/**
 * What is left of an event that several threads share, once some of them lose text. A part with a `thread` of its own
 * is that thread's, and stays or goes whole. Ids, numbers and flags stay, and free text is emptied.
 */
const sharesLeft = (event: Fields, isErased: (part: unknown) => boolean): Fields => {
  const left = (value: unknown, field: string): unknown => {
    // An id has no spaces, so a sentence under one of those names is free text all the same.
    if (Predicate.isString(value)) return ID_FIELDS.has(field) && !/\s/.test(value) ? value : ""
    if (Array.isArray(value)) return value.filter((part) => !isErased(part)).map((part) => left(part, field))
    if (!Predicate.isObject(value) || (text(value, "thread") !== undefined && !isErased(value))) return value
    return eachField(value)
  }
  const eachField = (part: Fields): Fields =>
    Object.fromEntries(Object.entries(part).map(([field, value]) => [field, left(value, field)]))
  return { ...eachField(event), thread: event.thread, erasedInPart: true }
}

export interface ErasurePlan {
  /** An event as the log will hold it: the same, a part of it, or `undefined`. */
  readonly leftOf: (event: unknown) => unknown
  readonly tombstones: ReadonlyArray<HistoryForgotten>
}

/**
 * Decides what an erasure removes. It reads field names, not schemas, so that it also erases from events of a later
 * release: text from one thread sits beside `thread` and its rows' `uuid`, free text from several beside `threads`.
 */
export const planErasure = (erase: Erasure, until: number, eachCommit: EachCommit): ErasurePlan => {
  const eachEvent = (visit: (event: unknown) => void): void => void eachCommit(({ events }) => events().forEach(visit))
  const isChosenProject = (event: unknown): boolean => erase.projects.includes(text(event, "project") ?? "\0")

  const chosen = new Set(erase.threads)
  const chosenRows = new Set<string>()
  const sessionOf = new Map<string, string>()
  const mains = new Set<string>()
  const threadOfRecord = new Map<string, string>()
  const errors: Array<{ readonly threads: ReadonlyArray<unknown>; readonly detail: string }> = []
  eachEvent((event) => {
    const detail = text(event, "cause") && text(event, "detail")
    if (detail) errors.push({ threads: list(fields(event).threads), detail })
    const [thread, session, record] = [text(event, "thread"), text(event, "session"), text(event, "record")]
    if (thread === undefined) return
    if (record !== undefined) threadOfRecord.set(record, thread)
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
    // What is made from a quote of another thread's row may repeat its words.
    else if (thread !== undefined && citesAny(fields(event).quotes, rows)) touched.add(thread)
  })
  const isEmptied = (thread: string): boolean => chosen.has(thread) || (touched.has(thread) && !surviving.has(thread))
  // While a subagent has rows left, its parent's opening stays, or the session would move to the subagent's project.
  const sessionsLeft = new Set(Array.from(surviving, (thread) => sessionOf.get(thread)))
  const placesWhatIsLeft = (event: unknown): boolean => isMainOpening(event) && sessionsLeft.has(text(event, "session"))

  /** Whether a part of a shared event is, names or quotes something of a thread that loses text. */
  const isErased = (part: unknown): boolean =>
    Predicate.isString(part)
      ? touched.has(threadOfRecord.get(part) ?? part)
      : touched.has(text(part, "thread") ?? "") || isChosenProject(part) || citesAny(part, rows)

  const goesWhole = (event: unknown): boolean => {
    if (isChosenProject(event) || rows.has(text(event, "uuid") ?? "")) return true
    const listed = listedRows(event)
    if (listed.length > 0 && listed.every((uuid) => rows.has(uuid))) return true
    const thread = text(event, "thread") ?? ""
    return isEmptied(thread) && (chosen.has(thread) || !placesWhatIsLeft(event))
  }

  // A pass that fails repeats its last request's error, and names no thread.
  const erasedErrors = [...new Set(errors.flatMap(({ threads, detail }) => (threads.some(isErased) ? detail : [])))]
  // Longest first, since one error may begin like another.
  erasedErrors.sort((a, b) => b.length - a.length)
  const withoutErasedErrors = (cause: string): string =>
    erasedErrors.reduce((left, detail) => left.replace(`: ${detail}`, ""), cause)

  const leftOf = (event: unknown): unknown => {
    if (goesWhole(event)) return undefined
    const { thread, threads, members, cause } = fields(event)
    if (list(threads).some(isErased))
      return list(threads).every(isErased) || isErased(thread) ? undefined : sharesLeft(fields(event), isErased)
    if (citesAny(event, rows)) return undefined
    if (Predicate.isString(cause)) return { ...fields(event), cause: withoutErasedErrors(cause) }
    if (!Array.isArray(members)) return event
    return { ...fields(event), members: members.filter((member) => !isEmptied(member)) }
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
  return { leftOf, tombstones }
}
