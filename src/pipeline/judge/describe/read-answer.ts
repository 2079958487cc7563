import { digest, ThreadId } from "../../../events/ids.ts"
import type { Gate, JudgeEvent } from "../../../events/judge-events.ts"
import { isAgents } from "../gates.ts"
import { type FoundQuote, findQuote, restsOnRewoundLine } from "../packet/find-quote.ts"
import { sendable } from "../packet/line.ts"
import { sessionLabel } from "../packet/render-windows.ts"
import type { Window } from "../packet/window.ts"
import type { Descriptions } from "./prompt.ts"
import { recordContext } from "./record-context.ts"

/** These keep what one answer leads to within one commit. */
const MAX_BREAKDOWNS = 16
/** More records than an answer within the output cap can hold. */
const MAX_LOGGED = 200
const MAX_QUOTES = 6
const MAX_STANDING = 6
const SUMMARY_CHARACTERS = 500

export type ThreadWindow = Window & { readonly reading: number }

export const windowRead = ({ recipe, reading, through, isLast, keys }: ThreadWindow, request?: string): JudgeEvent => ({
  _tag: "WindowRead",
  thread: recipe.thread,
  request,
  reading,
  through,
  isLast,
  keys,
})

const windowNamed = (windows: ReadonlyArray<Window>, name: string): Window | undefined =>
  windows.length === 1
    ? windows[0]
    : windows.find((_, position) => sessionLabel(position) === name.trim().toUpperCase())

/** Whatever the model calls them, the developer's words from before the agent acted are what it fell short of. */
const withRolesInOrder = (found: ReadonlyArray<FoundQuote>): ReadonlyArray<FoundQuote> => {
  const firstAct = Math.min(...found.flatMap(({ quote }) => (isAgents(quote) ? quote.turn : [])))
  return found.map(({ line, quote }) => ({
    line,
    quote: quote.speaker === "developer" && quote.turn < firstAct ? { ...quote, role: "expectation" } : quote,
  }))
}

const recordOf = (
  request: string,
  windows: ReadonlyArray<Window>,
  { session, evidence, summary: said }: Descriptions["breakdowns"][number],
  position: number,
): JudgeEvent => {
  const window = windowNamed(windows, session)
  const threads = (window ? [window] : windows).map(({ recipe }) => recipe.thread)
  const about = {
    request,
    threads,
    thread: threads[0] ?? ThreadId.make(""),
    record: digest(`${request} ${threads} ${position}`, 12),
  }
  const summary = sendable(said, SUMMARY_CHARACTERS)
  // A rejected record keeps no quotes by which `forget` could tell that its words are an earlier session's.
  const lenders = (window ? [window] : windows).flatMap(({ recipe }) =>
    (recipe.remembered ?? []).flatMap(({ earlierSession }) => earlierSession?.thread ?? []),
  )
  const reject = (gate: Gate, detail = summary): JudgeEvent => ({
    _tag: "RecordRejected",
    ...about,
    threads: [...new Set([...threads, ...lenders])],
    gate,
    detail,
  })
  if (!window) return reject("unknown_session")
  if (position >= MAX_BREAKDOWNS) return reject("too_many")

  const lines = [...window.earlier, ...window.lines]
  const missing = evidence.find((cited) => !findQuote(lines, cited))
  if (missing) return reject("quote_not_found", sendable(`line ${missing.line}: ${missing.quote}`, SUMMARY_CHARACTERS))
  const found = withRolesInOrder(evidence.slice(0, MAX_QUOTES).flatMap((cited) => findQuote(lines, cited) ?? []))
  const act = found.find(({ quote }) => isAgents(quote))
  if (!act) return reject("no_agent_evidence")
  if (restsOnRewoundLine(found)) return reject("no_prior_expectation")
  if (!found.some(({ line }) => window.lines.includes(line))) return reject("nothing_new")

  const quotes = found.map(({ quote }) => quote).sort((a, b) => a.turn - b.turn)
  const { at, origin } = act.line
  return { _tag: "RecordDescribed", ...about, at, origin, summary, quotes, context: recordContext(lines, found) }
}

const carriedBy = (window: Window, named: Descriptions["standing"]): ReadonlyArray<JudgeEvent> => {
  const lines = [...window.earlier, ...window.lines]
  const found = named
    .flatMap(({ forGood, ...cited }) => {
      const one = findQuote(lines, { ...cited, role: "expectation" })
      return one && !one.quote.earlierSession ? [{ ...one, forGood }] : []
    })
    .filter(({ quote: { speaker } }) => speaker === "developer" || speaker === "instructions")
    .slice(0, MAX_STANDING)
  const chosen = found.map(({ quote }) => quote)
  const lasting = found.flatMap(({ line, quote, forGood }) => {
    const isOwnWords = quote.speaker === "developer" && line.rewoundAt === undefined && window.lines.includes(line)
    return forGood && isOwnWords ? [{ quote, at: line.at }] : []
  })
  // A rule that the model did not name again is dropped only to make room.
  const kept = window.recipe.standing.filter((old) => !chosen.some(({ text }) => text === old.text))
  const standing = [...kept, ...chosen].slice(-2 * MAX_STANDING)
  return chosen.length > 0 ? [{ _tag: "ConstraintsCarried", thread: window.recipe.thread, standing, lasting }] : []
}

/** What a first-stage answer amounts to once its quotes are checked, ending with the read positions it advances. */
export const readDescriptions = (
  request: string,
  windows: ReadonlyArray<ThreadWindow>,
  { breakdowns, standing }: Descriptions,
): ReadonlyArray<JudgeEvent> => [
  ...breakdowns.slice(0, MAX_LOGGED).map((breakdown, position) => recordOf(request, windows, breakdown, position)),
  ...windows.flatMap((window) =>
    carriedBy(
      window,
      standing.filter(({ session }) => windowNamed(windows, session) === window),
    ),
  ),
  ...windows.map((window) => windowRead(window, request)),
]
