import type { Quote, QuoteRole } from "../../events/finding-events.ts"
import { fileName } from "../../events/paths.ts"
import type { FindingView } from "../../projections/queries/insights.ts"
import { isCode } from "./conversations.ts"
import type { Evidence } from "./report-data.ts"

const captionOf = ({ role, speaker, path }: Quote): string => {
  if (role === "claim") return "The agent claimed"
  if (speaker === "instructions") return path ? `${fileName(path)} says` : "Its instructions said"
  if (speaker === "developer") return role === "expectation" ? "You had said" : "You answered"
  if (speaker === "call") return path ? "The agent's call was on" : "The agent ran"
  return speaker === "agent" ? "The agent said" : "The result"
}

/** Where the expectation was set beside what the agent did, then a claim beside what contradicts it. */
export const evidenceOf = ({ quotes, words }: Pick<FindingView, "quotes" | "words">): ReadonlyArray<Evidence> => {
  const first = (role: QuoteRole): Quote | undefined => quotes.find((quote) => quote.role === role)
  const claim = first("claim")
  const against = first("contradiction") ?? (claim && first("pushback"))
  const pair = claim && against ? [claim, against] : []
  // The words that lead the finding are repeated only to stand beside a claim.
  const others = [first("expectation"), first("action"), claim, against]
    .filter((quote) => quote !== undefined)
    .filter((quote) => quote.text !== words && !pair.includes(quote))
    .sort((a, b) => a.turn - b.turn)
  return [...others, ...pair].map((quote) => ({
    caption: quote === pair[1] && quote.speaker !== "developer" ? "What contradicts it" : captionOf(quote),
    text: quote.text,
    isCode: isCode(quote.speaker),
  }))
}
