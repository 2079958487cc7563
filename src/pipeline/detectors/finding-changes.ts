import type { FindingEvent, FindingRaised } from "../../events/finding-events.ts"
import { turnKey } from "../../events/ids.ts"
import { type Entry, entryKey } from "../../events/transcript-events.ts"

export interface FindingChanges {
  /** What to log, given what the checks now find in a round. */
  readonly inRound: (round: ReadonlyArray<Entry>, found: ReadonlyArray<FindingRaised>) => ReadonlyArray<FindingEvent>
  /** Settles the logged findings whose turns are all still there, but no longer in one round. */
  readonly atEnd: () => ReadonlyArray<FindingEvent>
}

const substance = ({ turns, confidence, headline }: FindingRaised): string =>
  JSON.stringify([turns, confidence, headline])

/** A subagent's finding is given its parent's request later, so no request now is a change only within one thread. */
const quotesOtherWords = (before: FindingRaised, now: FindingRaised, checked: ReadonlySet<string>): boolean => {
  const [old, current] = [before.quotes[0], now.quotes[0]]
  return current ? current.text !== old?.text : old !== undefined && checked.has(turnKey(old))
}

const isWithin = (keys: ReadonlySet<string>, { turns }: FindingRaised): boolean =>
  turns.every((turn) => keys.has(turnKey(turn)))

const withdrawal = ({ thread, id }: FindingRaised): FindingEvent => ({ _tag: "FindingWithdrawn", thread, id })

/** A finding keeps the turns that have vanished from a replaced file, and can only gain others. */
const extension = (before: FindingRaised, now: FindingRaised): ReadonlyArray<FindingRaised> => {
  const cited = new Set(before.turns.map(turnKey))
  const gained = now.turns.filter((turn) => !cited.has(turnKey(turn)))
  return gained.length > 0 ? [{ ...before, turns: [...before.turns, ...gained] }] : []
}

/** Compares one pass over a thread with the findings already logged for it. */
export const findingChanges = (known: ReadonlyArray<FindingRaised>): FindingChanges => {
  const unsettled = new Map(known.map((finding) => [finding.id, finding]))
  const checked = new Set<string>()
  const partlyFound = new Map<string, FindingRaised>()

  return {
    inRound: (round, found) => {
      if (unsettled.size === 0) return found
      const keys = new Set(round.map(entryKey))
      for (const key of keys) checked.add(key)
      const raised = found.flatMap((finding) => {
        const before = unsettled.get(finding.id)
        if (!before) return [finding]
        const isSame = substance(before) === substance(finding) && !quotesOtherWords(before, finding, checked)
        if (isWithin(keys, before)) return isSame ? [] : [finding]
        partlyFound.set(finding.id, finding)
        return extension(before, finding)
      })
      const settled = [...unsettled.values()].filter((before) => isWithin(keys, before))
      for (const { id } of settled) unsettled.delete(id)
      return [...raised, ...settled.filter((before) => !found.some(({ id }) => id === before.id)).map(withdrawal)]
    },
    atEnd: () =>
      [...unsettled.values()]
        .filter((before) => isWithin(checked, before))
        .map((before) => partlyFound.get(before.id) ?? withdrawal(before)),
  }
}
