// The rules that the developer gave in a project's earlier sessions. The catch-up is read newest first, so code finds
// them by their wording, and the model adds those that it has met in the sessions read so far.
import * as Effect from "effect/Effect"
import type { Quote } from "../../../events/finding-events.ts"
import type { ThreadId } from "../../../events/ids.ts"
import { progressOf } from "../../../projections/jobs/progress.ts"
import { maySend } from "../../../projections/jobs/queue.ts"
import { readRuleMessages } from "../../../projections/prompts/read-messages.ts"
import { rulesStatedIn } from "../../../projections/prompts/stated-rules.ts"
import type { Session } from "../../../projections/sessions/sessions.ts"
import { sendable } from "../packet/line.ts"
import type { Queue } from "../queue.ts"

const ROOM_CHARACTERS = 1500
const LONGEST_RULE = 300
/** Each takes a label in the packet and its ids in the log, which outweigh a rule of a few characters. */
const MOST_RULES = 60

export interface StatedRule {
  readonly thread: ThreadId
  readonly quote: Quote
  readonly at: number
  /** When the model named it, or 0 for one that code found. */
  readonly namedAt: number
  /** It is plainly meant for all future work, where another may have been meant for one task. */
  readonly isGeneral: boolean
}

/** Those that the pass may send, the general ones first and then the newest. */
export const readStatedRules = Effect.fnUntraced(function* ({ state, scope }: Queue, project: string) {
  const { catalog, sessions, judge } = state
  if (project === "") return []
  const found = (yield* readRuleMessages(project, { catalog, sessions })).flatMap((message) =>
    rulesStatedIn(message.words).map(({ text, isGeneral }): StatedRule => {
      const { thread, uuid, block, turn, at } = message
      const quote: Quote = { turn, uuid, block, speaker: "developer", role: "expectation", text }
      return { thread, quote, at, namedAt: 0, isGeneral }
    }),
  )
  const named = sessions.all
    .flatMap((session) => (session.project === project ? session.conversations : []))
    .flatMap((thread) => progressOf(judge, thread).lasting.map((rule) => ({ ...rule, thread, isGeneral: true })))
  const isInReach = ({ thread, at }: StatedRule): boolean =>
    at >= scope.since || (sessions.ofThread.get(thread)?.threads ?? []).some((each) => scope.catchUp.has(each))
  return [...found, ...named]
    .filter((rule) => isInReach(rule) && maySend(state, scope, rule))
    .sort((a, b) => Number(b.isGeneral) - Number(a.isGeneral) || b.at - a.at)
})

/** `ownRows` are the rows of the conversation, which has its own copy of whatever it was forked from. */
export const rememberedFor = (
  { state, scope }: Queue,
  session: Session,
  ownRows: ReadonlySet<string>,
  stated: ReadonlyArray<StatedRule>,
): ReadonlyArray<Quote> => {
  // A request that waits in an exchange folder must not change as the others there are answered.
  const namedBy = scope.carrier === "exchange" ? session.lastAt : Number.POSITIVE_INFINITY
  const chosen: Array<StatedRule> = []
  let room = ROOM_CHARACTERS
  for (const rule of stated) {
    if (chosen.length === MOST_RULES) break
    const earlierSession = state.sessions.ofThread.get(rule.thread)
    if (earlierSession === session || ownRows.has(rule.quote.uuid)) continue
    if (rule.at >= session.firstAt || rule.namedAt > namedBy) continue
    const text = sendable(rule.quote.text, LONGEST_RULE)
    const overlaps = ({ quote }: StatedRule): boolean => quote.text.includes(text) || text.includes(quote.text)
    if (text.length > room || chosen.some(overlaps)) continue
    room -= text.length
    chosen.push({
      ...rule,
      quote: { ...rule.quote, text, turn: 0, earlierSession: { thread: rule.thread, at: rule.at } },
    })
  }
  // Oldest first, since a later one may lift an earlier.
  return chosen.sort((a, b) => a.at - b.at).map(({ quote }) => quote)
}
