import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { DIMENSIONS } from "../../projections/findings/presets.ts"
import { readHistory } from "../../projections/history.ts"
import {
  type FindingView,
  type Insights,
  insightsOf,
  oneSessionPromptOf,
  type RebuildView,
} from "../../projections/queries/insights.ts"
import { projectsVisited, workedIn } from "../../projections/sessions/sessions.ts"
import { type Filters, queryOf } from "../actions/query.ts"
import { isSample } from "../demo/sample.ts"
import { periodOf } from "../terminal/coverage.ts"
import { describeRebuilds } from "../terminal/insights.ts"
import { VERSION } from "../version.ts"
import { noFixReason } from "../views/fix-words.ts"
import { counted, day, span } from "../views/words.ts"
import { conversationsOf } from "./conversations.ts"
import { evidenceOf } from "./evidence.ts"
import { projectNames } from "./project-names.ts"
import type { Report, ReportFinding } from "./report-data.ts"
import { reportFix } from "./report-fixes.ts"
import type { ReportContent } from "./report-html.ts"
import { scopeOf } from "./scope.ts"

const REBUILDS_LISTED = 10

export interface ReportOptions extends Filters {
  readonly cwd?: string
  /** When to stop reading conversations, for a caller that must answer in time. */
  readonly deadline?: number
}

const timeOf = (at: string | null): number => (at === null ? 0 : Date.parse(at))

const commonestFirst = <A>(items: ReadonlyArray<A>): ReadonlyArray<A> => {
  const counts = new Map<A, number>()
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1)
  return [...counts].sort((a, b) => b[1] - a[1]).map(([item]) => item)
}

/** Problems that repeat come first, each with its findings together. The rest stay in order of kind. */
const repeatsFirst = ({ findings, fixes }: Insights): ReadonlyArray<FindingView> => {
  const repeats = fixes.filter(
    ({ origin, times, outcome }) => origin !== "kind" && times > 1 && outcome.status !== "in_effect",
  )
  const places = new Map(repeats.map(({ id }, place) => [id, place]))
  const placeOf = ({ fix }: FindingView): number => (fix && places.get(fix.id)) ?? repeats.length
  return findings.toSorted((a, b) => placeOf(a) - placeOf(b))
}

const rebuildsOf = (rebuilds: ReadonlyArray<RebuildView>, nameOf: (project: string) => string): Report["rebuilds"] => ({
  summary: rebuilds.length > 0 ? describeRebuilds(rebuilds) : "The prompt cache was never rebuilt.",
  largest: rebuilds
    .toSorted((a, b) => b.tokensWritten - a.tokensWritten)
    .slice(0, REBUILDS_LISTED)
    .map(({ project, at, tokensWritten, pauseMs, modelChanged }) => ({
      ...{ project: nameOf(project), at: timeOf(at), tokens: tokensWritten },
      cause: modelChanged ? "a change of model" : `a pause of ${span(pauseMs)}`,
    })),
})

/** Everything that the page will hold. Each field is chosen here, so nothing outside the filters can ride along. */
export const gatherReport = Effect.fnUntraced(function* (options: ReportOptions) {
  const history = yield* readHistory
  // The page is read anywhere and has no Apply, so each finding shows the fix for its own project.
  const query = { ...(yield* queryOf(options, options.cwd)), current: undefined }
  const insights = insightsOf(history, query)
  const views = repeatsFirst(insights)
  const { coverage } = insights
  const sessions = history.sessions.all.filter(
    (session) => session.turns > 0 && workedIn(session, query.project) && session.lastAt >= (query.since ?? 0),
  )
  const nameOf = projectNames(query.project === undefined ? sessions.flatMap(projectsVisited) : [query.project])

  const stored = new Map(history.findings.map((finding) => [finding.id, finding]))
  const shown = views.flatMap(({ id }) => stored.get(id) ?? [])
  const { conversations, cutShort } = yield* conversationsOf(history, shown, options.deadline ?? Infinity)
  const findings = views.map(
    (view, conversation): ReportFinding => ({
      ...{ id: view.id, kinds: [view.kind, ...view.also], label: view.label, words: view.words, conversation },
      ...{ project: nameOf(view.project), session: view.sessionId, at: timeOf(view.at), headline: view.headline },
      isReaction: view.quotes.some(({ role, text }) => role === "pushback" && text === view.words),
      evidence: evidenceOf(view),
      fix: view.fix?.id ?? null,
      noFix: view.fix ? null : noFixReason(view),
      prompt: oneSessionPromptOf({ ...stored.get(view.id), kind: view.kind }),
    }),
  )

  const found = findings.length === 0 ? "No findings" : counted(findings.length, "finding")
  const kinds = commonestFirst(insights.findings.flatMap(({ kind, also }) => [kind, ...also]))
  const report: Report = {
    covers: query.project === undefined ? "all projects" : nameOf(query.project),
    isSample: isSample(history.sessions),
    summary: `${found} in ${counted(coverage.sessions, "session")}${periodOf(coverage)}`,
    scope: scopeOf(insights, { ...query, asOf: options.asOf }, cutShort),
    madeBy: `Written on ${day(yield* Clock.currentTimeMillis)} by vibesenpai ${VERSION}. This file works offline and sends nothing anywhere.`,
    kinds: kinds.map((key) => ({ key, label: DIMENSIONS[key].label })),
    projects: commonestFirst(findings.map(({ project }) => project)),
    sessions: sessions.map(({ project, firstAt, lastAt }) => ({
      project: nameOf(query.project ?? project),
      from: firstAt,
      to: lastAt,
    })),
    findings,
    fixes: insights.fixes.map((fix) => reportFix(fix, nameOf(fix.project))),
    rebuilds: rebuildsOf(insights.cacheRebuilds, nameOf),
  }
  return { report, conversations } satisfies ReportContent
})
