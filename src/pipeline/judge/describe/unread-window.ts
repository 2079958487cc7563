import * as Effect from "effect/Effect"
import { digest, type ThreadId } from "../../../events/ids.ts"
import { exists } from "../../../events/platform/files.ts"
import { progressOf } from "../../../projections/jobs/progress.ts"
import type { UnreadThread } from "../../../projections/jobs/queue.ts"
import { bytesOf } from "../packet/line.ts"
import { shareableIn } from "../packet/render-windows.ts"
import { TranscriptUnavailable } from "../packet/thread-source.ts"
import type { Queue } from "../queue.ts"
import type { Waiting } from "../stage.ts"
import { readStatedRules, type StatedRule } from "./earlier-sessions.ts"
import { readNextWindow, readWindow } from "./next-window.ts"
import { type ThreadWindow, windowRead } from "./read-answer.ts"

/** Enough for the default catch-up, in some tens of megabytes. */
const TEXTS_HELD = 200
/** What it takes to say that a text is the same as another. */
const REFERENCE_BYTES = 120

/** With no word or deed of the agent's in it or before it, such as a lone `/clear`, there is nothing to judge. */
const needsModel = ({ earlier, lines }: ThreadWindow): boolean =>
  lines.length > 0 && [...earlier, ...lines].some(({ speaker }) => speaker === "agent" || speaker === "call")

/** A window's place and size, without its text. */
export interface PlannedWindow extends Omit<ThreadWindow, "earlier" | "lines"> {
  /** How far the thread had been read, and what was withheld, when the window was planned. */
  readonly plannedFrom: string
  /** The bytes of each text that a request shows only once, by its hash. */
  readonly shareable: ReadonlyMap<string, number>
  readonly load: Waiting<ThreadWindow>["load"]
}

/** What a pass remembers of each thread's next window. */
export interface Planned {
  readonly windows: Map<ThreadId, PlannedWindow>
  /** Only of the windows planned last. Any other is read from its transcript again when it is sent. */
  readonly texts: Map<PlannedWindow, ThreadWindow>
  /** By project, as of one `version` of the judge's state. */
  readonly stated: Map<string, ReadonlyArray<StatedRule>>
}

const remember = (planned: Planned, whole: ThreadWindow, end: number, plannedFrom: string): PlannedWindow => {
  const { earlier, lines, ...outline } = whole
  const { thread } = outline.recipe
  const window: PlannedWindow = {
    ...outline,
    plannedFrom,
    shareable: new Map(shareableIn(whole).map((line) => [digest(line.text), bytesOf([line]) - REFERENCE_BYTES])),
    load: Effect.suspend(() => {
      const held = planned.texts.get(window)
      if (held) return Effect.succeed(held)
      return readWindow(outline.recipe, end).pipe(
        // A scan may have read the file again since, and then the recipe would point at other turns.
        Effect.filterOrFail(
          ({ keys }) => keys.join() === outline.keys.join(),
          () => new TranscriptUnavailable({ message: "its transcript was read again" }),
        ),
        Effect.map((rebuilt): ThreadWindow => ({ ...rebuilt, ...outline })),
        Effect.tapError(() => Effect.sync(() => planned.windows.delete(thread))),
      )
    }),
  }
  planned.windows.set(thread, window)
  planned.texts.set(window, whole)
  const [oldest = window] = planned.texts.keys()
  if (planned.texts.size > TEXTS_HELD) planned.texts.delete(oldest)
  return window
}

/**
 * A thread's next window, which `planned` keeps so that a pass measures each only once. If it needs no model, or its
 * transcript is gone, that is settled and there is none. Nor is there one while its long instruction files await
 * reading in one of `compiling`, the projects whose rules will be known in time.
 */
export const planWindow = Effect.fnUntraced(function* (
  queue: Queue,
  unread: UnreadThread,
  planned: Planned,
  compiling: ReadonlySet<string>,
) {
  const { thread, reading, turns, notBefore, withheld } = unread
  const { catalog, judge, sessions, version } = queue.state
  const session = sessions.ofThread.get(thread)
  if (!session) return undefined
  const statedKey = `${version} ${session.project}`
  const stated = planned.stated.get(statedKey) ?? (yield* readStatedRules(queue, session.project))
  planned.stated.set(statedKey, stated)
  // A session whose words it remembers may have been excluded since.
  const plannedFrom = JSON.stringify([reading, progressOf(judge, thread).through, notBefore, withheld, stated.length])
  const known = planned.windows.get(thread)
  const isStillNext = known?.plannedFrom === plannedFrom && !known.keys.some((key) => queue.judged.has(key))
  if (isStillNext && exists(catalog.threads.get(thread)?.path ?? "")) return known

  const next = yield* readNextWindow(queue, unread, session, stated).pipe(
    Effect.catchTag("TranscriptUnavailable", Effect.succeed),
  )
  if ("message" in next) {
    queue.settled.push({ _tag: "TranscriptUnavailable", thread, reading, turns, cause: next.message })
    return undefined
  }
  if (!next.window.isLast) queue.readToEnd(thread)
  if (!needsModel(next.window)) {
    queue.settled.push(windowRead(next.window))
    return undefined
  }
  if (next.hasLongFiles && compiling.has(session.project)) return undefined
  return remember(planned, next.window, next.end, plannedFrom)
})
