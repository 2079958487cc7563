// Builds what hook-summary.ts reads. The two are apart so that a hook does not load this code.
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { JudgeEvent } from "../../events/judge-events.ts"
import type { Preset } from "../../events/kinds.ts"
import { fileName } from "../../events/paths.ts"
import { RulebookEvent } from "../../events/rulebook-events.ts"
import { tagsOf } from "../../events/select-events.ts"
import { readBacklog } from "../audit/due-breaks.ts"
import { isFinding } from "../findings/listed.ts"
import { withoutBacktest } from "../fixes/fixes.ts"
import { catchUpProgress } from "../jobs/catch-up.ts"
import { readJudgeState } from "../jobs/judge-state.ts"
import { listProblems } from "../problems/list.ts"
import { atItsCore, type Problem } from "../problems/problem.ts"
import { isMinor } from "../problems/severity.ts"
import { ask, type ReadModel } from "../store/read-model.ts"
import type { Query } from "../store/store.ts"
import { askFindings, type Findings, findingsModel } from "./findings-model.ts"
import {
  type FixVerdict,
  type Lead,
  PENDING_WORK,
  type PendingWork,
  TALLIES,
  type Tallies,
  type Tally,
} from "./hook-summary.ts"
import { titleOf } from "./problem-view.ts"
import { projectsModel } from "./store-facts.ts"

const RECENT_KEPT = 40

const lastFoundAt = ({ findings }: Problem): number =>
  findings.reduce((latest, { foundAt }) => Math.max(latest, foundAt), 0)

const verdictsOn = (problem: Problem, { load }: Findings): ReadonlyArray<FixVerdict> => {
  const fix = problem.fix?.status === "in_effect" ? withoutBacktest(problem.fix) : undefined
  const { verdict, before, since } = fix?.outcome ?? {}
  if (!fix || !verdict || verdict === "too_early" || !before || !since) return []
  return [{ fix: fix.id, verdict, title: titleOf(problem, load), project: fileName(fix.project), before, since }]
}

const tallyOf = (findings: Findings, preset: Preset): Tally => {
  const { problems, mended } = listProblems(findings, { preset })
  const news = problems.map(atItsCore).filter((problem) => !isMinor(problem) && !problem.isQuietSinceFix)
  const leads: Array<Lead> = []
  for (const problem of news) {
    const foundAt = lastFoundAt(problem)
    if (foundAt <= (leads.at(-1)?.foundAt ?? 0)) continue
    const { project, sessions } = problem
    // When there are too many, the last place goes to the newest, so that some lead is always there for news.
    leads[Math.min(leads.length, RECENT_KEPT - 1)] = {
      title: titleOf(problem, findings.load),
      project: fileName(project),
      sessions,
      foundAt,
    }
  }
  return {
    problems: problems.length,
    minor: problems.filter(isMinor).length,
    findings: problems.reduce((sum, problem) => sum + problem.findings.filter(isFinding).length, mended.length),
    foundAt: news
      .map(lastFoundAt)
      .sort((a, b) => b - a)
      .slice(0, RECENT_KEPT),
    leads,
    verdicts: problems.flatMap((problem) => verdictsOn(problem, findings)).slice(0, RECENT_KEPT),
  }
}

export const talliesModel: ReadModel<Tallies> = {
  ...TALLIES,
  dependsOn: [...findingsModel.dependsOn, "FindingAnswered", "ProblemAnswered", "FindingUngrouped"],
  build: () =>
    askFindings((findings) => ({
      core: tallyOf(findings, "core"),
      standard: tallyOf(findings, "standard"),
      all: tallyOf(findings, "all"),
    })),
}

/** The counts over all projects. */
export const readTally = (preset: Preset): Query<Tally> => ask(talliesModel, (tallies) => tallies[preset])

export const pendingWorkModel: ReadModel<PendingWork> = {
  ...PENDING_WORK,
  dependsOn: [
    ...projectsModel.dependsOn,
    ...tagsOf(JudgeEvent),
    ...tagsOf(RulebookEvent),
    "BreaksWeighed",
    "SettingChanged",
    "JobResumed",
    "MissedTurnsReleased",
  ],
  build: Effect.fnUntraced(function* () {
    const state = yield* readJudgeState
    const now = yield* Clock.currentTimeMillis
    return {
      sessions: state.sessions.all.filter(({ turns }) => turns > 0).length,
      transcripts: [...state.catalog.readings.values()]
        .sort((a, b) => b.position.modifiedAt - a.position.modifiedAt)
        .slice(0, RECENT_KEPT)
        .map(({ thread, position }) => ({ thread, size: position.size ?? position.offset })),
      // The time counts only until the catch-up is frozen, and until then the judge is due whatever the backlog.
      backlog: yield* readBacklog(state, now, "any_route"),
      catchUp: catchUpProgress(state, now),
    }
  }),
}
