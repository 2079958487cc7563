import type { CacheRebuilt } from "../../events/finding-events.ts"
import { isCompaction, type Structural, type StructuralEvent } from "./detector.ts"

export type Response = Structural<"ResponseMetered">

/** A rebuild is a cost to count and no finding, so it has events of its own and no row among the detectors. */
export const CACHE_REBUILDS_VERSION = 2

const MINIMUM_BASELINE_TOKENS = 20_000

const isRebuild = (previous: Response, response: Response): boolean =>
  response.cacheWritten > 0 &&
  previous.cacheRead > MINIMUM_BASELINE_TOKENS &&
  response.cacheRead < previous.cacheRead / 2

/** Responses that lost the prompt cache and wrote it again. `baseline` is the response before the round, if any counts. */
export const cacheRebuilds = (
  round: ReadonlyArray<StructuralEvent>,
  baseline: Response | undefined,
): { readonly rebuilds: ReadonlyArray<CacheRebuilt>; readonly baseline: Response | undefined } => {
  const lastUsage = new Map<string, Response>()
  for (const event of round) if (event._tag === "ResponseMetered") lastUsage.set(event.response, event)

  const rebuilds: Array<CacheRebuilt> = []
  let previous = baseline
  for (const event of round) {
    // Either shortens the context, so less is read though the cache is whole.
    if (isCompaction(event) || event._tag === "ConversationRewound") previous = undefined
    const response = event._tag === "ResponseMetered" ? lastUsage.get(event.response) : undefined
    if (!response) continue
    lastUsage.delete(response.response)
    if (previous && isRebuild(previous, response)) {
      const { thread, uuid, at, origin, cacheWritten: tokensWritten } = response
      const pauseMs = previous.at > 0 ? Math.max(0, at - previous.at) : 0
      const modelChanged = previous.model !== response.model
      rebuilds.push({ _tag: "CacheRebuilt", thread, uuid, at, origin, tokensWritten, pauseMs, modelChanged })
    }
    previous = response
  }
  return { rebuilds, baseline: previous }
}
