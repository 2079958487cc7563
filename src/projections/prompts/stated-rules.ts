// Finds the sentences in which the developer lays down a rule, as opposed to steering the task in hand.
import { isGeneral } from "../general-wording.ts"
import { sentencesIn } from "./own-words.ts"
import { isStanding, readSentence } from "./sentence.ts"

const EVERYWHERE = /\b(?:whenever|every time|in this (?:project|repo\w*|codebase)|remember)\b/i
const NOT_ENGLISH = /[^\0-\x7f’‘“”–—…]|^(?:sempre|siempre|nunca)\b/i
const LONGEST_RULE = 400

/** A ban may be meant for one task only, and a reader has to tell. Any other order is taken to be, unless it says not. */
export const rulesStatedIn = (words: string): ReadonlyArray<{ readonly text: string; readonly isGeneral: boolean }> =>
  sentencesIn(words).flatMap((text) => {
    if (text.length > LONGEST_RULE || /[?？]$/.test(text)) return []
    const standing = readSentence(text).find(isStanding)
    const isForGood = isGeneral(text) || (standing !== undefined && EVERYWHERE.test(text))
    const mayBeRule = standing !== undefined && (standing.mood === "prohibition" || NOT_ENGLISH.test(text))
    return isForGood || mayBeRule ? [{ text, isGeneral: isForGood }] : []
  })
