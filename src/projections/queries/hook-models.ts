// Builds what hook-summary.ts reads. The two are apart so that a hook does not load this code.
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { JudgeEvent } from "../../events/judge-events.ts"
import type { Preset } from "../../events/kinds.ts"
import { fileName } from "../../events/paths.ts"
import { tagsOf } from "../../events/select-events.ts"
import { inFull } from "../findings/listed.ts"
import { allUnderPreset } from "../findings/presets.ts"
import { readJudgeState } from "../jobs/judge-state.ts"
import { backlogOf } from "../jobs/queue.ts"
import type { ReadModel } from "../store/read-model.ts"
import { askFindings, type Findings, findingsModel } from "./findings-model.ts"
import { PENDING_WORK, type PendingWork, TALLIES, type Tallies, type Tally } from "./hook-summary.ts"
import { labelOf } from "./insights.ts"
import { projectsModel } from "./store-facts.ts"

const RECENT_KEPT = 40
/** Findings from one pass are logged moments apart; among them, the one that happened last is the news. */
const SAME_PASS_MS = 10 * 60_000

const tallyOf = ({ listed, load }: Findings, preset: Preset): Tally => {
  const shown = allUnderPreset(listed(), preset).filter(({ answer }) => !answer)
  const foundAt = new Float64Array(shown.map((finding) => finding.foundAt)).sort().reverse()
  const freshSince = (foundAt[0] ?? 0) - SAME_PASS_MS
  const news =
    shown.find((finding) => finding.foundAt > freshSince && finding.method === "model") ??
    shown.find((finding) => finding.foundAt > freshSince)
  const latest = news && inFull(news, load)
  return {
    findings: shown.length,
    foundAt: [...foundAt.subarray(0, RECENT_KEPT)],
    latest: latest ? { label: labelOf(latest), headline: latest.headline, project: fileName(latest.project) } : null,
  }
}

export const talliesModel: ReadModel<Tallies> = {
  ...TALLIES,
  dependsOn: [...findingsModel.dependsOn, "FindingAnswered"],
  build: () =>
    askFindings((findings) => ({
      core: tallyOf(findings, "core"),
      standard: tallyOf(findings, "standard"),
      all: tallyOf(findings, "all"),
    })),
}

export const pendingWorkModel: ReadModel<PendingWork> = {
  ...PENDING_WORK,
  dependsOn: [...projectsModel.dependsOn, ...tagsOf(JudgeEvent), "SettingChanged", "JobResumed", "MissedTurnsReleased"],
  build: Effect.fnUntraced(function* () {
    const state = yield* readJudgeState
    return {
      sessions: state.sessions.all.filter(({ turns }) => turns > 0).length,
      transcripts: [...state.catalog.readings.values()]
        .sort((a, b) => b.position.modifiedAt - a.position.modifiedAt)
        .slice(0, RECENT_KEPT)
        .map(({ thread, position }) => ({ thread, size: position.size ?? position.offset })),
      // The time counts only until the catch-up is frozen, and until then the judge is due whatever the backlog.
      backlog: backlogOf(state, yield* Clock.currentTimeMillis, "any_route"),
    }
  }),
}
