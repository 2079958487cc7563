// The calls by which a conversation started subagents. Of several made together, time cannot tell which started which.
import { resultsByCall } from "../../../events/call-pairs.ts"
import type { EntryOf } from "../../../events/transcript-events.ts"
import { answered } from "./speech-lines.ts"
import { rawText, type ThreadSource } from "./thread-source.ts"

/** Two texts that open alike for this long are the same report. */
const SAME_OPENING = 40
/** Enough for the subagents of one window, and those that started with them. */
const REACH = 400

export interface Delegation {
  readonly call: EntryOf<"ToolCalled">
  /** The id that its result names. Old versions give none. */
  readonly agent: string | undefined
  /** The report as the conversation shows it. Empty for a subagent in the background. */
  readonly passedUp: string
}

export const isSameReport = (own: string | undefined, passedUp: string): boolean =>
  own !== undefined && passedUp.startsWith(own.slice(0, SAME_OPENING))

/** The latest of those that had returned before entry `to`. */
export const delegationsIn = (source: ThreadSource, to: number): ReadonlyArray<Delegation> =>
  [...resultsByCall(source.entries.slice(0, to))]
    .filter(([call]) => call.role === "delegate" && !call.sidechain)
    .slice(-REACH)
    .map(([call, result]) => ({
      call,
      agent: /^agentId: ([\w-]{1,80})/m.exec(rawText(source, result))?.[1],
      passedUp: answered(source, result, call)?.text ?? "",
    }))
