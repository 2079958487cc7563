import type { Finding } from "../../../projections/findings/merge.ts"
import { underPreset } from "../../../projections/findings/presets.ts"
import { type Fixes, fixesOf } from "../../../projections/fixes/fixes.ts"
import type { History } from "../../../projections/history.ts"
import { byAttention, type LastLooks, type Problem } from "../../../projections/problems/attention.ts"
import type { InsightsQuery } from "../../../projections/queries/insights.ts"
import type { Holder } from "../../../projections/status/job-health.ts"
import type { Place } from "../request.ts"

/** All that the view takes from outside the log. */
export interface Surroundings {
  readonly place: Place
  readonly now: number
  /** What `insights` shows by default where the session runs. */
  readonly query: InsightsQuery
  /** What the judge sends, and who pays. */
  readonly judgeNotice: string
  /** A pass that was killed holds its lease until the next one takes over. */
  readonly isRunning: (holder: Holder) => boolean
}

/** What the screens share. */
export interface Scene extends Surroundings {
  readonly history: History
  /** The project shown; absent for all. */
  readonly project: string | undefined
  readonly isInScope: (item: { readonly project: string }) => boolean
  readonly lastLooks: LastLooks
  readonly problems: ReadonlyArray<Problem>
  readonly answered: ReadonlyArray<Finding>
  readonly fixes: Fixes
}

export const sceneOf = (history: History, surroundings: Surroundings): Scene => {
  const { place, query } = surroundings
  const project = place.all ? undefined : query.project
  const isInScope = (item: { readonly project: string }): boolean => project === undefined || item.project === project
  const shown = history.findings.filter(isInScope).flatMap((finding) => underPreset(finding, query.preset) ?? [])
  const lastLooks = new Map(place.lastLooks ?? history.hits.viewedAt)
  return {
    ...{ ...surroundings, history, project, isInScope, lastLooks },
    problems: byAttention(
      history,
      shown.filter(({ answer }) => !answer),
      lastLooks,
    ),
    answered: shown.filter(({ answer }) => answer),
    fixes: fixesOf(history, shown, query.current),
  }
}
