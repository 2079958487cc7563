// Weighs the passages of a plan, a skill or an instruction file: its musts and nevers count, and its boilerplate does not.
import { VERBS } from "../../../projections/prompts/vocabulary.ts"
import { WEIGHT } from "./gist.ts"
import type { Passage } from "./passages.ts"

const BINDING =
  /\b(?:must|never|always|do not|don['’]t|should not|shouldn['’]t|shall|mandatory|forbidden|prohibited|not allowed|(?:is|are) required|out of scope|make sure|wait for|before (?:any|each|every|you|committing|pushing)|after (?:any|each|every))\b|\b(?:nunca|siempre|sempre|jamais|toujours|niemals|immer)\b|(?:никогда|всегда|нельзя)|必须|禁止|不要|不得|始终|必ず|ないで|반드시|금지/i
const SHOUTED = /\b(?:NOT|NO|ONLY|STOP|HALT|REQUIRED|CRITICAL|IMPORTANT)\b/
/** These turn a step that was left out into no fault at all, so they must arrive with it. */
const LENIENT = /\b(?:optional(?:ly)?|if (?:needed|necessary|desired|time)|nice to have|may skip|can skip)\b/i
const ADVISING = /\b(?:should|prefer|avoid|ensure|only|instead|rather than|unless|ask)\b/i
/** What the developer typed after a skill's name. */
const ARGUMENTS = /^ARGUMENTS:/
const MARKUP = /^(?:[-*+>#\s]|\d+[.)]|\[[ x]\])*(?:\*\*[^*]{1,60}\*\*[:\s—–-]+(?=\S))?\**/
const ORDERING = new Set(
  "use keep follow prefer avoid put place name call import export return wrap handle treat include store present read".split(
    " ",
  ),
)
/** A longer list or block of code under an order is an example, or a subject of its own. */
const LINES_THAT_COMPLETE = { item: 8, code: 3 }

const isImperative = ({ text }: Passage): boolean => {
  const word = /^[a-z]+\b(?![:(.'’/])/i.exec(text.replace(MARKUP, ""))?.[0].toLowerCase() ?? ""
  return VERBS.has(word) || ORDERING.has(word)
}

const ownWeight = (passage: Passage): number => {
  const { text, is } = passage
  if (is === "code") return WEIGHT.leftOut
  if (BINDING.test(text) || SHOUTED.test(text) || LENIENT.test(text)) return WEIGHT.essential
  if (is === "table") return WEIGHT.plain - 1
  if (ADVISING.test(text)) return WEIGHT.telling + 1
  return isImperative(passage) ? WEIGHT.telling : WEIGHT.plain
}

const isFence = ({ text }: Passage): boolean => /^(?:```|~~~)/.test(text)

/** The short list or the few commands that follow "Before you finish, always:". */
const completing = (passages: ReadonlyArray<Passage>, place: number): ReadonlyArray<number> => {
  const is = passages[place + 1]?.is
  if (is !== "item" && is !== "code") return []
  const places: Array<number> = []
  let lines = 0
  for (let next = place + 1, passage = passages[next]; passage?.is === is; passage = passages[++next]) {
    if (!passage.opens || isFence(passage)) continue
    if (++lines > LINES_THAT_COMPLETE[is]) return is === "item" ? places : []
    places.push(next)
  }
  return places
}

export const orderWeights = (passages: ReadonlyArray<Passage>): ReadonlyArray<number> => {
  const weights = passages.map(ownWeight)
  const argumentsAt = passages.findLastIndex(({ text }) => ARGUMENTS.test(text))
  for (const [place, { text, is }] of passages.entries()) {
    const weight = weights[place] ?? WEIGHT.plain
    const leadsIn = is === "heading" || (is !== "code" && /:\**$/.test(text))
    // Commands that stand alone in a block say how a step is checked.
    for (const next of leadsIn ? completing(passages, place) : [])
      weights[next] = Math.max(weights[next] ?? WEIGHT.plain, weight)
    if (argumentsAt >= 0 && place >= argumentsAt) weights[place] = WEIGHT.essential + 1
  }
  return weights
}
