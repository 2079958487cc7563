import { isEditTool } from "../../events/tools.ts"
import { isCompaction, resultsByCall, type Structural, type StructuralEvent } from "./structural.ts"

type Call = Structural<"ToolCalled">

export interface RepeatedCall {
  readonly calls: ReadonlyArray<Call>
  readonly confidence: "certain" | "high"
}

/** Calling these again and again is how an agent waits. */
const WAITING_TOOLS: ReadonlySet<string> = new Set(
  "BashOutput TaskOutput TaskList TaskGet Monitor ListAgents ScheduleWakeup".split(" "),
)
const MAX_MEDIAN_GAP_MS = 60_000

const medianGap = (calls: ReadonlyArray<Call>): number => {
  const times = calls.map((call) => call.at).filter((at) => at > 0)
  const gaps = times
    .slice(1)
    .map((at, index) => at - (times[index] ?? at))
    .sort((a, b) => a - b)
  const middle = (gaps.length - 1) / 2
  return ((gaps[Math.floor(middle)] ?? Number.POSITIVE_INFINITY) + (gaps[Math.ceil(middle)] ?? 0)) / 2
}

/** After any of these, asking the same thing again is reasonable. */
const mayChangeTheAnswer = (event: StructuralEvent): boolean =>
  event._tag === "DeveloperSpoke" || isCompaction(event) || (event._tag === "ToolCalled" && isEditTool(event.tool))

/** In one round: the same call, with the same output, made again when nothing could have changed. */
export const repeatedCalls = (round: ReadonlyArray<StructuralEvent>): ReadonlyArray<RepeatedCall> => {
  const results = resultsByCall(round)
  const groups = new Map<string, Array<Call>>()
  let stretch = 0

  for (const event of round) {
    if (mayChangeTheAnswer(event)) stretch += 1
    else if (event._tag === "ToolCalled" && !WAITING_TOOLS.has(event.tool)) {
      const result = results.get(event)
      if (!result || result.failureKind) continue
      const key = `${stretch} ${event.tool} ${event.argsHash} ${result.outputHash}`
      const group = groups.get(key)
      if (group) group.push(event)
      else groups.set(key, [event])
    }
  }
  return [...groups.values()]
    .filter((calls) => calls.some((call) => call.response !== calls[0]?.response))
    .filter((calls) => medianGap(calls) < MAX_MEDIAN_GAP_MS)
    .map((calls) => ({ calls, confidence: calls.some((call) => call.truncatesOwnOutput) ? "high" : "certain" }))
}
