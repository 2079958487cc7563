import { resultsByCall } from "../../events/call-pairs.ts"
import { fileName } from "../../events/paths.ts"
import { clip } from "../redaction/excerpt.ts"
import {
  cite,
  type Detector,
  type Hit,
  isCompaction,
  type Structural,
  type StructuralEvent,
  times,
} from "./detector.ts"

type Call = Structural<"ToolCalled">

interface RepeatedCall extends Hit {
  readonly first: Call
  readonly calls: ReadonlyArray<Call>
}

const MAX_MEDIAN_GAP_MS = 60_000
/** A command or MCP call that takes this long, and is no check, is taken to block until something happens. */
const BLOCKING_MS = 10_000

const medianGap = (calls: ReadonlyArray<Call>): number => {
  const moments = calls.map((call) => call.at).filter((at) => at > 0)
  const gaps = moments
    .slice(1)
    .map((at, index) => at - (moments[index] ?? at))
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

/** Cuts a round into runs of calls that nothing above interrupts, each from its first repeated call to its last. */
const runsWithRepeats = (round: ReadonlyArray<StructuralEvent>): ReadonlyArray<ReadonlyArray<Call>> => {
  const runs: Array<Array<Call>> = [[]]
  for (const event of round) {
    if (mayChangeTheAnswer(event)) runs.push([])
    else if (event._tag === "ToolCalled") runs.at(-1)?.push(event)
  }
  return runs.flatMap((calls) => {
    const counts = new Map<string | undefined, number>()
    for (const { argsHash } of calls) counts.set(argsHash, (counts.get(argsHash) ?? 0) + 1)
    if (counts.size === calls.length) return []
    const isRepeated = ({ argsHash }: Call): boolean => counts.get(argsHash) !== 1
    return [calls.slice(calls.findIndex(isRepeated), calls.findLastIndex(isRepeated) + 1)]
  })
}

const find: Detector<RepeatedCall>["find"] = (round, effectOf) => {
  const runs = runsWithRepeats(round)
  if (runs.length === 0) return []
  const results = resultsByCall(round)
  const groups = new Map<string, { readonly first: Call; readonly calls: Array<Call> }>()
  const lastOutputs = new Map<string, string>()
  // Two calls are alike only if this count is the same at both.
  let possibleChanges = 0

  for (const run of runs) {
    possibleChanges += 1
    for (const call of run) {
      const effect = effectOf(call)
      const result = results.get(call)
      const mayBlock = call.role === "external" || (effect === "unknown" && call.role !== "poll")
      const hasBlocked = mayBlock && call.at > 0 && (result?.at ?? 0) - call.at >= BLOCKING_MS
      if (effect === "writes" || effect === "waits" || hasBlocked) possibleChanges += 1
      // Polling again and again is how an agent waits.
      else if (call.role !== "poll" && result && !result.failureKind) {
        const asked = `${possibleChanges} ${call.tool} ${call.argsHash}`
        const output = (result.unchanged && lastOutputs.get(asked)) || result.outputHash
        lastOutputs.set(asked, output)
        const group = groups.get(`${asked} ${output}`)
        if (group) group.calls.push(call)
        else groups.set(`${asked} ${output}`, { first: call, calls: [call] })
      }
    }
  }
  return [...groups.values()]
    .filter(({ first, calls }) => calls.some((call) => call.response !== first.response))
    .filter(({ calls }) => medianGap(calls) < MAX_MEDIAN_GAP_MS)
}

const label: Detector<RepeatedCall>["label"] = ({ first, calls }, withText) => {
  const { tool, target } = first
  const whole = withText(first)
  const { command, pattern } = whole?._tag === "ToolCalled" ? whole : {}
  const subject = command ?? pattern ?? (target && fileName(target))
  const what = subject ? `${tool} (${clip(subject.replace(/\s+/g, " "), 70)})` : tool
  return {
    // Output that was cut short may have differed in the part that is missing.
    confidence: calls.some((call) => call.truncatesOwnOutput) ? "high" : "certain",
    headline: `${what} was called ${times(calls.length)} with the same result, and nothing changed between`,
    turns: calls.map((call) => cite(call, "call")),
    target,
  }
}

/** The same call, with the same output, made again when nothing could have changed. */
export const repeatedCall: Detector<RepeatedCall> = { kind: "repeated_call", find, label }
