import type { FindingEvent, FindingRaised, Quote } from "../../events/finding-events.ts"
import { turnKey } from "../../events/ids.ts"
import { type Entry, entryKey } from "../../events/transcript-events.ts"
import { requestIn } from "../detectors/detector.ts"
import { findInText } from "../judge/packet/find-quote.ts"
import { sendable } from "../judge/packet/line.ts"
import { rewoundRows } from "../judge/packet/rewinds.ts"
import { CUT } from "../redaction/secret-values.ts"

const wordsOf = (entry: Entry | undefined): string | undefined =>
  entry?._tag === "DeveloperSpoke" ? entry.textSummary : entry?._tag === "ToolReturned" ? entry.devWords : undefined

/**
 * What to log once a newer parser has read a thread again, for a finding of its session that no check revisits. A
 * judge's finding that rests on someone else's words, or on a rewound request, is withdrawn. A finding that only names
 * the wrong request is given the right one.
 */
export const misquoteCorrector = (
  before: ReadonlyArray<Entry>,
  now: ReadonlyArray<Entry>,
): ((finding: FindingRaised) => FindingEvent | undefined) => {
  const oldWords = new Map(before.map((entry) => [entryKey(entry), wordsOf(entry)]))
  const places = new Map(now.map((entry, index) => [entryKey(entry), index]))
  const rewound = rewoundRows(now)

  const isMisquoted = (quote: Quote): boolean => {
    const place = places.get(turnKey(quote))
    if (quote.speaker !== "developer" || place === undefined) return false
    const words = wordsOf(now[place])
    if (words === undefined) return true
    const hadWrapper = oldWords.get(turnKey(quote))?.includes("</") === true
    return hadWrapper && !words.includes(CUT) && findInText(sendable(words, 2 * words.length), quote.text) === undefined
  }

  const restsOnRewound = ({ quotes }: FindingRaised): boolean => {
    const acts = quotes.filter(({ role }) => role === "action" || role === "claim")
    const firstAct = Math.min(...acts.map((act) => places.get(turnKey(act)) ?? -1))
    return acts.length > 0 && quotes.some(({ uuid }) => (rewound.get(uuid) ?? firstAct) < firstAct)
  }

  return (finding) => {
    const { thread, id, method, quotes } = finding
    if (method === "model") {
      return quotes.some(isMisquoted) || restsOnRewound(finding) ? { _tag: "FindingWithdrawn", thread, id } : undefined
    }
    const request = () => requestIn(now.filter(({ at }) => at <= finding.at))
    return quotes.some(isMisquoted) ? { ...finding, quotes: request() } : undefined
  }
}
