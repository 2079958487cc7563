// Which lines of the instruction files that a thread loaded are rules, going by the judge's reading of the project's files.
import * as Effect from "effect/Effect"
import type { KnownRules } from "../../../events/judge-events.ts"
import type { Entry } from "../../../events/transcript-events.ts"
import { hasLostItsCheck } from "../../../projections/audit/audit.ts"
import { weighingsProjection } from "../../../projections/audit/weighings.ts"
import { lineHash } from "../../../projections/rules/rulebook-loads.ts"
import { readRulebooks } from "../../../projections/rules/rulebooks.ts"
import type { Session } from "../../../projections/sessions/sessions.ts"
import { Store } from "../../../projections/store/store.ts"
import { linesOfFile, SHORT_FILE } from "../packet/loaded-rules.ts"
import { rawText, type ThreadSource } from "../packet/thread-source.ts"
import type { Queue } from "../queue.ts"

export interface RuleLines {
  readonly hashes: ReadonlyArray<string>
  /** Its breaks are found by replaying its check, so the model need not look for them. */
  readonly isChecked: boolean
}

/** A recipe with more would not fit in a commit. The rules of any further file go by their wording. */
const MOST_LINES = 3000

export const readRuleLines = Effect.fnUntraced(function* ({ state }: Queue, session: Session) {
  const rulebook = (yield* readRulebooks([session])).get(session.project)
  if (!rulebook) return []
  const weighings = yield* (yield* Store).read(weighingsProjection)
  return rulebook.rules.map(
    (rule): RuleLines => ({
      hashes: rulebook.lineHashesOf(rule),
      isChecked: rule.check !== null && !hasLostItsCheck(rule, state.answers, weighings),
    }),
  )
})

/** Each version of a file that these entries loaded, and that is too long to be sent whole. */
export const longFilesIn = (source: ThreadSource, entries: ReadonlyArray<Entry>): ReadonlyMap<string, string> => {
  const loads = new Map(
    entries.flatMap((entry) =>
      entry._tag === "InstructionsLoaded" && !entry.sidechain ? [[entry.contentHash, entry] as const] : [],
    ),
  )
  const texts = Array.from(loads, ([contentHash, entry]) => [contentHash, rawText(source, entry)] as const)
  return new Map(texts.filter(([, text]) => text.length > SHORT_FILE))
}

/** A session may have loaded another version than the one that was read. A rule is in it if all of its lines are. */
export const knownRulesIn = (
  files: ReadonlyMap<string, string>,
  rules: ReadonlyArray<RuleLines>,
): ReadonlyArray<KnownRules> => {
  let room = MOST_LINES
  return [...(rules.length > 0 ? files : [])].flatMap(([contentHash, text]) => {
    const hashes = linesOfFile(text).map(lineHash)
    const present = new Set(hashes)
    const held = rules.filter((rule) => rule.hashes.every((hash) => present.has(hash)))
    const linesOf = (isChecked: boolean): ReadonlyArray<number> => {
      const wanted = new Set(held.flatMap((rule) => (rule.isChecked === isChecked ? rule.hashes : [])))
      return hashes.flatMap((hash, line) => (wanted.has(hash) ? line : []))
    }
    const [checked, unchecked] = [linesOf(true), linesOf(false)]
    room -= checked.length + unchecked.length
    return held.length > 0 && room >= 0 ? [{ contentHash, checked, unchecked }] : []
  })
}
