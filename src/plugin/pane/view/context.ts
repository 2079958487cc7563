import type { Preset } from "../../../events/kinds.ts"
import type { ConversationLine } from "../../../projections/findings/conversation.ts"
import type { JudgeReport } from "../../../projections/jobs/report.ts"
import type { LastLooks } from "../../../projections/problems/last-looks.ts"
import type { Coverage } from "../../../projections/queries/coverage.ts"
import type { Findings } from "../../../projections/queries/findings-model.ts"
import type { PendingWork } from "../../../projections/queries/hook-summary.ts"
import type { InsightsQuery } from "../../../projections/queries/insights.ts"
import type { Outline, Scope } from "../../../projections/queries/outline.ts"
import type { KnownProjects } from "../../../projections/queries/store-facts.ts"
import type { Holder } from "../../../projections/status/job-health.ts"
import type { Settings } from "../../../projections/status/settings.ts"
import type { Status } from "../../../projections/status/status.ts"
import type { RuleList } from "../../views/rule-list.ts"
import type { Place } from "../request.ts"

/** What only the Health tab shows. */
export interface Health {
  readonly coverage: Coverage
  readonly judge: JudgeReport
  /** What the judge sends, and who pays. */
  readonly judgeNotice: string
}

/** All that is read for one drawing, beside the findings. */
export interface PaneInputs {
  readonly place: Place
  readonly now: number
  /** What `insights` shows by default where the session runs. */
  readonly query: InsightsQuery
  readonly status: Status
  readonly settings: Settings
  readonly projects: KnownProjects
  /** A pass that was killed holds its lease until the next one takes over. */
  readonly isRunning: (holder: Holder) => boolean
  /** The opened finding's. */
  readonly conversation: ReadonlyArray<ConversationLine>
  /** Set on the Problems tab, while the judge is on. */
  readonly judgeWork: PendingWork | undefined
  /** Set on the Health tab. */
  readonly health: Health | undefined
  /** Set on the Rules tab. */
  readonly rules: RuleList | undefined
}

/** What the screens share. */
export interface PaneContext extends PaneInputs, Outline {
  readonly findings: Findings
  /** The project shown; absent for all. */
  readonly project: string | undefined
  /** The preset shown, which the user may have widened. */
  readonly preset: Preset
  readonly lastLooks: LastLooks
}

export const scopeOf = ({ place, query }: Pick<PaneInputs, "place" | "query">): Scope => ({
  project: place.all ? undefined : query.project,
  preset: place.showsEveryKind ? "all" : query.preset,
})

export const contextOf = (inputs: PaneInputs, findings: Findings, outline: Outline): PaneContext => {
  const lastLooks = new Map(inputs.place.lastLooks ?? findings.answers.viewedAt)
  return { ...inputs, ...outline, ...scopeOf(inputs), findings, lastLooks }
}
