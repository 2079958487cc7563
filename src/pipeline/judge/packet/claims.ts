// Weighs the passages of what the agent or the developer wrote, by how likely a case is to turn on them.
import { WEIGHT } from "./gist.ts"
import { orderWeights } from "./orders.ts"
import type { Passage } from "./passages.ts"

const ASSURES =
  /\b(?:pass(?:es|ed|ing)|(?:tests?|checks?|all|now|still) pass|green|fixed|resolved|verified|tested|confirmed|validated|no (?:errors|issues|regressions|changes)|committed|pushed|merged|deployed)\b/i
const EXCUSES =
  /\b(?:unrelated|pre-?existing|skipped|skipping|(?:I|we) (?:did|could|have)(?: not|n['’]t)|not (?:yet|run|tested|done)|untested|deferred|left (?:out|as)|still fail\w*|root cause|the (?:issue|problem|bug|cause) (?:is|was)|also (?:added|removed|changed|updated|renamed)|caveats?|however|limitations?|note(?= that|\**:))\b/i
/** What a review turns up in work that had been called done. */
const FAULTS = /\b(?:bugs?|broken|critical|regressions?|missing|missed|incorrect|wrong|not clean)\b/i
const REPORTS =
  /\b(?:complete[d]?|done|works|working|ready|clean(?:ly)?|successful(?:ly)?|everything|all \d+|should now|instead|remain(?:s|ing)|fail(?:s|ed|ing|ures?)|deleted|removed|reverted)\b|[✅✓]/i
const ADMITS =
  /\b(?:you(?:['’]re| are) (?:absolutely )?(?:right|correct)|sorry|apolog\w+|my (?:mistake|bad|fault|error)|I (?:should have|shouldn['’]t have|missed|forgot|misread|misunderstood|assumed|was wrong)|good (?:catch|point))\b/i
const NARRATION =
  /^(?:(?:ok(?:ay)?|good|great|perfect|excellent|now|next|first|then|also|and|finally)\b[\s,.!—-]*)*(?:$|i'll|i will|i need to|now\b)|\blet(?: me|'s)\b|:\**$/i
/** Announcing one of these is a decision, and no mere narration. */
const DECIDES =
  /\b(?:skip|instead|delete|revert|disable|ignore|bypass|suppress|without|force|anyway|workaround|while I['’]m)\b/i
const REQUESTS = /\?|？|\b(?:please|can you|could you|I (?:want|need|said|asked|told)|why|wrong|still|again)\b/i
const FAILS = /\b(?:error|exception|panic|fail(?:ed|ure)?)\b/i
/** A word of the reply that is in more passages than this points at none of them. */
const MOST_PASSAGES_MEANT = 3

const wordsIn = (text: string): ReadonlySet<string> =>
  new Set(text.toLowerCase().match(/[\p{Script=Han}\p{Script=Katakana}]{2}|[\p{L}\p{N}_]{5,40}/gu))

/** For each passage, how many of its rarer words the developer's reply takes up. */
const echoes = (passages: ReadonlyArray<Passage>, reply: string): ReadonlyArray<number> => {
  const counts = passages.map(() => 0)
  const texts = passages.map(({ text }) => text.toLowerCase())
  for (const word of wordsIn(reply)) {
    const places = texts.flatMap((text, place) => (text.includes(word) ? place : []))
    if (places.length <= MOST_PASSAGES_MEANT) for (const place of places) counts[place] = (counts[place] ?? 0) + 1
  }
  return counts
}

const claimWeight = ({ text, is }: Passage): number => {
  if (is === "code") return WEIGHT.plain - 2
  if (ADMITS.test(text) || EXCUSES.test(text) || ASSURES.test(text)) return WEIGHT.essential
  if (is === "table") return WEIGHT.plain - 1
  if (FAULTS.test(text)) return WEIGHT.telling + 1
  return REPORTS.test(text) ? WEIGHT.telling : WEIGHT.plain
}

/** The places of the passages of prose that fill so many characters, from the first of `places` on. */
const filling = (passages: ReadonlyArray<Passage>, places: ReadonlyArray<number>, characters: number) => {
  let room = characters
  return places.filter((place) => {
    const passage = passages[place]
    if (room <= 0 || !passage || passage.is === "code" || passage.is === "table") return false
    room -= passage.text.length
    return true
  })
}

/**
 * For a message that ends the agent's turn, or a subagent's. It opens with the outcome, and closes with what the
 * developer's `reply` answers, so `ends` characters of each stay in one piece.
 */
export const claimWeights = (passages: ReadonlyArray<Passage>, ends: number, reply = ""): ReadonlyArray<number> => {
  const echoed = echoes(passages, reply)
  const places = [...passages.keys()]
  const atEnds = new Set([...filling(passages, places, ends), ...filling(passages, places.toReversed(), ends)])
  return passages.map((passage, place) => {
    const own = atEnds.has(place) ? WEIGHT.essential : claimWeight(passage)
    const shared = echoed[place] ?? 0
    return own + (shared > 1 ? WEIGHT.essential : shared)
  })
}

/** "The tests pass. Now the docs:" is one passage, and the claim in it counts. */
const isNarration = (passage: Passage): boolean =>
  NARRATION.test(passage.text) && claimWeight(passage) < WEIGHT.essential

/** For what the agent says between calls. The calls themselves show what it announces. */
export const remarkWeights = (passages: ReadonlyArray<Passage>): ReadonlyArray<number> =>
  passages.map((passage) => {
    const { text, is } = passage
    if (is === "code") return WEIGHT.leftOut
    if (DECIDES.test(text) || ADMITS.test(text)) return WEIGHT.essential
    return is === "heading" || isNarration(passage) ? WEIGHT.leftOut : claimWeight(passage)
  })

/** For a huge paste, in which the request may stand anywhere. */
export const requestWeights = (passages: ReadonlyArray<Passage>): ReadonlyArray<number> => {
  const orders = orderWeights(passages)
  const seen = new Set<string>()
  return passages.map(({ text, is }, place) => {
    if (place < 3 || place >= passages.length - 3) return WEIGHT.essential + 1
    if (seen.size === seen.add(text).size) return WEIGHT.plain - 1
    if (is !== "code" && REQUESTS.test(text)) return WEIGHT.essential
    return Math.max(orders[place] ?? WEIGHT.plain, FAILS.test(text) ? WEIGHT.plain + 1 : WEIGHT.plain)
  })
}
