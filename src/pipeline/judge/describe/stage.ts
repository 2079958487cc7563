// The first stage: the model reads windows of conversation, and describes each breakdown with quotes.
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Stream from "effect/Stream"
import type { WindowRecipe } from "../../../events/judge-events.ts"
import { filesToCompile } from "../../../projections/jobs/queue.ts"
import { MAX_WINDOW_ENTRIES, PACKET_BYTES } from "../packet/window.ts"
import type { Queue } from "../queue.ts"
import { defineStage, PROMPT_VERSIONS, type Waiting } from "../stage.ts"
import { readWindow } from "./next-window.ts"
import { DESCRIPTIONS, describeRequest } from "./prompt.ts"
import { readDescriptions, type ThreadWindow } from "./read-answer.ts"
import { type Planned, type PlannedWindow, planWindow } from "./unread-window.ts"

/** More than these and a small model starts to lose track, or its answer runs past the output cap. */
const MAX_SESSIONS_PER_REQUEST = 6
/**
 * How many sessions a paid pass measures, at most, in search of some that fit in a request's spare room. It is the
 * default catch-up, which is so packed as tightly as it can be. An exchange writes every request, and looks at all.
 */
const SESSIONS_AHEAD = 200

type Windows = ReadonlyArray<ThreadWindow>

const threadsIn = ({ thread, subagents = [], remembered = [] }: WindowRecipe) => [
  thread,
  ...subagents.map((range) => range.thread),
  ...remembered.flatMap(({ earlierSession }) => earlierSession?.thread ?? []),
]

/**
 * A paid pass has read the instruction files by now, as far as it can. An exchange has only asked, and a request written
 * before the answer would be replaced by one with the rules in it. So those wait, but for one run only.
 */
const projectsCompiling = ({ state, scope }: Queue): ReadonlySet<string> => {
  const { judge, compiling } = state
  const hasJustAsked = scope.carrier === "exchange" && judge.rulesAskedIn === judge.pass && compiling.failure === null
  const files = hasJustAsked ? filesToCompile(state, scope) : []
  return new Set(files.flatMap(({ project, due }) => (due.length > 0 ? project : [])))
}

const asWaiting = (windows: ReadonlyArray<PlannedWindow>): Waiting<Windows> => ({
  recipe: { stage: "describe", prompts: PROMPT_VERSIONS.describe, windows: windows.map(({ recipe }) => recipe) },
  threads: [...new Set(windows.flatMap(({ recipe }) => threadsIn(recipe)))],
  subjects: windows.map(({ recipe }) => recipe.thread),
  load: Effect.forEach(windows, ({ load }) => load),
})

/** Each request takes the first window that is left, and then every later one that fits beside it. */
const waitingIn = (queue: Queue, planned: Planned) => {
  const threads = queue.unread()
  const sessionsAhead = queue.scope.carrier === "exchange" ? Number.POSITIVE_INFINITY : SESSIONS_AHEAD
  const compiling = projectsCompiling(queue)
  const takenTurns = new Set<string>()
  /** Measured, and in no request yet. */
  const left: Array<PlannedWindow> = []

  const measureAnother = Effect.gen(function* () {
    for (let unread = threads.next().value; unread; unread = threads.next().value) {
      const window = yield* planWindow(queue, unread, planned, compiling)
      // Forks share turns. Only the first window to hold a turn goes now; the other starts after it.
      if (!window || window.keys.some((key) => takenTurns.has(key))) continue
      for (const key of window.keys) takenTurns.add(key)
      left.push(window)
      return window
    }
    return undefined
  })

  // A session that has failed goes alone, so that it takes no other with it.
  const canShare = ({ recipe, isLast }: PlannedWindow): boolean =>
    recipe.from === 0 && isLast && queue.failuresOf(recipe.thread) === 0

  const nextRequest = Effect.gen(function* () {
    const windows: Array<PlannedWindow> = []
    const room = { bytes: PACKET_BYTES, entries: MAX_WINDOW_ENTRIES }
    const bytesBeside = ({ bytes, shareable }: PlannedWindow): number =>
      [...shareable].reduce(
        (left, [text, saved]) => (windows.some((other) => other.shareable.has(text)) ? left - saved : left),
        bytes,
      )
    for (let place = 0; place < sessionsAhead && windows.length < MAX_SESSIONS_PER_REQUEST; ) {
      const window = left[place] ?? (yield* measureAnother)
      if (!window) break
      const bytes = bytesBeside(window)
      const fits = bytes <= room.bytes && window.keys.length <= room.entries && canShare(window)
      if (!fits && windows.length > 0) {
        place += 1
        continue
      }
      windows.push(...left.splice(place, 1))
      if (!fits) break
      room.bytes -= bytes
      room.entries -= window.keys.length
    }
    return windows
  })

  return Stream.fromEffectRepeat(nextRequest).pipe(
    Stream.takeWhile((windows) => windows.length > 0),
    Stream.map(asWaiting),
  )
}

export const describeStage = defineStage<Windows>({
  waiting: () => {
    const planned: Planned = { windows: new Map(), texts: new Map(), stated: new Map() }
    return (queue) => waitingIn(queue, planned)
  },
  request: describeRequest,
  read: (windows, answer, request) =>
    Result.map(DESCRIPTIONS.decode(answer), (said) => readDescriptions(request, windows, said)),
  rebuild: (recipe) =>
    recipe.stage === "describe"
      ? Effect.forEach(recipe.windows, (window) => readWindow(window)).pipe(Effect.map(describeRequest))
      : undefined,
})
