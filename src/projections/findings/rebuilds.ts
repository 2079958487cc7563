import type { Rebuild } from "./merge.ts"

const CACHE_LIFETIME_MS = 5 * 60_000

/** What rebuilds of the prompt cache amount to. */
export interface RebuildTotals {
  readonly times: number
  readonly tokens: number
  readonly afterPause: number
  readonly afterModelChange: number
}

export const sumOfTotals = (totals: ReadonlyArray<RebuildTotals>): RebuildTotals => {
  const sum = (field: keyof RebuildTotals): number => totals.reduce((total, each) => total + each[field], 0)
  return {
    times: sum("times"),
    tokens: sum("tokens"),
    afterPause: sum("afterPause"),
    afterModelChange: sum("afterModelChange"),
  }
}

export const rebuildTotals = (
  rebuilds: ReadonlyArray<Pick<Rebuild, "tokensWritten" | "pauseMs" | "modelChanged">>,
): RebuildTotals =>
  sumOfTotals(
    rebuilds.map(({ tokensWritten, pauseMs, modelChanged }) => ({
      times: 1,
      tokens: tokensWritten,
      afterPause: Number(!modelChanged && pauseMs > CACHE_LIFETIME_MS),
      afterModelChange: Number(modelChanged),
    })),
  )

export const newestRebuildFirst = (a: Rebuild, b: Rebuild): number => b.at - a.at || (a.uuid < b.uuid ? -1 : 1)
