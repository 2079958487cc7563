import * as Effect from "effect/Effect"
import type { Answer } from "../../events/finding-events.ts"
import { listFindings } from "../../projections/queries/findings.ts"
import { Store } from "../../projections/store/store.ts"
import { shortId } from "../views/words.ts"
import { byId } from "./query.ts"

const EFFECTS: Readonly<Record<Answer, string>> = {
  wrong: "is marked wrong. It no longer counts, or backs a fix.",
  "not-agent": "is marked as not the agent's fault. It no longer counts, or backs a fix.",
  hide: "is hidden. It still counts towards its fix.",
  undo: "is back among your findings.",
}

/** Records the user's answer to a finding. Giving the same answer again records nothing. */
export const answerFinding = Effect.fnUntraced(function* (typedId: string, answer: Answer) {
  const { id, answer: earlier = "undo" } = yield* byId(yield* listFindings, typedId, "finding", "insights --all")
  const changed = earlier !== answer
  if (changed) yield* (yield* Store).record({ _tag: "FindingAnswered", id, answer })
  const effect = changed || answer !== "undo" ? EFFECTS[answer] : "has no answer to undo."
  return { id, answer, changed, message: `Finding ${shortId(id)} ${effect}` }
})
