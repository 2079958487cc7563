import { resultsByCall } from "../../events/call-pairs.ts"
import { isCompaction, type Structural, type StructuralEvent } from "./structural.ts"

type Call = Structural<"ToolCalled">

/** What a shell command does. One that `checks` runs tests, a build or a linter, so it is slow without waiting. */
export type ShellEffect = "writes" | "waits" | "checks" | "unknown"

export interface RepeatedCall {
  readonly calls: ReadonlyArray<Call>
  readonly confidence: "certain" | "high"
}

const MAX_MEDIAN_GAP_MS = 60_000
/** A command or MCP call that takes this long, and is no check, is taken to block until something happens. */
const BLOCKING_MS = 10_000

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
  event._tag === "DeveloperSpoke" ||
  isCompaction(event) ||
  (event._tag === "ContextInjected" && event.from !== undefined) ||
  (event._tag === "ToolCalled" && (event.role === "edit" || event.role === "wait" || event.role === "pause"))

const hasCallMadeTwice = (round: ReadonlyArray<StructuralEvent>): boolean => {
  const made = round.flatMap((event) => (event._tag === "ToolCalled" ? (event.argsHash ?? []) : []))
  return new Set(made).size < made.length
}

/**
 * In one round: the same call, with the same output, made again when nothing could have changed. `effectOf` parses a
 * command, so it is asked only in a round that has a call made twice.
 */
export const repeatedCalls = (
  round: ReadonlyArray<StructuralEvent>,
  effectOf: (call: Call) => ShellEffect | undefined,
): ReadonlyArray<RepeatedCall> => {
  if (!hasCallMadeTwice(round)) return []
  const results = resultsByCall(round)
  const groups = new Map<string, Array<Call>>()
  const lastOutputs = new Map<string, string>()
  let stretch = 0

  for (const event of round) {
    const effect = event._tag === "ToolCalled" ? effectOf(event) : undefined
    if (mayChangeTheAnswer(event) || effect === "writes" || effect === "waits") stretch += 1
    else if (event._tag === "ToolCalled" && event.role !== "poll") {
      const result = results.get(event)
      const mayBlock = effect === "unknown" || event.role === "external"
      const hasBlocked = mayBlock && event.at > 0 && (result?.at ?? 0) - event.at >= BLOCKING_MS
      if (hasBlocked) stretch += 1
      if (!result || result.failureKind || hasBlocked) continue
      const asked = `${stretch} ${event.tool} ${event.argsHash}`
      const output = (result.unchanged && lastOutputs.get(asked)) || result.outputHash
      lastOutputs.set(asked, output)
      const group = groups.get(`${asked} ${output}`)
      if (group) group.push(event)
      else groups.set(`${asked} ${output}`, [event])
    }
  }
  return [...groups.values()]
    .filter((calls) => calls.some((call) => call.response !== calls[0]?.response))
    .filter((calls) => medianGap(calls) < MAX_MEDIAN_GAP_MS)
    .map((calls) => ({ calls, confidence: calls.some((call) => call.truncatesOwnOutput) ? "high" : "certain" }))
}
